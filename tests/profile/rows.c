// SPDX-License-Identifier: MIT
/* A generator's graph, as rows of its scope. */
#include "tests/support/support.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define N_BLOCKS 5

/* A loop whose body has been unrolled once. */
enum {
	START,
	BODY,
	COPY,
	RARE,
	END
};
enum {
	ENTER,
	TO_COPY,
	AGAIN,
	TO_RARE,
	FROM_RARE,
	LEAVE,
	N_EDGES
};

static const uint32_t ends[N_EDGES][2] = { { START, BODY }, { BODY, COPY },
					   { COPY, BODY },  { BODY, RARE },
					   { RARE, COPY },  { COPY, END } };

static struct bctr_scope *scope;
static struct bctr_probes *probes;

static struct bctr_graph *loop_graph(void)
{
	struct bctr_graph *graph;

	assert_ok(bctr_graph_new(N_BLOCKS, &graph));
	for (int i = 0; i < N_EDGES; i++)
		bctr_graph_add_edge(graph, ends[i][0], ends[i][1], 0);
	assert_ok(bctr_graph_describe(graph, BODY, "body", NULL, 11));
	assert_ok(bctr_graph_describe(graph, COPY, "body", NULL, 11));
	assert_ok(bctr_graph_describe(graph, RARE, "a\tb", "other\n.lua", 3));
	return graph;
}

static void describe_loop(bool is_direct)
{
	BCTR_SIZED(bctr_scope_options, where, .file = "loop.lua", .line = 10);
	BCTR_SIZED(bctr_probe_options, options,
		   .flags = is_direct ? BCTR_PROBES_DIRECT : 0);
	struct bctr_graph *graph = loop_graph();
	bctr_id before;

	assert_ok(bctr_scope_new("jit", "loop", &where, &scope));
	assert_ok(bctr_scope_register(scope, "before", &before));
	assert_ok(bctr_probes_register(scope, graph, &options, &probes));
	bctr_graph_free(graph);
}

static void pass(enum bctr_probe_position position, uint32_t index)
{
	bctr_add(bctr_probes_id(probes, position, index), 1);
}

static void take(uint32_t edge)
{
	pass(BCTR_PROBE_ON_EDGE, edge);
	pass(BCTR_PROBE_IN_BLOCK, ends[edge][1]);
}

static void *run_loop(void *unused)
{
	pass(BCTR_PROBE_ON_ENTRY, 0);
	pass(BCTR_PROBE_IN_BLOCK, START);
	take(ENTER);
	for (int i = 0; i < 100; i++) {
		if (i % 10) {
			take(TO_COPY);
		} else {
			take(TO_RARE);
			take(FROM_RARE);
		}
		take(i < 99 ? AGAIN : LEAVE);
	}
	pass(BCTR_PROBE_ON_RETURN, END);
	return NULL;
}

/* Of the first scope. It has the total 0 if there is none. */
static struct bctr_counter row_of(const struct bctr_snapshot *snapshot,
				  const char *name, const char *label)
{
	const struct bctr_snapshot *share = bctr_snapshot_scope(snapshot, 0);
	const struct bctr_counter *row;

	for (size_t i = 0; (row = bctr_snapshot_counter(share, i)); i++)
		if (!strcmp(row->name, name) &&
		    !strcmp(row->label ?: "", label))
			return *row;
	return (struct bctr_counter){ 0 };
}

static void assert_rows(struct bctr_snapshot *snapshot, uint64_t runs)
{
	struct bctr_counter body = row_of(snapshot, "blocks", "body");
	struct bctr_counter rare = row_of(snapshot, "blocks", "a\\tb");

	ck_assert_uint_eq(row_of(snapshot, "entries", "").total, runs);
	ck_assert_uint_eq(row_of(snapshot, "blocks", "#4").total, runs);
	ck_assert_uint_eq(row_of(snapshot, "edges", "body->body").total,
			  189 * runs);
	ck_assert_uint_eq(row_of(snapshot, "edges", "a\\tb->body").total,
			  10 * runs);
	ck_assert_uint_eq(body.total, 200 * runs);
	ck_assert_uint_eq(body.flags, 0);
	ck_assert_str_eq(body.file, "loop.lua");
	ck_assert_uint_eq(body.line, 11);
	ck_assert_str_eq(rare.file, "other\\n.lua");
	ck_assert_uint_eq(rare.code, (uintptr_t)ends);
	ck_assert_uint_eq(rare.code_size, 7);
	/* The entries, four blocks and five edges. */
	ck_assert_ptr_nonnull(
		bctr_snapshot_counter(bctr_snapshot_scope(snapshot, 0), 9));
	ck_assert_ptr_null(
		bctr_snapshot_counter(bctr_snapshot_scope(snapshot, 0), 10));
	bctr_snapshot_free(snapshot);
}

static struct bctr_snapshot *snapshot_now(void)
{
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	return snapshot;
}

