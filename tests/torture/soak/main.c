// SPDX-License-Identifier: MIT
/*
 * Each activity repeats one step on a thread of its own. After each round all
 * are joined: then totals must be exact, and the process must not have grown.
 */
#include "tests/torture/soak/soak.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>

#define MIN_ROUNDS 8
#define MAX_ROUND_MS 5000
#define HUNG_SECONDS 120

static struct activity {
	const char *name;
	void (*step)(void);
	unsigned int pause_us; /* at most */
	_Atomic uint64_t steps;
	atomic_bool running;
	pthread_t thread;
} activities[] = {
#define ACTIVITY(function, pause)                                          \
	{                                                                  \
		.name = #function, .step = (function), .pause_us = (pause) \
	}
	ACTIVITY(churn, 0),
	ACTIVITY(churn, 0),
	ACTIVITY(register_and_count, 4000),
	ACTIVITY(count_unattached, 10000),
	ACTIVITY(read_everything, 4000),
	ACTIVITY(snapshots, 40000),
	ACTIVITY(baselines, 100000),
	ACTIVITY(gauges, 10000),
	ACTIVITY(regions, 20000),
	ACTIVITY(dumpers, 100000),
	ACTIVITY(dump_triggers, 100000),
	ACTIVITY(mutate_first, 1000),
	ACTIVITY(mutate_second, 1000),
	ACTIVITY(stop_world, 20000),
	ACTIVITY(pester_mutators, 4000),
	ACTIVITY(load_code, 10000),
	ACTIVITY(run_code, 4000),
	ACTIVITY(cancel_code, 20000),
	ACTIVITY(scopes, 200),
	ACTIVITY(scopes, 2000),
	ACTIVITY(forks, 40000),
};

#define for_each_activity(each)                     \
	for (struct activity * (each) = activities; \
	     (each) < activities + ARRAY_SIZE(activities); (each)++)

static bool wide;
bool instrumented;
_Atomic unsigned int percent_done;
_Atomic uint64_t threads_started;

static uint64_t seed = 1;
static __thread uint64_t random_state;
static atomic_bool round_is_over, finished;
static struct activity rounds = { .name = "the end of a round" };

void fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fprintf(stderr, "soak: seed %" PRIu64 ", process %d: ", seed, getpid());
	vfprintf(stderr, format, arguments);
	fprintf(stderr, "\nThis thread's last error: %s\n", bctr_last_error());
	va_end(arguments);
	if (peek(&child) > 0)
		kill(peek(&child), SIGKILL);
	abort();
}

uint64_t below(uint64_t limit)
{
	random_state = random_state * 6364136223846793005 + 1442695040888963407;
	return (random_state >> 32) % limit;
}

struct start {
	void (*run)(void *);
	void *arg;
	uint64_t seed;
};

static void *begin(void *arg)
{
	struct start start = *(struct start *)arg;

	free(arg);
	random_state = start.seed;
	start.run(start.arg);
	return NULL;
}

pthread_t spawn(void (*run)(void *), void *arg)
{
	struct start *start = malloc(sizeof(*start));
	pthread_attr_t attributes;
	pthread_t thread;

	check(start);
	*start = (struct start){ run, arg, below(UINT32_MAX) };
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 1 << 20);
	must(pthread_create(&thread, &attributes, begin, start));
	pthread_attr_destroy(&attributes);
	bump(&threads_started, 1);
	return thread;
}

/* It counts its own sleeps, so a process that was suspended has not hung. */
static void watch(void *unused)
{
	struct {
		uint64_t steps, ticks;
	} seen[ARRAY_SIZE(activities) + 1] = { 0 };

	while (!peek(&finished)) {
		char hung[1024] = "", *end = hung;
		bool late = false;

		usleep(100000);
		for (size_t i = 0; i < ARRAY_SIZE(seen); i++) {
			struct activity *each = i ? &activities[i - 1] :
						    &rounds;
			uint64_t steps = peek(&each->steps);

			if (steps != seen[i].steps || !peek(&each->running))
				seen[i].ticks = 0;
			seen[i].steps = steps;
			late |= ++seen[i].ticks > 10 * HUNG_SECONDS;
			if (seen[i].ticks > 5 * HUNG_SECONDS)
				end = stpcpy(stpcpy(end, " "), each->name);
		}
		if (late)
			fail("hung:%s", hung);
	}
}

