// SPDX-License-Identifier: MIT
/* Weights from a scope, a snapshot and a file, and how they find blocks. */
#include "tests/support/support.h"

#include <errno.h>
#include <stdlib.h>

#define HEADER "benchctr weights 1\n"
#define NAME "f\t\xff"
#define MANY 100000

/* A loop that made 40 trips in 10 calls. */
#define LOOP                                                              \
	"entries\t\t10\nblocks\t#0\t10\nblocks\tbody\t40\n"               \
	"blocks\ta\\tb\t10\nedges\t#0->body\t10\nedges\tbody->body\t30\n" \
	"edges\tbody->a\\tb\t10\n"

/* Block 0, then the copies of the body, and then the end. */
static struct bctr_graph *loop_of(uint32_t n_copies)
{
	struct bctr_graph *graph;

	assert_ok(bctr_graph_new(n_copies + 2, &graph));
	assert_ok(bctr_graph_describe(graph, n_copies + 1, "a\tb", NULL, 0));
	bctr_graph_add_edge(graph, 0, 1, 0);
	for (uint32_t i = 1; i <= n_copies; i++) {
		assert_ok(bctr_graph_describe(graph, i, "body", NULL, 0));
		bctr_graph_add_edge(graph, i, i % n_copies + 1, 0);
		bctr_graph_add_edge(graph, i, n_copies + 1, 0);
	}
	return graph;
}

/* One call of loop_of(1). */
static struct bctr_scope *run_loop(const char *group, uint64_t trips)
{
	const uint64_t blocks[] = { 1, trips, 1 },
		       edges[] = { 1, trips - 1, 1 };
	struct bctr_graph *graph = loop_of(1);
	const struct bctr_probe *probe;
	struct bctr_probes *probes;
	struct bctr_scope *scope;

	assert_ok(bctr_scope_new(group, NAME, NULL, &scope));
	assert_ok(bctr_probes_register(scope, graph, NULL, &probes));
	for (uint32_t i = 0; (probe = bctr_probes_get(probes, i)); i++)
		bctr_add(probe->id,
			 probe->edge != BCTR_FLOW_NONE	? edges[probe->edge] :
			 probe->block != BCTR_FLOW_NONE ? blocks[probe->block] :
							  1);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
	return scope;
}

/* The fit, and the weight that the body then has. 0 stands for the guess. */
static void assert_weighs(const struct bctr_snapshot *weights,
			  const char *group, const char *name,
			  enum bctr_fit fit, double trips)
{
	struct bctr_graph *graph = loop_of(1);
	double guesses[3], blocks[3], edges[3];

	assert_ok(bctr_graph_estimate(graph, guesses, edges));
	ck_assert_int_eq(bctr_graph_weigh(graph, weights, group, name), fit);
	assert_ok(bctr_graph_estimate(graph, blocks, edges));
	ck_assert_double_eq(blocks[1], trips > 0 ? trips : guesses[1]);
	assert_ok(bctr_graph_weigh(graph, NULL, group, name));
	assert_ok(bctr_graph_estimate(graph, blocks, edges));
	ck_assert_double_eq(blocks[1], guesses[1]);
	bctr_graph_free(graph);
}

static int read_text(const char *text, struct bctr_snapshot **weights)
{
	FILE *stream = tmpfile();
	int err;

	fputs(text, stream);
	rewind(stream);
	err = bctr_weights_read(stream, weights);
	fclose(stream);
	return err;
}

START_TEST(scopes_go_by_name_and_are_summed)
{
	struct bctr_snapshot *weights;

	assert_ok(bctr_scope_release(run_loop("jit", 100)));
	run_loop("jit", 200);
	run_loop("other", 600);
	assert_ok(bctr_snapshot_take(NULL, &weights));
	assert_weighs(weights, "jit", NAME, BCTR_FIT_WHOLE, 150);
	assert_weighs(weights, NULL, NAME, BCTR_FIT_WHOLE, 300);
	assert_weighs(weights, "other", NULL, BCTR_FIT_WHOLE, 600);
	assert_weighs(weights, "jit", "f", BCTR_FIT_NONE, 0);

	assert_ok(bctr_snapshot_filter(weights, "-other,-jit/edges"));
	assert_weighs(weights, NULL, NAME, BCTR_FIT_PART, 150);
	bctr_snapshot_free(weights);
}
END_TEST

START_TEST(one_scope_is_taken_while_it_lives)
{
	struct bctr_scope *scope = run_loop("jit", 100);
	struct bctr_snapshot *weights;

	run_loop("jit", 200);
	assert_ok(bctr_weights_take(scope, &weights));
	assert_ok(bctr_scope_release(scope));
	assert_weighs(weights, "jit", NAME, BCTR_FIT_WHOLE, 100);
	bctr_snapshot_free(weights);

	ck_assert_int_eq(bctr_weights_take(scope, &weights), -ESTALE);
	ck_assert_ptr_null(weights);
	assert_ok(bctr_weights_take(NULL, &weights));
	assert_weighs(weights, NULL, NULL, BCTR_FIT_NONE, 0);
	bctr_snapshot_free(weights);
	assert_fails(bctr_weights_take(NULL, NULL), EINVAL, "NULL");
	assert_fails(bctr_graph_weigh(NULL, NULL, NULL, NULL), EINVAL, "NULL");
}
END_TEST