START_TEST(rows_outlive_the_probes_and_the_scope)
{
	static const uint64_t want_blocks[] = { 2, 200, 200, 20, 2 };
	static const uint64_t want_edges[] = { 2, 180, 198, 20, 20, 2 };
	uint64_t blocks[N_BLOCKS], edges[N_EDGES], entries;

	describe_loop(_i);
	assert_ok(bctr_probes_set_code(probes, RARE, ends, 7));
	run_loop(NULL);
	run_thread(run_loop, NULL);
	assert_ok(bctr_probes_read(probes, blocks, edges, &entries));
	ck_assert_mem_eq(blocks, want_blocks, sizeof(blocks));
	ck_assert_mem_eq(edges, want_edges, sizeof(edges));
	ck_assert_uint_eq(entries, 2);
	bctr_probes_free(probes);
	assert_rows(snapshot_now(), 2);
	assert_ok(bctr_scope_release(scope));
	assert_rows(snapshot_now(), 2);

	/* The next has the same slots, and starts from 0. */
	describe_loop(_i);
	run_loop(NULL);
	assert_ok(bctr_probes_read(probes, NULL, NULL, &entries));
	ck_assert_uint_eq(entries, 1);
	bctr_probes_free(probes);
}
END_TEST

static int visit(struct bctr_snapshot *snapshot, void *n_visits)
{
	assert_rows(snapshot, 1);
	++*(int *)n_visits;
	return 0;
}

