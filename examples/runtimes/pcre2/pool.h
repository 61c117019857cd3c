/* SPDX-License-Identifier: MIT */
/* What the drivers share. They use PCRE2, and know nothing of benchctr. */
#ifndef PCRE2_POOL_H
#define PCRE2_POOL_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct worker {
	pcre2_match_data *data;
	pcre2_match_context *context;
};

typedef void job_function(struct worker *worker, size_t job);

/* Each job, from 0, goes to the first of the new threads that is idle. */
void run_on_pool(size_t n_threads, size_t n_jobs, job_function *run);

/* These exit if PCRE2 fails. */
pcre2_code *compile(const char *text, size_t length);
pcre2_code *with_jit(pcre2_code *code);
bool matches(struct worker *worker, const pcre2_code *code, const char *subject,
	     size_t length);

#endif
