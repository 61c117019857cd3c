// SPDX-License-Identifier: MIT
#include "tools/run/run.h"

#include <benchctr/safepoint.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CANCEL_EVERY_NS (NS_PER_S / 100)
#define GIVE_UP_NS NS_PER_S

struct worker {
	struct team *team;
	pthread_t thread;
	void *memory;
	_Atomic int32_t tid; /* 0 unless it is running */
	uint64_t result;
};

struct team {
	struct job job;
	atomic_bool stopping;
	/* Guards the fields up to `workers`. Nothing nests inside it. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t n_running;
	bool failed;
	size_t n_started;
	struct worker workers[];
};

static int run_once(struct worker *worker)
{
	const struct job *job = &worker->team->job;
	int err;

	if (worker->memory && job->memory)
		memcpy(worker->memory, job->memory, job->memory_size);
	else if (worker->memory)
		memset(worker->memory, 0, job->memory_size);
	blame_program(true);
	err = bctr_jit_run(job->program, worker->memory, job->memory_size,
			   &worker->result);
	blame_program(false);
	return err;
}

static void *work(void *arg)
{
	struct worker *worker = arg;
	struct team *team = worker->team;
	char name[32];
	int err = 0;

	snprintf(name, sizeof(name), "run-%td", worker - team->workers);
	pthread_setname_np(pthread_self(), name);
	worker->tid = gettid();
	/* The lock is held until all have been started. */
	pthread_mutex_lock(&team->lock);
	pthread_mutex_unlock(&team->lock);

	for (uint64_t i = 0; i < team->job.n_repeats && !err && !team->stopping;
	     i++)
		err = run_once(worker);
	worker->tid = 0;

	pthread_mutex_lock(&team->lock);
	if (err && err != -ECANCELED && !team->failed) {
		report("the run failed: %s", bctr_last_error());
		team->failed = true;
	}
	team->n_running--;
	pthread_cond_signal(&team->changed);
	pthread_mutex_unlock(&team->lock);
	return NULL;
}

/* Expects the lock. */
static enum status start_workers(struct team *team)
{
	const struct job *job = &team->job;

	while (team->n_started < job->n_threads) {
		struct worker *worker = &team->workers[team->n_started];
		int err;

		worker->team = team;
		if (job->memory_size) {
			worker->memory = malloc(job->memory_size);
			if (!worker->memory)
				return fail("cannot allocate %" PRIu64
					    " bytes of memory for each thread",
					    job->memory_size);
		}
		err = pthread_create(&worker->thread, NULL, work, worker);
		if (err)
			return fail("cannot start %" PRIu64 " threads: %s",
				    job->n_threads, strerror(err));
		team->n_started++;
		team->n_running++;
	}
	return STATUS_OK;
}

static void init_on_monotonic_clock(pthread_cond_t *condition)
{
	pthread_condattr_t attributes;

	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(condition, &attributes);
	pthread_condattr_destroy(&attributes);
}

/* Expects the lock. Returns false once the deadline has passed. */
static bool wait_for_change(struct team *team, uint64_t deadline_ns)
{
	const struct timespec deadline = to_timespec(deadline_ns);

	return pthread_cond_timedwait(&team->changed, &team->lock, &deadline) !=
	       ETIMEDOUT;
}

/* Expects the lock. One failure ends the job, as others may wait on it. */
static enum status wait_for_workers(struct team *team)
{
	uint64_t timeout_ns = team->job.timeout_ns;
	uint64_t deadline_ns = timeout_ns ? now_ns() + timeout_ns : UINT64_MAX;

	while (team->n_running && !team->failed) {
		if (!wait_for_change(team, deadline_ns) && team->n_running &&
		    !team->failed) {
			report("timed out after %gs",
			       (double)timeout_ns / NS_PER_S);
			return STATUS_TIMEOUT;
		}
	}
	return team->failed ? STATUS_FAILED : STATUS_OK;
}

/*
 * Expects the lock. A cancel misses a thread that is just about to begin a run,
 * so it is repeated. Gives up when none has stopped for a second.
 */
static void cancel_workers(struct team *team)
{
	uint64_t give_up_ns = now_ns() + GIVE_UP_NS;

	team->stopping = true;
	while (team->n_running && now_ns() < give_up_ns) {
		size_t n_before = team->n_running;

		for (size_t i = 0; i < team->n_started; i++) {
			int32_t tid = team->workers[i].tid;

			if (tid)
				bctr_thread_cancel(tid);
		}
		wait_for_change(team, now_ns() + CANCEL_EVERY_NS);
		if (team->n_running < n_before)
			give_up_ns = now_ns() + GIVE_UP_NS;
	}
}

static void free_team(struct team *team)
{
	for (size_t i = 0; i < team->n_started; i++)
		pthread_join(team->workers[i].thread, NULL);
	for (size_t i = 0; i < team->job.n_threads; i++)
		free(team->workers[i].memory);
	free(team);
}

enum status run_job(const struct job *job, bool *still_running)
{
	struct team *team = calloc(
		1, sizeof(*team) + job->n_threads * sizeof(struct worker));
	enum status status;
	size_t n_stuck;

	*still_running = false;
	if (!team)
		return fail("out of memory");
	team->job = *job;
	pthread_mutex_init(&team->lock, NULL);
	init_on_monotonic_clock(&team->changed);
	catch_faults();

	pthread_mutex_lock(&team->lock);
	status = start_workers(team) ?: wait_for_workers(team);
	cancel_workers(team);
	n_stuck = team->n_running;
	pthread_mutex_unlock(&team->lock);

	if (n_stuck) {
		/* They still use the team, and all that it refers to. */
		report("%zu of %zu threads reached no poll, and did not stop",
		       n_stuck, team->n_started);
		*still_running = true;
		return status;
	}
	for (size_t i = 0; status == STATUS_OK && i < job->n_threads; i++)
		printf("0x%" PRIx64 "\n", team->workers[i].result);
	free_team(team);
	return status;
}