START_TEST(rows_survive_a_kill)
{
	int n_visits = 0, status;
	BCTR_SIZED(bctr_outside_options, options, .visit = visit,
		   .arg = &n_visits, .flags = BCTR_OUTSIDE_TAKE);
	pid_t child = fork();

	if (!child) {
		BCTR_SIZED(bctr_dump_options, dumps, .output = "out.json");

		assert_ok(bctr_dumper_start(&dumps, NULL));
		describe_loop(false);
		assert_ok(bctr_probes_set_code(probes, RARE, ends, 7));
		run_loop(NULL);
		if (_i)
			assert_ok(bctr_scope_release(scope));
		raise(SIGKILL);
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	assert_ok(bctr_outside_stores("out.json", &options));
	ck_assert_int_eq(n_visits, 1);
}
END_TEST

START_TEST(graph_that_does_not_add_up_is_named)
{
	struct bctr_snapshot *snapshot;
	uint64_t blocks[N_BLOCKS];

	/* The code goes from START to RARE, which the graph does not say. */
	describe_loop(true);
	run_loop(NULL);
	pass(BCTR_PROBE_ON_ENTRY, 0);
	pass(BCTR_PROBE_IN_BLOCK, START);
	pass(BCTR_PROBE_IN_BLOCK, RARE);
	take(FROM_RARE);
	take(LEAVE);
	assert_fails(bctr_probes_read(probes, blocks, NULL, NULL), EDOM,
		     "do not add up at block 1");
	ck_assert_uint_eq(blocks[RARE], 11);
	snapshot = snapshot_now();
	ck_assert_uint_eq(row_of(snapshot, "blocks", "body").total, 201);
	bctr_snapshot_free(snapshot);
	bctr_probes_free(probes);
}
END_TEST

START_TEST(negative_count_marks_the_rows_and_loses_nothing)
{
	/*
	 * So two probes are on the ways out of BODY, and one on the way back.
	 */
	static const double block_costs[] = { 9, 9, 9, 9, 9 },
			    edge_costs[] = { 9, 1, 1, 1, 9, 9 };
	BCTR_SIZED(bctr_probe_options, options, .block_costs = block_costs,
		   .edge_costs = edge_costs, .entry_cost = 9);
	struct bctr_graph *graph = loop_graph();
	struct bctr_snapshot *snapshot;
	uint64_t sum = 0;

	assert_ok(bctr_scope_new("jit", "loop", NULL, &scope));
	assert_ok(bctr_probes_register(scope, graph, &options, &probes));
	bctr_add(bctr_probes_id(probes, BCTR_PROBE_ON_EDGE, AGAIN), 5);
	bctr_add(bctr_probes_id(probes, BCTR_PROBE_ON_EDGE, TO_COPY), 2);
	assert_fails(bctr_probes_read(probes, NULL, NULL, NULL), EDOM,
		     "do not add up");
	snapshot = snapshot_now();
	ck_assert_uint_eq(row_of(snapshot, "blocks", "body").flags,
			  BCTR_COUNTER_INEXACT);
	for (char label[] = "0"; label[0] < '3'; label[0]++)
		sum += row_of(snapshot, "probes", label).total;
	ck_assert_uint_eq(sum, 7);
	bctr_snapshot_free(snapshot);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
}
END_TEST

START_TEST(bad_input_is_named)
{
	BCTR_SIZED(bctr_probe_options, unknown, .flags = 2);
	struct bctr_graph *graph = loop_graph();
	struct bctr_probes *other;

	describe_loop(false);
	assert_fails(bctr_graph_describe(graph, N_BLOCKS, "", NULL, 0), EINVAL,
		     "no block 5");
	assert_fails(bctr_probes_set_code(probes, N_BLOCKS, ends, 1), EINVAL,
		     "no block 5");
	assert_fails(bctr_probes_register(scope, graph, &unknown, &other),
		     EINVAL, "flag");
	assert_fails(bctr_probes_register(scope, graph, NULL, &other), EEXIST,
		     "a graph already");
	ck_assert_ptr_null(other);
	ck_assert_uint_eq(
		bctr_probes_id(probes, BCTR_PROBE_IN_BLOCK, BCTR_FLOW_NONE), 0);
	assert_ok(bctr_probes_new(graph, NULL, &other));
	assert_fails(bctr_probes_read(other, NULL, NULL, NULL), EINVAL,
		     "bctr_probes_register");
	bctr_probes_free(other);

	assert_ok(bctr_scope_release(scope));
	assert_fails(bctr_probes_register(scope, graph, NULL, &other), ESTALE,
		     "released");
	assert_fails(bctr_probes_read(probes, NULL, NULL, NULL), ESTALE,
		     "released");
	assert_fails(bctr_probes_set_code(probes, 0, ends, 1), ESTALE,
		     "released");
	bctr_probes_free(probes);
	bctr_graph_free(graph);
}
END_TEST

START_TEST(group_that_is_off_counts_nothing)
{
	uint64_t entries = 1;

	setenv("BENCHCTR_GROUPS_OFF", "jit", 1);
	describe_loop(false);
	ck_assert_uint_eq(bctr_probes_get(probes, 0)->id, 0);
	run_loop(NULL);
	assert_ok(bctr_probes_set_code(probes, 0, ends, 1));
	assert_ok(bctr_probes_read(probes, NULL, NULL, &entries));
	ck_assert_uint_eq(entries, 0);
	bctr_probes_free(probes);
}
END_TEST

START_TEST(long_labels_stay_apart)
{
	struct bctr_graph *graph = loop_graph();
	struct bctr_snapshot *snapshot;
	char label[5000] = "";

	memset(label, 'x', sizeof(label) - 1);
	assert_ok(bctr_graph_describe(graph, BODY, label, label, 1));
	label[4000] = 'y';
	assert_ok(bctr_graph_describe(graph, COPY, label, label, 1));
	assert_ok(bctr_scope_new("jit", "loop", NULL, &scope));
	assert_ok(bctr_probes_register(scope, graph, NULL, &probes));
	run_loop(NULL);
	snapshot = snapshot_now();
	memcpy(label + 200, "#2", 3);
	ck_assert_uint_eq(row_of(snapshot, "blocks", label).total, 100);
	bctr_snapshot_free(snapshot);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
}
END_TEST

START_TEST(graph_too_large_to_keep_is_still_counted)
{
	const uint32_t n = BCTR_MAX_SCOPE_CELLS + 10;
	BCTR_SIZED(bctr_probe_options, options, .flags = BCTR_PROBES_DIRECT);
	uint64_t *blocks = calloc(n, sizeof(*blocks)), sum = 0;
	struct bctr_snapshot *snapshot;
	struct bctr_graph *graph;

	assert_ok(bctr_graph_new(n, &graph));
	for (uint32_t i = 1; i < n; i++)
		bctr_graph_add_edge(graph, i - 1, i, 0);
	assert_ok(bctr_scope_new("jit", "long", NULL, &scope));
	assert_ok(bctr_probes_register(scope, graph, &options, &probes));
	for (uint32_t i = 0; i < n; i++)
		pass(BCTR_PROBE_IN_BLOCK, i);
	assert_ok(bctr_probes_set_code(probes, n - 1, ends, 1));
	assert_ok(bctr_probes_read(probes, blocks, NULL, NULL));
	for (uint32_t i = 0; i < n; i++)
		sum += blocks[i] == 1;
	ck_assert_uint_eq(sum, n);
	snapshot = snapshot_now();
	ck_assert_uint_eq(row_of(snapshot, "probes", "7").total, 1);
	bctr_snapshot_free(snapshot);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
	free(blocks);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, rows_outlive_the_probes_and_the_scope, 0, 2);
	tcase_add_loop_test(tests, rows_survive_a_kill, 0, 2);
	tcase_add_test(tests, graph_that_does_not_add_up_is_named);
	tcase_add_test(tests, negative_count_marks_the_rows_and_loses_nothing);
	tcase_add_test(tests, bad_input_is_named);
	tcase_add_test(tests, group_that_is_off_counts_nothing);
	tcase_add_test(tests, long_labels_stay_apart);
	tcase_add_test(tests, graph_too_large_to_keep_is_still_counted);
}
