// SPDX-License-Identifier: MIT
/* How long a running thread takes to stop, against a futex round trip. */
#include "tests/bench/harness.h"
#include "tests/bench/sections.h"

#include <benchctr/benchctr.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SAMPLES 5001

enum {
	IDLE,
	PING,
	QUIT
};

static _Atomic uint32_t ball;
static _Atomic uint64_t laps;

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static void hit(uint32_t value)
{
	ball = value;
	syscall(SYS_futex, &ball, FUTEX_WAKE_PRIVATE, 1);
}

static void wait_while(uint32_t value)
{
	while (ball == value)
		syscall(SYS_futex, &ball, FUTEX_WAIT_PRIVATE, value, NULL);
}

static void *return_pings(void *unused)
{
	for (wait_while(IDLE); ball != QUIT; wait_while(IDLE))
		hit(IDLE);
	return NULL;
}

static uint64_t time_round_trip(void)
{
	uint64_t start = now_ns();

	hit(PING);
	wait_while(PING);
	return now_ns() - start;
}

static void *run_and_poll(void *unused)
{
	bench_check(bctr_managed_enter());
	while (ball != QUIT) {
		atomic_store_explicit(&laps, laps + 1, memory_order_relaxed);
		bench_check(bctr_poll());
	}
	return NULL;
}

static uint64_t time_stop(void)
{
	uint64_t start, taken, seen = laps;

	/* Or it would still be parked, and stopping it would be free. */
	while (laps < seen + 100)
		;
	start = now_ns();
	bench_check(bctr_world_stop(0));
	taken = now_ns() - start;
	seen = laps;
	usleep(1);
	if (laps != seen)
		bench_die("a stopped thread ran on");
	bench_check(bctr_world_resume());
	return taken;
}

static int ascending(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static void pin(pthread_t thread, const cpu_set_t *allowed, int nth)
{
	cpu_set_t one;
	int cpu = 0;

	while (!CPU_ISSET(cpu, allowed) || nth--)
		cpu++;
	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	pthread_setaffinity_np(thread, sizeof(one), &one);
}

static double median_us(void *(*partner)(void *), uint64_t (*sample)(void),
			const cpu_set_t *allowed)
{
	static uint64_t times[SAMPLES];
	const size_t middle = SAMPLES / 2;
	pthread_t thread;

	ball = IDLE;
	if (pthread_create(&thread, NULL, partner, NULL))
		bench_die("cannot start a thread");
	pin(thread, allowed, 1);
	for (size_t i = 0; i < SAMPLES; i++)
		times[i] = sample();
	hit(QUIT);
	pthread_join(thread, NULL);
	qsort(times, SAMPLES, sizeof(times[0]), ascending);
	return times[middle] / 1000.0;
}

void bench_stops(void)
{
	double round_trip, stop;
	cpu_set_t allowed;

	puts("Stopping a thread that runs on another core. Medians of wall time.");
	if (sched_getaffinity(0, sizeof(allowed), &allowed) ||
	    CPU_COUNT(&allowed) < 2) {
		puts("not measured: it takes two cores\n");
		return;
	}
	pin(pthread_self(), &allowed, 0);
	round_trip = median_us(return_pings, time_round_trip, &allowed);
	stop = median_us(run_and_poll, time_stop, &allowed);
	sched_setaffinity(0, sizeof(allowed), &allowed);
	printf("%-34s %7.2f us\n", "futex round trip", round_trip);
	printf("%-34s %7.2f us  ratio %.2f, target 1 %s\n\n",
	       "bctr_world_stop()", stop, stop / round_trip,
	       stop <= round_trip ? "met" : "MISSED");
}