START_TEST(file_keeps_them_for_a_later_run)
{
	FILE *file = fopen("weights", "w+"), *full = fopen("/dev/full", "w");
	struct bctr_snapshot *weights;

	run_loop("jit", UINT64_C(1) << 40);
	run_loop("other", 3);
	assert_ok(bctr_snapshot_take(NULL, &weights));
	assert_ok(bctr_weights_write(weights, file));
	assert_fails(bctr_weights_write(weights, full), ENOSPC, "cannot write");
	assert_fails(bctr_weights_write(NULL, file), EINVAL, "NULL");
	bctr_snapshot_free(weights);

	rewind(file);
	assert_ok(bctr_weights_read(file, &weights));
	assert_weighs(weights, "jit", NAME, BCTR_FIT_WHOLE, 0x1p40);
	assert_weighs(weights, "other", NAME, BCTR_FIT_WHOLE, 3);
	bctr_snapshot_free(weights);
	assert_fails(bctr_weights_read(full, &weights), EBADF, "cannot read");
	assert_fails(bctr_weights_read(NULL, &weights), EINVAL, "NULL");
	fclose(file);
	fclose(full);
}
END_TEST

static const struct {
	const char *text;
	enum bctr_fit fit;
	double trips;
} fits[] = {
	{ HEADER "scope\tjit\tf\r\n" LOOP, BCTR_FIT_WHOLE, 4 },
	{ HEADER "scope\tjit\tf\n" LOOP "blocks\tgone\t1\n", BCTR_FIT_PART, 4 },
	{ HEADER "scope\tjit\tf\nblocks\tbody\t7\n", BCTR_FIT_PART, 7 },
	{ HEADER "scope\tjit\tf\nentries\t\t1\nblocks\tgone\t1\n",
	  BCTR_FIT_NONE, 0 },
	{ HEADER "scope\tjit\tf\nentries\t\t0\nblocks\tbody\t0\n",
	  BCTR_FIT_NONE, 0 },
	{ HEADER, BCTR_FIT_NONE, 0 },
};

START_TEST(fit_is_told)
{
	struct bctr_snapshot *weights;

	assert_ok(read_text(fits[_i].text, &weights));
	assert_weighs(weights, "jit", "f", fits[_i].fit, fits[_i].trips);
	bctr_snapshot_free(weights);
}
END_TEST

static const char *const damaged[][2] = {
	{ "", "not a file of weights" },
	{ "benchctr weights 2\n", "not a file of weights" },
	{ HEADER "blocks\tbody\t1\n", "line 2" },
	{ HEADER "scope\tjit\n", "line 2" },
	{ HEADER "scope\tjit\t\xff\n", "line 2" },
	{ HEADER "scope\tjit\tf\nblocks\tbody\t12", "line 3" },
	{ HEADER "scope\tjit\tf\nblocks\tbody\t-1\n", "line 3" },
	{ HEADER "scope\tjit\tf\nblocks\t\t1\n", "line 3" },
};

START_TEST(damaged_file_is_refused)
{
	struct bctr_snapshot *weights;

	assert_fails(read_text(damaged[_i][0], &weights), EBADMSG,
		     damaged[_i][1]);
	ck_assert_ptr_null(weights);
}
END_TEST

/* Three trips in four go round again. */
START_TEST(copies_share_a_count_by_the_odds)
{
	struct bctr_graph *graph = loop_of(2);
	struct bctr_snapshot *weights;
	double blocks[4], edges[5];

	assert_ok(read_text(fits[0].text, &weights));
	ck_assert_int_eq(bctr_graph_weigh(graph, weights, "jit", "f"),
			 BCTR_FIT_WHOLE);
	assert_ok(bctr_graph_estimate(graph, blocks, edges));
	ck_assert_double_eq_tol(blocks[1], 16.0 / 7, 1e-4);
	ck_assert_double_eq_tol(blocks[2], 12.0 / 7, 1e-4);
	ck_assert_double_eq_tol(edges[2], 4.0 / 7, 1e-4);
	bctr_snapshot_free(weights);
	bctr_graph_free(graph);
}
END_TEST

/* So many that a search through all for each would pass the time limit. */
START_TEST(each_of_many_scopes_is_found)
{
	struct bctr_graph *graph = loop_of(1);
	struct bctr_snapshot *weights;
	FILE *file = tmpfile();
	char name[16];

	fputs(HEADER, file);
	for (int i = 0; i < MANY; i++)
		fprintf(file, "scope\tjit\tf%d\n%s", i, i % 1000 ? "" : LOOP);
	rewind(file);
	assert_ok(bctr_weights_read(file, &weights));
	for (int i = 0; i < MANY; i++) {
		snprintf(name, sizeof(name), "f%d", i);
		ck_assert_int_eq(bctr_graph_weigh(graph, weights, "jit", name),
				 i % 1000 ? BCTR_FIT_NONE : BCTR_FIT_WHOLE);
	}
	bctr_snapshot_free(weights);
	bctr_graph_free(graph);
	fclose(file);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, scopes_go_by_name_and_are_summed);
	tcase_add_test(tests, one_scope_is_taken_while_it_lives);
	tcase_add_test(tests, file_keeps_them_for_a_later_run);
	tcase_add_loop_test(tests, fit_is_told, 0, ARRAY_SIZE(fits));
	tcase_add_loop_test(tests, damaged_file_is_refused, 0,
			    ARRAY_SIZE(damaged));
	tcase_add_test(tests, copies_share_a_count_by_the_odds);
	tcase_add_test(tests, each_of_many_scopes_is_found);
}