static void repeat(void *arg)
{
	struct activity *activity = arg;

	prctl(PR_SET_NAME, activity->name);
	poke(&activity->running, true);
	do {
		activity->step();
		bump(&activity->steps, 1);
		if (activity->pause_us)
			usleep(below(activity->pause_us));
	} while (!peek(&round_is_over));
	poke(&activity->running, false);
}

/* A sanitizer's malloc stays locked in a child, if a thread was inside it. */
static bool runs_alone(const struct activity *activity)
{
	return instrumented && activity->step == forks;
}

static void run_round(unsigned int ms, bool with_crowd)
{
	struct timespec left = { ms / 1000, ms % 1000 * NS_PER_MS };
	long at_rest = threads_alive();

	dumps_begin_round();
	forget_mutators();
	poke(&round_is_over, false);
	for_each_activity(each)
		if (!runs_alone(each))
			each->thread = spawn(repeat, each);
	/* The signal for dumps interrupts it. */
	while (nanosleep(&left, &left))
		check(errno == EINTR);
	poke(&round_is_over, true);
	for_each_activity(each)
		if (!runs_alone(each))
			must(pthread_join(each->thread, NULL));

	poke(&rounds.running, true);
	if (with_crowd)
		crowd();
	/* With no count under way, the books leave no room for error. */
	read_everything();
	check_type_profile();
	check_profiles();
	dumps_end_round();
	while (threads_alive() > at_rest)
		usleep(1000);
	poke(&rounds.running, false);
	for_each_activity(each)
		if (runs_alone(each))
			must(pthread_join(spawn(repeat, each), NULL));
}

static void parse(int argc, char **argv, uint64_t *ms, uint64_t *threads)
{
	for (int option; (option = getopt(argc, argv, "iws:t:n:")) != -1;) {
		char *end = NULL;
		uint64_t number = optarg ? strtoull(optarg, &end, 10) : 0;

		if (option == '?' || (end && (*end || end == optarg))) {
			fputs("Usage: soak [-i] [-w] [-s SEED] [-t SECONDS] [-n THREADS]\n"
			      "Runs until both are reached. -i: under a sanitizer or valgrind.\n"
			      "-w: with so many counters that scans skip pages.\n",
			      stderr);
			exit(2);
		}
		instrumented |= option == 'i';
		wide |= option == 'w';
		seed = option == 's' ? number : seed;
		*ms = option == 't' ? 1000 * number : *ms;
		*threads = option == 'n' ? number : *threads;
	}
}

int main(int argc, char **argv)
{
	struct bctr_options options = {
		.size = sizeof(options),
		.flags = BCTR_INIT_NO_ENV,
	};
	struct bctr_family filler;
	uint64_t ms = 2000, threads = 0, round_ms, done = 0, round = 0;
	pthread_t watchdog;

	parse(argc, argv, &ms, &threads);
	round_ms = ms / MIN_ROUNDS < MAX_ROUND_MS ? ms / MIN_ROUNDS :
						    MAX_ROUND_MS;
	check(round_ms);
	random_state = seed;
	/* Or each new arena of malloc would be 64 MiB of growth. */
	mallopt(M_ARENA_MAX, 1);
	watchdog = spawn(watch, NULL);
	options.capacity = wide ? CAPACITY : CAPACITY / 8;
	must(bctr_init(&options));
	churn_set_up();
	if (wide)
		must(bctr_family_register("filler", "cells", CAPACITY / 2, NULL,
					  &filler));
	events_set_up();
	stops_set_up();
	load_code();
	for (; done < ms || peek(&threads_started) < threads ||
	       not_yet_happened();
	     round++) {
		/* On a busy machine, luck may need some more time. */
		if (done > ms + 1000 * HUNG_SECONDS && not_yet_happened())
			fail("this never happened: %s", not_yet_happened());
		done += round_ms;
		poke(&percent_done, done < ms ? 100 * done / ms : 100);
		run_round(round_ms, !instrumented || !round);
		if (!instrumented && !wide)
			check_usage(round >= MIN_ROUNDS / 2);
	}
	unload_code();
	poke(&finished, true);
	must(pthread_join(watchdog, NULL));

	printf("seed %" PRIu64 ": %" PRIu64 " threads in %" PRIu64
	       " rounds, with exact totals after each\n",
	       seed, peek(&threads_started), round);
	for_each_activity(each)
		printf("%s %" PRIu64 "%s", each->name, peek(&each->steps),
		       each->step == forks ? "\n" : ", ");
	if (!instrumented && !wide)
		print_usage();
	return 0;
}
