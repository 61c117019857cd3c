// SPDX-License-Identifier: MIT
/* Work for PCRE2. It is the same on any number of threads. */
#include "pool.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

#define N_SUBJECTS 256
#define MAX_PATTERNS 4

struct workload {
	const char *name;
	size_t n_jobs;
	job_function *run;
	const char *subjects[4]; /* formats, of up to two numbers */
	const char *patterns[MAX_PATTERNS];
};

static const struct workload *chosen;
static pcre2_code *codes[MAX_PATTERNS];
static char subjects[N_SUBJECTS][128];
static size_t lengths[N_SUBJECTS];

static void match_all(struct worker *worker, size_t job)
{
	(void)job;
	for (size_t i = 0; i < N_SUBJECTS; i++)
		for (size_t k = 0; k < MAX_PATTERNS && codes[k]; k++)
			matches(worker, codes[k], subjects[i], lengths[i]);
}

static void use_once(struct worker *worker, size_t job)
{
	const char *text = chosen->patterns[job % MAX_PATTERNS];
	pcre2_code *code = with_jit(compile(text, PCRE2_ZERO_TERMINATED));
	size_t i = job / MAX_PATTERNS % N_SUBJECTS;

	matches(worker, code, subjects[i], lengths[i]);
	pcre2_code_free(code);
}

#define LOG_LINES                                                            \
	"10.0.%d.7 GET /shop/items/%d?sort=price 200 18ms agent=fetcher",    \
		"10.0.%d.9 POST /account/login 503 %dms upstream timed out", \
		"mail %d for user%d@example.org was queued after 2 tries",   \
		"cache %d dropped %d stale entries and is healthy again"
#define LOG_PATTERNS                                          \
	"(GET|POST) (\\S+) 5\\d\\d", "[\\w.]+@\\w+\\.[a-z]+", \
		"\\b\\d{1,3}(\\.\\d{1,3}){3}\\b", "(\\w+ )+timed out"

static const struct workload workloads[] = {
	{ "logs", 1000, match_all, { LOG_LINES }, { LOG_PATTERNS } },
	{ "fields",
	  14000,
	  match_all,
	  { "%d%d", "2026-%02d-%02d", "user_%d_%d", "#%03x%03x" },
	  { "^\\d+$", "^\\d{4}-\\d\\d-\\d\\d$", "^[a-z]\\w*$",
	    "^#[0-9a-f]{6}$" } },
	{ "backtracking",
	  450,
	  match_all,
	  { "item %d of %d!", "%d and %d", "row%d col%d?", "%d %d ok." },
	  { "^(\\w+\\s?)+$" } },
	{ "compiling", 25000, use_once, { LOG_LINES }, { LOG_PATTERNS } },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 3 && i < COUNT_OF(workloads); i++)
		if (strcmp(argv[1], workloads[i].name) == 0)
			chosen = &workloads[i];
	if (!chosen)
		errx(2, "give logs, fields, backtracking or compiling, "
			"and a number of threads");
	for (int i = 0; i < N_SUBJECTS; i++)
		lengths[i] = snprintf(subjects[i], sizeof(subjects[i]),
				      chosen->subjects[i % 4], i, i * 7 % 100);
	for (size_t k = 0; k < MAX_PATTERNS && chosen->patterns[k]; k++)
		codes[k] = with_jit(
			compile(chosen->patterns[k], PCRE2_ZERO_TERMINATED));
	run_on_pool(strtoul(argv[2], NULL, 10), chosen->n_jobs, chosen->run);
	return 0;
}
