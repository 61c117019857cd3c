// SPDX-License-Identifier: MIT
/*
 * What dumps take from the threads that count: cache lines, and interrupts.
 *
 * The threads run all along, through phases of one dump interval. A round has
 * a phase with a dump and two without, in an order that rotates. One of those
 * is the reference; the other is a control, whose loss shows the noise.
 */
#include "tests/bench/host.h"
#include "tests/bench/sections.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define THREADS 64
#define COUNTERS 10000
#define INTERVAL_S 0.1
#define ROUNDS 39
/* With 95% confidence, the true median lies within this many ranks. */
#define RANKS 6
#define MAX_NOISE_PERCENT 3
#define PASSES_PER_LOOK 16

enum role {
	DUMPING,
	CONTROL,
	REFERENCE,
	ROLES
};

/* A phase is round * ROLES + role, or one of these. */
#define WARMING_UP (ROUNDS * ROLES)
#define OVER (WARMING_UP + 1)

static _Atomic unsigned int phase = WARMING_UP;

static struct worker {
	pthread_t thread;
	double passes[OVER], seconds[OVER];
} workers[THREADS];

static void *count(void *arg)
{
	double before = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
	struct worker *self = arg;

	for (unsigned int mine; (mine = phase) != OVER;) {
		double after;

		for (int pass = 0; pass < PASSES_PER_LOOK; pass++)
			for (bctr_id id = 1; id <= COUNTERS; id++)
				bctr_inc(id);
		after = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
		self->passes[mine] += PASSES_PER_LOOK;
		self->seconds[mine] += after - before;
		before = after;
	}
	return NULL;
}

static void run_phase(unsigned int round, enum role role)
{
	double left = clock_seconds(CLOCK_MONOTONIC) + INTERVAL_S;

	phase = round * ROLES + role;
	if (role == DUMPING)
		dump_once();
	left -= clock_seconds(CLOCK_MONOTONIC);
	if (left > 0)
		usleep((useconds_t)(left * 1e6));
}

static struct totals {
	double passes, seconds;
} add_up(unsigned int first, unsigned int end)
{
	struct totals sum = { 0 };

	for (int i = 0; i < THREADS; i++) {
		for (unsigned int at = first; at < end; at++) {
			sum.passes += workers[i].passes[at];
			sum.seconds += workers[i].seconds[at];
		}
	}
	return sum;
}

static double speed(unsigned int round, enum role role)
{
	struct totals sum =
		add_up(round * ROLES + role, round * ROLES + role + 1);

	return sum.passes / sum.seconds;
}

enum figure {
	LOSS,
	LOW,
	HIGH,
	PER_ROLE,
	DUMP_SECONDS = ROLES * PER_ROLE
};

static void find_loss(enum role role, double *figures)
{
	double losses[ROUNDS];

	for (unsigned int round = 0; round < ROUNDS; round++)
		losses[round] = 100 - 100 * speed(round, role) /
					      speed(round, REFERENCE);
	figures[LOSS] = median(losses, ROUNDS);
	figures[LOW] = losses[ROUNDS / 2 - RANKS];
	figures[HIGH] = losses[ROUNDS / 2 + RANKS];
}

static void measure(const void *unused, double *figures)
{
	struct totals all;
	double start;

	fill_registry(COUNTERS, 100);
	start_dumper(BCTR_FORMAT_JSON, 0);
	start = cpu_seconds();
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&workers[i].thread, NULL, count,
				   &workers[i]))
			bench_die("cannot start %d threads", THREADS);
	usleep(300000);
	for (unsigned int round = 0; round < ROUNDS; round++)
		for (unsigned int turn = 0; turn < ROLES; turn++)
			run_phase(round, (round + turn) % ROLES);
	phase = OVER;
	for (int i = 0; i < THREADS; i++)
		pthread_join(workers[i].thread, NULL);

	all = add_up(0, OVER);
	figures[DUMP_SECONDS] = (cpu_seconds() - start - all.seconds) / ROUNDS;
	if (end_dumper() != (size_t)ROUNDS * COUNTERS)
		bench_die("the dumps lack rows");
	for (bctr_id id = 1; id <= COUNTERS; id++)
		if (bctr_read(id) != (uint64_t)all.passes)
			bench_die("the counts are wrong");
	find_loss(DUMPING, figures + (size_t)DUMPING * PER_ROLE);
	find_loss(CONTROL, figures + (size_t)CONTROL * PER_ROLE);
}

static void print_loss(const char *name, const double *figures)
{
	printf("%-34s %+6.2f%%  %+.2f%% to %+.2f%%", name, figures[LOSS],
	       figures[LOW], figures[HIGH]);
}

static const char *judge_loss(const double *figures)
{
	if (figures[HIGH] - figures[LOW] > MAX_NOISE_PERCENT ||
	    (figures[LOW] <= 1 && figures[HIGH] > 1))
		return "is within the noise";
	return judge(figures[LOSS], 1);
}

void bench_disturbance(void)
{
	double figures[MAX_FIGURES];

	puts("Work per CPU second that 64 threads on 10,000 counters lose.");
	run_apart(measure, NULL, figures);
	printf("%-34s %7s  %s\n", "", "median", "95% interval");
	print_loss("a JSON dump every 100 ms",
		   figures + (size_t)DUMPING * PER_ROLE);
	printf("  target 1%% %s\n", judge_loss(figures));
	print_loss("control, with no dump",
		   figures + (size_t)CONTROL * PER_ROLE);
	printf("\nA dump takes %.1f ms of its own thread's CPU time.\n\n",
	       figures[DUMP_SECONDS] * 1e3);
}
