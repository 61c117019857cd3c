// SPDX-License-Identifier: MIT
#include "tests/bench/sample.h"

#include <benchctr/benchctr.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Enough for first-use costs and page faults to fall outside the timing. */
#define WARM_UP_ROUNDS 2

bool samples_attach = true;

struct worker {
	pthread_t thread;
	const struct bench_case *what;
	uint64_t rounds;
	unsigned int core;
	pthread_barrier_t *start;
	double cpu_ns;
	double wall_ns;
};

static cpu_set_t allowed_cpus(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		bench_die("cannot list the cores: %s", strerror(errno));
	return cpus;
}

unsigned int count_cores(void)
{
	cpu_set_t cpus = allowed_cpus();

	return CPU_COUNT(&cpus);
}

void pin_to_core(unsigned int core)
{
	cpu_set_t cpus = allowed_cpus();
	unsigned int index = 0;

	core %= CPU_COUNT(&cpus);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &cpus) && index++ != core)
			CPU_CLR(cpu, &cpus);
	}
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		bench_die("cannot pin a thread: %s", strerror(errno));
}

static double now_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *work(void *arg)
{
	struct worker *worker = arg;
	double wall_start, cpu_start;

	pin_to_core(worker->core);
	if (samples_attach)
		bench_check(bctr_thread_attach());
	worker->what->run(worker->what->state, WARM_UP_ROUNDS);
	pthread_barrier_wait(worker->start);

	wall_start = now_ns(CLOCK_MONOTONIC);
	cpu_start = now_ns(CLOCK_THREAD_CPUTIME_ID);
	worker->what->run(worker->what->state, worker->rounds);
	worker->cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_start;
	worker->wall_ns = now_ns(CLOCK_MONOTONIC) - wall_start;
	return NULL;
}

struct sample take_sample(const struct bench_case *what, uint64_t rounds,
			  unsigned int n_threads, unsigned int first_core)
{
	struct worker *workers = bench_calloc(n_threads, sizeof(*workers));
	double cpu_ns = 0, wall_ns = 0;
	pthread_barrier_t start;

	pthread_barrier_init(&start, NULL, n_threads);
	for (unsigned int i = 0; i < n_threads; i++) {
		workers[i].what = what;
		workers[i].rounds = rounds;
		workers[i].core = first_core + i;
		workers[i].start = &start;
		if (pthread_create(&workers[i].thread, NULL, work, &workers[i]))
			bench_die("cannot start %u threads", n_threads);
	}
	for (unsigned int i = 0; i < n_threads; i++) {
		pthread_join(workers[i].thread, NULL);
		cpu_ns += workers[i].cpu_ns;
		wall_ns += workers[i].wall_ns;
	}
	pthread_barrier_destroy(&start);
	free(workers);

	return (struct sample){
		.ns_per_round = cpu_ns / (double)(rounds * n_threads),
		.cpu_share = cpu_ns / wall_ns,
		.rounds_run = (rounds + WARM_UP_ROUNDS) * n_threads,
	};
}
