// SPDX-License-Identifier: MIT
#include "pool.h"

#include <err.h>
#include <pthread.h>
#include <stdatomic.h>

struct queue {
	atomic_size_t next;
	size_t n_jobs;
	job_function *run;
};

static void *work(void *arg)
{
	struct worker worker = { pcre2_match_data_create(16, NULL),
				 pcre2_match_context_create(NULL) };
	struct queue *queue = arg;

	if (!worker.data || !worker.context)
		errx(1, "no memory for a worker");
	for (size_t job; (job = queue->next++) < queue->n_jobs;)
		queue->run(&worker, job);
	pcre2_match_context_free(worker.context);
	pcre2_match_data_free(worker.data);
	return NULL;
}

void run_on_pool(size_t n_threads, size_t n_jobs, job_function *run)
{
	struct queue queue = { 0, n_jobs, run };
	pthread_t threads[64];

	if (n_threads < 1 || n_threads > COUNT_OF(threads))
		errx(2, "a pool has from 1 to %zu threads", COUNT_OF(threads));
	for (size_t i = 0; i < n_threads; i++)
		if (pthread_create(&threads[i], NULL, work, &queue))
			errx(1, "cannot start a thread");
	for (size_t i = 0; i < n_threads; i++)
		pthread_join(threads[i], NULL);
}

static void fail(const char *what, int error)
{
	PCRE2_UCHAR why[256];

	pcre2_get_error_message(error, why, sizeof(why));
	errx(1, "cannot %s: %s", what, why);
}

pcre2_code *compile(const char *text, size_t length)
{
	PCRE2_SIZE offset;
	int error;
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, length, 0, &error,
					 &offset, NULL);

	if (!code)
		fail("compile a pattern", error);
	return code;
}

pcre2_code *with_jit(pcre2_code *code)
{
	int error = pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);

	if (error)
		fail("generate code", error);
	return code;
}

bool matches(struct worker *worker, const pcre2_code *code, const char *subject,
	     size_t length)
{
	int result = pcre2_jit_match(code, (PCRE2_SPTR)subject, length, 0, 0,
				     worker->data, worker->context);

	if (result < PCRE2_ERROR_NOMATCH)
		fail("match", result);
	return result >= 0;
}
