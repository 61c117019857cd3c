// SPDX-License-Identifier: MIT
/* What a window or a baseline costs, among many cells that do not move. */
#include "tests/bench/host.h"
#include "tests/bench/sample.h"
#include "tests/bench/sections.h"

#include <string.h>

#define CELLS 7000
#define MOVED 8 /* in each window */
#define GAP 17 /* so that they lie all over the family */

static struct bctr_family cells;
static bctr_id collections;
static uint64_t totals[CELLS + 3];

/* Its threads take turns, so all count in one block, as one thread would. */
static uint64_t *base;
static uint64_t n_collections, n_reported;

static void collect(void)
{
	bctr_add_at(base, collections, 1);
	for (int i = 1; i < MOVED; i++)
		bctr_add_at(base, bctr_family_id(&cells, i * GAP * GAP), 1);
	n_collections++;
}

static bool verify_collections(void *state, uint64_t rounds)
{
	return bctr_read(collections) == n_collections;
}

static void run_read_all(void *state, uint64_t rounds)
{
	while (rounds--) {
		collect();
		bctr_read_all(totals, ARRAY_SIZE(totals));
	}
}

static bool verify_read_all(void *state, uint64_t rounds)
{
	return totals[collections] == base[collections];
}

static void in_window(struct bctr_snapshot **result)
{
	struct bctr_window *window;

	bench_check(bctr_window_begin("minor gc", &window));
	collect();
	bench_check(bctr_window_end(window, result));
}

static void run_windows(void *state, uint64_t rounds)
{
	while (rounds--)
		in_window(NULL);
}

static void run_with_result(void *state, uint64_t rounds)
{
	struct bctr_snapshot *result;

	while (rounds--) {
		in_window(&result);
		n_reported +=
			bctr_snapshot_find(result, "gc", "collections")->delta;
		bctr_snapshot_free(result);
	}
}

static bool verify_results(void *state, uint64_t rounds)
{
	return n_reported == rounds;
}

static void start_json_dumper(void *state)
{
	start_dumper(BCTR_FORMAT_JSON, 0);
}

static bool verify_dumps(void *state, uint64_t rounds)
{
	return !bctr_dump_flush() && verify_collections(state, rounds);
}

static void run_copy(void *state, uint64_t rounds)
{
	while (rounds--) {
		collect();
		memcpy(totals, base, sizeof(totals));
		/* Or the compiler would keep only the last round. */
		__asm__ volatile("" : : "r"(totals) : "memory");
	}
}

static uint64_t n_own;

static void run_thread_baseline(void *state, uint64_t rounds)
{
	struct bctr_baseline *baseline;
	struct bctr_snapshot *result;

	while (rounds--) {
		bench_check(bctr_thread_baseline_new(NULL, &baseline));
		bctr_inc(collections);
		bench_check(bctr_baseline_snapshot(baseline, &result));
		n_own += bctr_snapshot_find(result, "gc", "collections")->delta;
		bctr_snapshot_free(result);
		bctr_baseline_free(baseline);
	}
}

static bool verify_own(void *state, uint64_t rounds)
{
	return n_own == rounds;
}

static const struct bench_case reading_all = {
	.name = "bctr_read_all()",
	.run = run_read_all,
	.verify = verify_read_all,
};
static const struct bench_case unseen = {
	.name = "window",
	.run = run_windows,
	.verify = verify_collections,
};
static const struct bench_case with_result = {
	.name = "window, result looked up",
	.run = run_with_result,
	.verify = verify_results,
};
static const struct bench_case dumped = {
	.name = "window, queued for a dumper",
	.setup = start_json_dumper,
	.run = run_windows,
	.verify = verify_dumps,
};
static const struct bench_case copying = {
	.name = "memcpy() of one block",
	.run = run_copy,
	.verify = verify_read_all,
};
static const struct bench_case of_one_thread = {
	.name = "baseline, result looked up",
	.run = run_thread_baseline,
	.verify = verify_own,
};

static const struct bench_row alone[] = {
	{ &reading_all, 0, 0 },
	{ &unseen, 4, 0 },
	{ &with_result, 0, 0 },
};
static const struct bench_row with_dumper[] = {
	{ &reading_all, 0, 0 },
	{ &dumped, 0, 0 },
};
static const struct bench_row with_threads[] = {
	{ &copying, 0, 0 },
	{ &of_one_thread, 0, 0 },
};

static void measure(const void *arg, double *figures)
{
	struct bench_table table = *(const struct bench_table *)arg;

	table.unit = "us";
	table.ns_per_unit = 1000;
	table.ops_per_round = 1;
	samples_attach = false;
	bench_check(bctr_register("gc", "collections", &collections));
	bench_check(bctr_family_register("vm", "sites", CELLS, NULL, &cells));
	bench_check(bctr_block_new("collector", &base));
	for (int i = 0; i < CELLS; i++)
		bctr_add_at(base, bctr_family_id(&cells, i), 1);
	bench_run_table(&table);
	if (table.rows == with_dumper)
		end_dumper();
}

void bench_windows(void)
{
	static const struct bench_table tables[] = {
		{ .title =
			  "Windows in which 8 of 7,000 cells move, with no dumper.",
		  .rows = alone,
		  .n_rows = ARRAY_SIZE(alone) },
		{ .title =
			  "The same with a dumper of JSON, whose time is left out.",
		  .rows = with_dumper,
		  .n_rows = ARRAY_SIZE(with_dumper) },
		{ .title = "A baseline of one thread, among those cells.",
		  .rows = with_threads,
		  .n_rows = ARRAY_SIZE(with_threads) },
	};
	double figures[MAX_FIGURES];

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		run_apart(measure, &tables[i], figures);
}
