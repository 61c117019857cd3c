/* SPDX-License-Identifier: MIT */
/*
 * A heap of two generations, each of two halves that a collection swaps. An
 * object that survives two collections is promoted.
 */
#ifndef GC_HEAP_H
#define GC_HEAP_H

#include "object.h"

#include <stdatomic.h>

#define MAX_ROOTS 32
#define MAX_FIELDS 1000

struct space {
	union field *start;
	size_t size; /* in words */
	_Atomic size_t used; /* of a full nursery, it may pass `size` */
};

/* One thread's part. Only it touches this, unless the world is stopped. */
struct mutator {
	struct heap *heap;
	uint64_t *base; /* benchctr's */
	union field *next; /* in its chunk of the nursery */
	size_t room;
	/* Any allocation may move objects, so pointers live here across it. */
	struct object *roots[MAX_ROOTS];
};

struct heap {
	struct space young, spare_young, old, spare_old;
	struct object **remembered;
	_Atomic size_t n_remembered;
	struct mutator *mutators;
	unsigned int n_mutators;
};

static inline bool is_in(const struct space *space, const struct object *object)
{
	return (uintptr_t)object - (uintptr_t)space->start <
	       space->size * sizeof(union field);
}

static inline void remember(struct heap *heap, struct object *object)
{
	object->is_remembered = true;
	heap->remembered[heap->n_remembered++] = object;
}

/* The write barrier. No two mutators share an object. */
static inline void store(struct mutator *self, struct object *object,
			 size_t field, struct object *value)
{
	struct heap *heap = self->heap;

	object->fields[field].object = value;
	if (is_in(&heap->old, object) && is_in(&heap->young, value) &&
	    !object->is_remembered)
		remember(heap, object);
}

void heap_init(struct heap *heap, unsigned int n_mutators);
void heap_destroy(struct heap *heap);

/* A mutator allocates only between these two, on the thread that calls them. */
void mutator_begin(struct mutator *self);
void mutator_end(struct mutator *self);

/* A safepoint. The object has 1 to MAX_FIELDS fields, which are zero. */
struct object *allocate(struct mutator *self, enum type type, size_t n_fields);

/* With the world stopped. A major one moves the old generation too. */
void collect(struct heap *heap, bool is_major);

#endif
