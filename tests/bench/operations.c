// SPDX-License-Identifier: MIT
#include "tests/bench/operations.h"
#include "tests/bench/host.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The main thread bumps all counters once, and each other thread these. */
#define COUNTERS_USED 100
#define GROUPS 10

static void expect(bool right)
{
	if (!right)
		bench_die("the counts are wrong");
}

/* Checks it, and frees it. */
static void expect_total(struct bctr_snapshot *snapshot,
			 const struct size *size)
{
	expect(bctr_snapshot_counter(snapshot, 0)->total == size->threads + 1);
	bctr_snapshot_free(snapshot);
}

static struct bctr_snapshot *take(uint32_t flags, const char *filter)
{
	const struct bctr_snapshot_options options = { .size = sizeof(options),
						       .filter = filter,
						       .flags = flags };
	struct bctr_snapshot *snapshot;

	bench_check(bctr_snapshot_take(&options, &snapshot));
	return snapshot;
}

static void register_all(const struct size *size)
{
	fill_registry(size->counters, GROUPS);
	for (bctr_id id = 1; id <= size->counters; id++)
		bctr_inc(id);
}

static void count_on_a_few(void)
{
	for (bctr_id id = 1; id <= COUNTERS_USED; id++)
		bctr_inc(id);
	bench_check(bctr_managed_enter());
}

static void start_threads(const struct size *size)
{
	start_crowd(size->threads, count_on_a_few);
}

static void read_each(const struct size *size)
{
	for (bctr_id id = 1; id <= COUNTERS_USED; id++)
		expect(bctr_read(id) == size->threads + 1);
}

static void read_all(const struct size *size)
{
	uint64_t *totals = bench_calloc(size->counters + 1, sizeof(*totals));

	bctr_read_all(totals, size->counters + 1);
	expect(totals[1] == size->threads + 1 && totals[size->counters] == 1);
	free(totals);
}

static void take_totals(const struct size *size)
{
	expect_total(take(0, NULL), size);
}

static void take_by_thread(const struct size *size)
{
	expect_total(take(BCTR_SNAPSHOT_THREADS, NULL), size);
}

static void take_filtered(const struct size *size)
{
	expect_total(take(0, "compiler.phase[0-4],-*@bci14"), size);
}

static void subtract_by_thread(const struct size *size)
{
	struct bctr_snapshot *earlier = take(BCTR_SNAPSHOT_THREADS, NULL);
	struct bctr_snapshot *later = take(BCTR_SNAPSHOT_THREADS, NULL);

	bench_check(bctr_snapshot_subtract(later, earlier));
	expect(bctr_snapshot_counter(later, 0)->delta == 0);
	bctr_snapshot_free(earlier);
	expect_total(later, size);
}

static void run_window(const struct size *size)
{
	struct bctr_snapshot *snapshot;
	struct bctr_window *window;

	bench_check(bctr_window_begin("window", &window));
	bench_check(bctr_window_end(window, &snapshot));
	expect_total(snapshot, size);
}

static void run_baseline(const struct size *size)
{
	struct bctr_baseline *baseline;
	struct bctr_snapshot *snapshot;

	bench_check(bctr_baseline_new(NULL, &baseline));
	bench_check(bctr_baseline_pause(baseline));
	bench_check(bctr_baseline_resume(baseline));
	bench_check(bctr_baseline_snapshot(baseline, &snapshot));
	bctr_baseline_free(baseline);
	expect_total(snapshot, size);
}

static void stop_world(const struct size *size)
{
	for (int i = 0; i < 100; i++) {
		bench_check(bctr_world_stop(0));
		bench_check(bctr_world_resume());
	}
}

/* The child's time is not this process's, so it is spent again here. */
static void fork_child(const struct size *size)
{
	struct rusage usage;
	pid_t child = fork();
	double until;
	int status;

	if (child == 0)
		_exit(bctr_read(1) != 0);
	expect(child > 0 && wait4(child, &status, 0, &usage) > 0 && !status);
	until = cpu_seconds() +
		(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
		(double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
	while (cpu_seconds() < until)
		;
}

static int64_t sample_gauge(void *unused)
{
	return 1;
}

/* As the command does when it reads a dump. */
static void copy_gauges(const struct bctr_snapshot *from, size_t n)
{
	struct bctr_snapshot *copy;

	bench_check(bctr_snapshot_new(NULL, &copy));
	for (size_t i = 0; i < n; i++)
		bench_check(bctr_snapshot_add_gauge(
			copy, bctr_snapshot_gauge(from, i)));
	bctr_snapshot_free(copy);
}

static void run_gauges(const struct size *size)
{
	const size_t n = size->counters / 10;
	struct bctr_snapshot *snapshot;
	char name[NAME_SIZE];

	for (size_t i = 0; i < n; i++) {
		make_name(name, i);
		bench_check(
			bctr_gauge_register("heap", name, sample_gauge, NULL));
	}
	snapshot = take(0, NULL);
	copy_gauges(snapshot, n);
	expect_total(snapshot, size);
	for (size_t i = n; i--;) {
		make_name(name, i);
		bench_check(bctr_gauge_unregister("heap", name));
	}
}

static const char *label_cell(uint64_t key, char *buf, size_t cap, void *arg)
{
	make_name(buf, key);
	return buf;
}

static void run_family(const struct size *size)
{
	const struct bctr_family_options options = { .size = sizeof(options),
						     .label = label_cell };
	struct bctr_family family;

	bench_check(bctr_family_register("vm", "calls", size->counters / 10,
					 &options, &family));
	for (uint32_t i = 0; i < family.n; i++)
		bctr_family_add(&family, i, 1);
	run_window(size);
}

/* An event that this machine cannot count is in the snapshot all the same. */
static void run_event(const struct size *size)
{
	struct rlimit files;

	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
	if (bctr_events_add("task-clock"))
		fprintf(stderr, "bench: %s\n", bctr_last_error());
	take_totals(size);
}

static void end_threads(const struct size *size)
{
	end_crowd();
	expect(bctr_read(1) == size->threads + 1);
}

const struct operation operations[] = {
	{ "register, and count once", register_all, false },
	{ "start and attach", start_threads, false },
	{ "100 of bctr_read()", read_each, true },
	{ "bctr_read_all()", read_all, true },
	{ "snapshot", take_totals, true },
	{ "snapshot, by thread", take_by_thread, true },
	{ "snapshot, filtered", take_filtered, true },
	{ "two by thread, and their deltas", subtract_by_thread, true },
	{ "window", run_window, true },
	{ "baseline, with a pause", run_baseline, true },
	{ "100 world stops", stop_world, true },
	{ "fork, with the child's exit", fork_child, true },
	{ "gauges: add, sample, copy, remove", run_gauges, true },
	{ "a labelled family, in a window", run_family, false },
	{ "add an event, and a snapshot", run_event, false },
	{ "exit and fold", end_threads, false },
};
const size_t n_operations = ARRAY_SIZE(operations);
