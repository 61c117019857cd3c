// SPDX-License-Identifier: MIT
/* What a store costs its host: the same work with one, over that without. */
#include "tests/bench/host.h"
#include "tests/bench/sample.h"
#include "tests/bench/sections.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAIRS 15

static bctr_id id;

static void count(size_t n)
{
	const bctr_id own = id;

	while (n--) {
		bctr_inc(own);
		__asm__ volatile("" ::: "memory");
	}
}

static void *count_once(void *unused)
{
	bctr_inc(id);
	return NULL;
}

static void start_threads(size_t n)
{
	for (pthread_t thread; n--; pthread_join(thread, NULL))
		if (pthread_create(&thread, NULL, count_once, NULL))
			bench_die("cannot start a thread");
}

static void fork_children(size_t n)
{
	for (int status; n--;) {
		pid_t child = fork();

		if (!child)
			_exit(count_once(NULL) != NULL);
		if (waitpid(child, &status, 0) < 0 || status)
			bench_die("a child failed");
	}
}

static const struct row {
	const char *name;
	void (*work)(size_t n);
	size_t n, counters, heap_mib;
	double target;
} rows[] = {
	{ "a count", count, 10000000, 100, 0, 1.05 },
	{ "a thread, 100 counters", start_threads, 512, 100, 0, 1.2 },
	{ "a thread, 5,000", start_threads, 512, 5000, 0, 1.2 },
	{ "a thread, 100,000", start_threads, 256, 100000, 0, 1.2 },
	{ "a fork, 100 counters", fork_children, 40, 100, 0, 1.2 },
	{ "a fork, 100, heap of 32 MiB", fork_children, 20, 100, 32, 1.2 },
	{ "a fork, 5,000", fork_children, 40, 5000, 0, 1.2 },
	{ "a fork, 100,000", fork_children, 10, 100000, 0, 1.2 },
};

struct setting {
	const struct row *row;
	bool has_store;
};

static double family_seconds(void)
{
	struct rusage used;

	getrusage(RUSAGE_CHILDREN, &used);
	return cpu_seconds() +
	       (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
	       (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static int add_total(struct bctr_snapshot *snapshot, void *total)
{
	const struct bctr_counter *row =
		bctr_snapshot_find(snapshot, "vm", "ops");

	*(uint64_t *)total += row ? row->total : 0;
	bctr_snapshot_free(snapshot);
	return 0;
}

/* A dumper that writes no last dump has no store, and is otherwise the same. */
static void measure(const void *arg, double *seconds)
{
	const struct setting *setting = arg;
	const struct row *row = setting->row;
	char path[] = "/tmp/bench.XXXXXX";
	uint64_t kept = 0;
	BCTR_SIZED(bctr_dump_options, dump, .output = path, .filter = "vm",
		   .flags = setting->has_store ? 0 : BCTR_DUMP_NO_LAST);
	BCTR_SIZED(bctr_outside_options, all, .visit = add_total, .arg = &kept,
		   .flags = BCTR_OUTSIDE_TAKE | BCTR_OUTSIDE_REMOVE);
	volatile char *heap = bench_calloc(row->heap_mib + 1, 1 << 20);

	for (size_t i = 0; i < row->heap_mib << 20; i += 4096)
		heap[i] = 1;
	pin_to_core(0);
	close(mkstemp(path));
	bench_check(bctr_dumper_start(&dump, NULL));
	fill_registry(row->counters - 1, 1);
	bench_check(bctr_register("vm", "ops", &id));
	bench_check(bctr_thread_attach());
	bench_check(bctr_dump_flush());
	row->work(row->n / 2);
	*seconds = -family_seconds();
	row->work(row->n);
	*seconds = (*seconds + family_seconds()) / (double)row->n;
	bench_check(bctr_outside_stores(path, &all));
	unlink(path);
	/* The dumper takes out children that have been dead for a second. */
	if (setting->has_store ? !kept || kept > row->n * 3 / 2 : kept)
		bench_die("%s: the store's counts are wrong", row->name);
}

void bench_store(void)
{
	puts("CPU time with a store, over that without. Threads and children count once.");
	printf("%-34s %10s %7s  target\n", "", "without ns", "ratio");
	for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows);
	     row++) {
		double without[PAIRS], ratios[PAIRS], figures[MAX_FIGURES],
			ratio;

		for (int i = 0; i < PAIRS; i++) {
			run_apart(measure, &(struct setting){ row, false },
				  figures);
			without[i] = figures[0];
			run_apart(measure, &(struct setting){ row, true },
				  figures);
			ratios[i] = figures[0] / without[i];
		}
		ratio = median(ratios, PAIRS);
		printf("%-34s %10.1f %7.2f  %.2f %s\n", row->name,
		       median(without, PAIRS) * 1e9, ratio, row->target,
		       judge(ratio, row->target));
	}
	putchar('\n');
}
