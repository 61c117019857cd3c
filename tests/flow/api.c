// SPDX-License-Identifier: MIT
/* The stored vectors, shared polls, bad input and Graphviz. */
#include "tests/flow/naive.h"

#include <errno.h>
#include <stdlib.h>

#ifndef VECTORS
#define VECTORS "tests/flow/poll_vectors.tsv"
#endif

/* Takes the next number from a list such as "0>1 1>2", where "-" is empty. */
static bool next_number(const char **text, uint32_t *number)
{
	char *end;

	*text += strcspn(*text, "0123456789");
	*number = strtoul(*text, &end, 10);
	if (end == *text)
		return false;
	*text = end;
	return true;
}

static set parse_edges(const struct small *small, const char *text)
{
	uint32_t from, to;
	set edges = 0;

	while (next_number(&text, &from) && next_number(&text, &to)) {
		for (uint32_t e = 0; e < small->n_edges; e++)
			edges |= (set)(small->from[e] == from &&
				       small->to[e] == to)
				 << e;
	}
	return edges;
}

static struct small parse_graph(const char *edges, const char *covered,
				const char *exceptions)
{
	struct small small = { .n_blocks = 8 };
	uint32_t block;

	while (next_number(&edges, &small.from[small.n_edges]))
		next_number(&edges, &small.to[small.n_edges++]);
	while (next_number(&covered, &block))
		small.covered |= ONLY(block);
	small.exceptions = parse_edges(&small, exceptions);
	return small;
}

START_TEST(placement_equals_the_vectors)
{
	char *text = strdupa(read_file(VECTORS)), *line, *cell[7];
	enum bctr_strategy strategies[3];
	int n_rows = 0;

	for (; (line = strsep(&text, "\n")) && *line; n_rows++) {
		struct small small;

		for (size_t i = 0; i < ARRAY_SIZE(cell); i++)
			cell[i] = strsep(&line, "\t");
		for (int i = 0; n_rows == 0 && i < 3; i++)
			assert_ok(bctr_strategy_parse(cell[4 + i],
						      &strategies[i]));
		small = parse_graph(cell[1], cell[2], cell[3]);
		for (int i = 0; n_rows > 0 && i < 3; i++)
			ck_assert_msg(library_polls(&small, strategies[i]) ==
					      parse_edges(&small, cell[4 + i]),
				      "%s, %s", cell[0],
				      bctr_strategy_name(strategies[i]));
	}
	ck_assert_int_eq(n_rows, 14);
}
END_TEST

static void assert_poll(const struct bctr_placement *placement, uint32_t number,
			struct bctr_placed_poll expected)
{
	const struct bctr_placed_poll *poll =
		bctr_placement_poll(placement, number);

	ck_assert_ptr_nonnull(poll);
	ck_assert_mem_eq(poll, &expected, sizeof(expected));
}

#define assert_edge_poll(placement, edge, ...)                               \
	assert_poll(placement, bctr_placement_poll_of_edge(placement, edge), \
		    (struct bctr_placed_poll){ __VA_ARGS__ })

START_TEST(polls_are_shared_by_target_and_handler)
{
	struct small small = parse_graph(
		"1>0 2>0 3>0 4>0 5>4 6>4 0>1 1>2 2>3 3>4 4>5 5>6 2>7", "",
		"2>7 6>4");
	struct bctr_graph *graph = build_small(&small);
	struct bctr_placement *placement;

	assert_ok(bctr_graph_set_handler(graph, 4, 7));
	placement = must_place(graph, BCTR_STRATEGY_BACK_EDGE,
			       BCTR_PLACE_RECURSIVE);
	ck_assert_uint_eq(bctr_placement_poll_count(placement), 4);
	assert_poll(placement, 0,
		    (struct bctr_placed_poll){ BCTR_POLL_ON_ENTRY, 0, NONE,
					       0 });
	for (uint32_t e = 0; e < 4; e++)
		assert_edge_poll(placement, e, BCTR_POLL_ON_EDGES, 0,
				 e % 2 ? 7 : NONE, 2);
	for (uint32_t e = 4; e < 6; e++)
		assert_edge_poll(placement, e, BCTR_POLL_AT_HEAD, 4, 7, 2);
	bctr_placement_free(placement);

	placement = must_place(graph, BCTR_STRATEGY_NONE, BCTR_PLACE_RECURSIVE);
	ck_assert_ptr_null(bctr_placement_poll(placement, 0));
	bctr_placement_free(placement);
	bctr_graph_free(graph);
}
END_TEST

