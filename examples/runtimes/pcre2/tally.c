// SPDX-License-Identifier: MIT
/*
 * Passes patterns through a cache that a pool shares, and prints its own tally.
 * A pattern is compiled, matched and freed by whichever threads come. Each has
 * callout 1 where a start is tried, and callout 2 after each repeat: a step.
 */
#include "pool.h"

#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define CACHE_SIZE 1000
#define BYTES(text) text, sizeof(text) - 1

enum {
	CALLS,
	STARTS,
	STEPS,
	MATCHES,
	N_COUNTS
};

struct bytes {
	const char *text;
	size_t length;
};

struct pattern {
	pthread_rwlock_t lock;
	pcre2_code *code;
	char name[64];
	size_t length;
	atomic_ulong counts[N_COUNTS];
};

static const struct bytes shapes[] = {
	{ BYTES("(?C1)[a-z]+(?C2)\\d") },
	{ BYTES("(?C1)(?:a|ab)*(?C2)c") },
	{ BYTES("(?C1)\0.*?(?C2)\xff") },
};

static const struct bytes subjects[] = {
	{ BYTES("ababac") },	    { BYTES("one two 3") }, { BYTES("") },
	{ BYTES("\0\0 abc9\xff") }, { BYTES("\0aab") },
};

static struct pattern cache[CACHE_SIZE];
static atomic_ulong totals[N_COUNTS];
static size_t n_patterns;

static int count_callout(pcre2_callout_block *block, void *counts)
{
	((unsigned long *)counts)[block->callout_number]++;
	return 0;
}

static void use(struct worker *worker, struct pattern *pattern, size_t job)
{
	const struct bytes *subject = &subjects[job % COUNT_OF(subjects)];
	unsigned long counts[N_COUNTS] = { [CALLS] = 1 };

	pcre2_set_callout(worker->context, count_callout, counts);
	pthread_rwlock_rdlock(&pattern->lock);
	counts[MATCHES] =
		matches(worker, pattern->code, subject->text, subject->length);
	for (int i = 0; i < N_COUNTS; i++) {
		pattern->counts[i] += counts[i];
		totals[i] += counts[i];
	}
	pthread_rwlock_unlock(&pattern->lock);
}

/* The two ways to a pattern that has no text. Frees the original. */
static pcre2_code *copy_of(pcre2_code *code, bool through_bytes)
{
	const pcre2_code *original = code;
	pcre2_code *copy = NULL;
	uint8_t *bytes = NULL;
	PCRE2_SIZE size;

	if (!through_bytes)
		copy = pcre2_code_copy(code);
	else if (pcre2_serialize_encode(&original, 1, &bytes, &size, NULL) == 1)
		pcre2_serialize_decode(&copy, 1, bytes, NULL);
	pcre2_serialize_free(bytes);
	pcre2_code_free(code);
	return copy;
}

/* No NUL follows the text, and a comment with the number makes it unique. */
static void replace(struct pattern *pattern, size_t number)
{
	const struct bytes *shape = &shapes[number % COUNT_OF(shapes)];
	char text[sizeof(pattern->name)];
	size_t length = sprintf(text, "(?#%zu)", number);
	pcre2_code *code, *old;

	memset(text + length, '!', sizeof(text) - length);
	memcpy(text + length, shape->text, shape->length);
	length += shape->length;
	code = compile(text, length);
	if (number % 101 == 100) {
		code = copy_of(code, number % 2);
		length = sprintf(text, "(a copy)");
	}
	with_jit(code);

	pthread_rwlock_wrlock(&pattern->lock);
	old = pattern->code;
	pattern->code = code;
	pattern->length = length;
	memcpy(pattern->name, text, length);
	for (int i = 0; i < N_COUNTS; i++)
		pattern->counts[i] = 0;
	pthread_rwlock_unlock(&pattern->lock);
	pcre2_code_free(old);
}

static void print_resident_pages(void)
{
	FILE *file = fopen("/proc/self/statm", "r");
	char line[256];

	if (!file || !fgets(line, sizeof(line), file))
		err(1, "/proc/self/statm");
	printf("resident %ld\n", strtol(strchr(line, ' '), NULL, 10));
	fclose(file);
}

/* The first pattern stays, and all threads run it at once. */
static void serve(struct worker *worker, size_t job)
{
	struct pattern *slot = &cache[1 + job % (CACHE_SIZE - 1)];

	replace(slot, CACHE_SIZE + job);
	use(worker, slot, job);
	use(worker, &cache[job * 7919 % CACHE_SIZE], job / 7);
	use(worker, &cache[0], job);
	if (job == n_patterns / 10 || job == n_patterns - 1)
		print_resident_pages();
}

static void print_counts(const char *kind, const atomic_ulong *counts)
{
	printf("%s %lu %lu %lu %lu ", kind, counts[CALLS], counts[STARTS],
	       counts[STEPS], counts[MATCHES]);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "give the numbers of patterns and of threads");
	n_patterns = strtoul(argv[1], NULL, 10);
	for (size_t i = 0; i < CACHE_SIZE; i++) {
		pthread_rwlock_init(&cache[i].lock, NULL);
		replace(&cache[i], i);
	}
	run_on_pool(strtoul(argv[2], NULL, 10), n_patterns, serve);
	for (size_t i = 0; i < CACHE_SIZE; i++) {
		print_counts("live", cache[i].counts);
		for (size_t at = 0; at < cache[i].length; at++)
			printf("%02x", (unsigned char)cache[i].name[at]);
		putchar('\n');
	}
	print_counts("total", totals);
	putchar('\n');
	return 0;
}
