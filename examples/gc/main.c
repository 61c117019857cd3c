// SPDX-License-Identifier: MIT
/*
 * A generational copying collector under several mutators. Each keeps a table
 * of long-lived entries, builds short-lived trees, and checks both.
 *
 *	BENCHCTR_OUTPUT=gc.json BENCHCTR_EVENTS=instructions gc
 *	benchctr model gc gc.json
 */
#include "counts.h"
#include "heap.h"

#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THREADS 64
#define N_ENTRIES 1000
#define TREE_DEPTH 4

/* Roots. A tree under construction takes one for each level. */
enum {
	TABLE,
	NAME,
	NUMBER,
	TREE
};

static unsigned long n_rounds = 10000;

static struct object *new_tree(struct mutator *self, int depth, uint64_t value)
{
	struct object **node = &self->roots[TREE + depth], *done;

	if (!depth) {
		done = allocate(self, TYPE_NUMBER, 1);
		done->fields[0].raw = value;
		return done;
	}
	*node = allocate(self, TYPE_NODE, 2);
	for (int side = 0; side < 2; side++) {
		done = new_tree(self, depth - 1, value);
		store(self, *node, side, done);
	}
	done = *node;
	*node = NULL;
	return done;
}

static uint64_t sum_tree(const struct object *tree)
{
	if (tree->type == TYPE_NUMBER)
		return tree->fields[0].raw;
	return sum_tree(tree->fields[0].object) +
	       sum_tree(tree->fields[1].object);
}

/* An entry is a pair: a string that repeats the round, and that as a number. */
static void put_entry(struct mutator *self, uint64_t round)
{
	struct object **roots = self->roots, *pair;

	roots[NAME] = allocate(self, TYPE_STRING, 1 + round % 40);
	for (size_t i = 0; i < roots[NAME]->n_fields; i++)
		roots[NAME]->fields[i].raw = round;
	roots[NUMBER] = new_tree(self, 0, round);
	pair = allocate(self, TYPE_PAIR, 2);
	store(self, pair, 0, roots[NAME]);
	store(self, pair, 1, roots[NUMBER]);
	store(self, roots[TABLE], round % N_ENTRIES, pair);
}

static bool has_entry(const struct mutator *self, uint64_t round)
{
	const struct object *pair =
		self->roots[TABLE]->fields[round % N_ENTRIES].object;
	const struct object *name = pair->fields[0].object;

	return name->fields[round % 40].raw == round &&
	       sum_tree(pair->fields[1].object) == round;
}

static void *mutate(void *arg)
{
	struct mutator *self = arg;

	mutator_begin(self);
	self->roots[TABLE] = allocate(self, TYPE_VECTOR, N_ENTRIES);
	for (uint64_t round = 0; round < n_rounds; round++) {
		uint64_t sum = sum_tree(new_tree(self, TREE_DEPTH, round));

		if (sum != round << TREE_DEPTH ||
		    (round >= N_ENTRIES && !has_entry(self, round - N_ENTRIES)))
			errx(EXIT_FAILURE, "the collector damaged an object");
		put_entry(self, round);
	}
	mutator_end(self);
	return NULL;
}

/* 0 unless it is a number from 1 to `max`. */
static unsigned long parse(const char *text, unsigned long max)
{
	char *end;
	unsigned long value = strtoul(text, &end, 10);

	return *end || value > max ? 0 : value;
}

int main(int argc, char **argv)
{
	unsigned int n_threads = argc > 1 ? parse(argv[1], MAX_THREADS) : 4;
	pthread_t threads[MAX_THREADS];
	struct heap heap;

	if (argc > 2)
		n_rounds = parse(argv[2], UINT32_MAX);
	if (argc > 3 || !n_threads || !n_rounds) {
		fprintf(stderr, "Usage: gc [THREADS, 1 to %d [ROUNDS]]\n",
			MAX_THREADS);
		return 2;
	}
	register_counts();
	heap_init(&heap, n_threads);
	for (unsigned int i = 0; i < n_threads; i++) {
		int error = pthread_create(&threads[i], NULL, mutate,
					   &heap.mutators[i]);

		if (error)
			errx(EXIT_FAILURE, "cannot start a thread: %s",
			     strerror(error));
	}
	for (unsigned int i = 0; i < n_threads; i++)
		pthread_join(threads[i], NULL);
	heap_destroy(&heap);
	printf("%u threads ran %lu rounds each, and lost no object.\n",
	       n_threads, n_rounds);
	return 0;
}