START_TEST(bad_input_is_named)
{
	struct bctr_placement_options options = { sizeof(options), 4, 0 };
	struct small small = parse_graph("0>1 1>2 2>3 3>1", "", "");
	struct bctr_placement *placement;
	struct bctr_graph *graph;

	assert_fails(bctr_graph_new(0, &graph), EINVAL, "entry");
	assert_fails(bctr_graph_new(NONE, &graph), E2BIG, "at most");
	assert_fails(bctr_placement_new(NULL, NULL, &placement), EINVAL,
		     "NULL");
	graph = build_small(&small);
	assert_fails(bctr_graph_add_edge(graph, 0, 8, 0), EINVAL, "no block 8");
	assert_fails(bctr_graph_add_edge(graph, 0, 1, 2), EINVAL, "flags");
	assert_fails(bctr_graph_set_covered(graph, 8), EINVAL, "no block 8");
	assert_fails(bctr_graph_set_handler(graph, 0, 8), EINVAL, "no block 8");
	assert_fails(bctr_graph_dominators(graph, NULL), EINVAL, "NULL");
	assert_fails(bctr_placement_new(graph, &options, &placement), EINVAL,
		     "strategy 4");
	assert_fails(bctr_strategy_parse("fast", &options.strategy), EINVAL,
		     "'fast'");
	assert_fails(bctr_graph_verify_polls(graph, NULL, NULL), ELOOP,
		     ": 1 -> 2 -> 3 -> 1");
	ck_assert_int_eq(bctr_graph_add_block(graph), 8);
	ck_assert_int_eq(bctr_graph_add_edge(graph, 0, 8, 0), 4);

	assert_ok(bctr_placement_new(graph, NULL, &placement));
	ck_assert_uint_eq(bctr_placement_poll_of_edge(placement, 3), 0);
	ck_assert_uint_eq(bctr_placement_poll_of_edge(placement, 5), NONE);
	bctr_placement_free(placement);
	bctr_graph_free(graph);
}
END_TEST

static const char *awkward_label(uint32_t block, void *arg)
{
	static char long_label[40000];
	static const char *const labels[] = {
		"\"]; x -> y [a=\"",
		"\\N &lt; <b>{|}\\",
		"a\nb\x01\xff\xc3\xa9\xe2\x82",
		long_label,
		"left\xe2\x80\x8fright\xd8\x9c",
	};

	memset(long_label, 'x', sizeof(long_label) - 1);
	return block < ARRAY_SIZE(labels) ? labels[block] : NULL;
}

START_TEST(labels_stay_text)
{
	struct small small = parse_graph("0>1 1>2 2>1 2>3", "3", "2>1");
	struct bctr_graph *graph = build_small(&small);
	struct bctr_placement *placement = must_place(
		graph, BCTR_STRATEGY_UNCOVERED, BCTR_PLACE_RECURSIVE);
	struct bctr_dot_options options = { sizeof(options), "\"f\"", placement,
					    awkward_label, NULL };
	FILE *file = fopen("f.dot", "w"), *full = fopen("/dev/full", "w");
	const char *svg;

	assert_ok(bctr_graph_write_dot(graph, file, &options));
	assert_fails(bctr_graph_write_dot(graph, full, NULL), ENOSPC,
		     "cannot write");
	ck_assert_int_eq(bctr_graph_add_block(graph), 8);
	assert_fails(bctr_graph_write_dot(graph, file, &options), EINVAL,
		     "another graph");
	fclose(file);
	fclose(full);
	bctr_placement_free(placement);
	bctr_graph_free(graph);
	assert_contains(read_file("f.dot"),
			"b2 -> b1 [style=dashed] [label=\"poll 1\"");

	if (system("dot -V 2>/dev/null")) {
		report_skip("dot cannot be run");
		return;
	}
	ck_assert_int_eq(system("dot -Tsvg -o f.svg f.dot 2>f.log"), 0);
	/* Its warnings about our text, unlike those about fonts, start so. */
	ck_assert_uint_eq(count_matches(read_file("f.log"), "Warning:"), 0);
	svg = read_file("f.svg");
	ck_assert_uint_eq(count_matches(svg, "class=\"node\""), 9);
	ck_assert_uint_eq(count_matches(svg, "class=\"edge\""), 5);
	assert_contains(svg, ">\\N &amp;lt; &lt;b&gt;{|}\\<");
	assert_contains(
		svg,
		">left\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbdright\xef\xbf\xbd\xef\xbf\xbd<");
	assert_contains(svg, ">b\xef\xbf\xbd\xef\xbf\xbd\xc3\xa9\xef\xbf\xbd");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, placement_equals_the_vectors);
	tcase_add_test(tests, polls_are_shared_by_target_and_handler);
	tcase_add_test(tests, bad_input_is_named);
	tcase_add_test(tests, labels_stay_text);
}
