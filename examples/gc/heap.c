// SPDX-License-Identifier: MIT
/* Allocation, and stopping the world when the nursery is full. */
#include "heap.h"
#include "counts.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

/* In words. The generations are this large for each mutator. */
#define CHUNK ((size_t)2048)
#define YOUNG (32 * CHUNK)
#define OLD (2 * YOUNG)

/* A mutator that waits for a core cannot poll, so this is generous. */
#define STOP_TIMEOUT_NS 60000000000

static void *must_calloc(size_t n, size_t size)
{
	void *memory = calloc(n, size);

	if (!memory)
		err(EXIT_FAILURE, "cannot make the heap");
	return memory;
}

static void space_init(struct space *space, size_t size)
{
	space->start = must_calloc(size, sizeof(union field));
	space->size = size;
	space->used = 0;
}

void heap_init(struct heap *heap, unsigned int n_mutators)
{
	space_init(&heap->young, YOUNG * n_mutators);
	space_init(&heap->spare_young, YOUNG * n_mutators);
	space_init(&heap->old, OLD * n_mutators);
	space_init(&heap->spare_old, OLD * n_mutators);
	heap->remembered = must_calloc(heap->old.size / 2, sizeof(void *));
	heap->n_remembered = 0;
	heap->mutators = must_calloc(n_mutators, sizeof(struct mutator));
	heap->n_mutators = n_mutators;
	for (unsigned int i = 0; i < n_mutators; i++)
		heap->mutators[i].heap = heap;
}

void heap_destroy(struct heap *heap)
{
	free(heap->young.start);
	free(heap->spare_young.start);
	free(heap->old.start);
	free(heap->spare_old.start);
	free(heap->remembered);
	free(heap->mutators);
}

void mutator_begin(struct mutator *self)
{
	must(bctr_managed_enter());
	self->base = bctr_base();
}

void mutator_end(struct mutator *self)
{
	memset(self->roots, 0, sizeof(self->roots));
	must(bctr_managed_leave());
}

static void collect_in_window(struct heap *heap)
{
	/* A minor collection needs room to promote the whole nursery. */
	bool is_major = heap->old.size - heap->old.used < heap->young.size;
	struct bctr_window *window;

	must(bctr_window_begin(is_major ? "major" : "minor", &window));
	collect(heap, is_major);
	must(bctr_window_end(window, NULL));
}

static void take_chunk(struct mutator *self)
{
	struct space *young = &self->heap->young;
	size_t at;

	while ((at = atomic_fetch_add(&young->used, CHUNK)) + CHUNK >
	       young->size) {
		must(bctr_world_stop(STOP_TIMEOUT_NS));
		/* Another thread may have collected while this one waited. */
		if (young->used + CHUNK > young->size)
			collect_in_window(self->heap);
		must(bctr_world_resume());
	}
	self->next = young->start + at;
	self->room = CHUNK;
	memset(self->next, 0, CHUNK * sizeof(*self->next));
}

struct object *allocate(struct mutator *self, enum type type, size_t n_fields)
{
	size_t words = 1 + n_fields;
	struct object *object;

	bctr_poll_at(self->base);
	if (self->room < words)
		take_chunk(self);
	object = (struct object *)self->next;
	self->next += words;
	self->room -= words;
	object->type = type;
	object->n_fields = n_fields;
	count_object(self->base, &counts.allocated, object);
	bctr_distribution_add(&counts.object_words, words);
	return object;
}
