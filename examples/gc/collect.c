// SPDX-License-Identifier: MIT
/* One collection: Cheney's breadth-first copy, into two spaces at once. */
#include "counts.h"
#include "heap.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

/* A space while it is filled. Objects from `scanned` on are yet to be seen. */
struct target {
	struct space *space;
	size_t scanned, used;
};

struct collector {
	struct heap *heap;
	uint64_t *base;
	bool is_major;
	struct target young, old;
};

static struct object *copy(struct collector *gc, struct object *object)
{
	struct target *to = object->has_survived ? &gc->old : &gc->young;
	struct object *moved = (struct object *)(to->space->start + to->used);

	to->used += words_of(object);
	if (to->used > to->space->size)
		errx(EXIT_FAILURE, "the heap is full");
	memcpy(moved, object, words_of(object) * sizeof(union field));
	moved->has_survived = true;
	moved->is_remembered = false;

	count_object(gc->base, &counts.copied, object);
	if (object->has_survived && is_in(&gc->heap->young, object))
		count_object(gc->base, &counts.promoted, object);
	return moved;
}

static void visit(struct collector *gc, struct object **slot)
{
	struct object *object = *slot;

	bctr_add_at(gc->base, counts.derefs, 1);
	if (!is_in(&gc->heap->young, object) &&
	    !(gc->is_major && is_in(&gc->heap->old, object)))
		return;
	bctr_add_at(gc->base, counts.forwards, 1);
	if (!object->has_moved) {
		struct object *moved = copy(gc, object);

		object->has_moved = true;
		object->fields[0].object = moved;
	}
	*slot = object->fields[0].object;
}

static void scan(struct collector *gc, struct object *object)
{
	bool points_to_young = false;

	for (size_t i = 0; has_pointers(object) && i < object->n_fields; i++) {
		visit(gc, &object->fields[i].object);
		points_to_young |=
			is_in(gc->young.space, object->fields[i].object);
	}
	if (points_to_young && is_in(gc->old.space, object))
		remember(gc->heap, object);
}

/* Returns whether there was anything to scan. */
static bool catch_up(struct collector *gc, struct target *target)
{
	size_t from = target->scanned;

	while (target->scanned < target->used) {
		struct object *object = (struct object *)(target->space->start +
							  target->scanned);

		target->scanned += words_of(object);
		scan(gc, object);
	}
	return target->scanned > from;
}

static void visit_roots(struct collector *gc)
{
	struct heap *heap = gc->heap;
	size_t n_remembered = atomic_exchange(&heap->n_remembered, 0);

	/* The set is rebuilt in place, as each entry adds at most itself. */
	for (size_t i = 0; i < n_remembered && !gc->is_major; i++) {
		heap->remembered[i]->is_remembered = false;
		scan(gc, heap->remembered[i]);
	}
	for (unsigned int i = 0; i < heap->n_mutators; i++) {
		heap->mutators[i].room = 0;
		for (size_t root = 0; root < MAX_ROOTS; root++)
			visit(gc, &heap->mutators[i].roots[root]);
	}
}

static void swap_halves(struct space *space, struct space *spare)
{
	union field *start = space->start;

	space->start = spare->start;
	spare->start = start;
}

void collect(struct heap *heap, bool is_major)
{
	BCTR_TIME("gc", "pause");
	size_t kept = is_major ? 0 : heap->old.used;
	struct collector gc = {
		.heap = heap,
		.base = bctr_base(),
		.is_major = is_major,
		.young = { &heap->spare_young, 0, 0 },
		.old = { is_major ? &heap->spare_old : &heap->old, kept, kept },
	};

	visit_roots(&gc);
	while (catch_up(&gc, &gc.young) || catch_up(&gc, &gc.old))
		;
	swap_halves(&heap->young, &heap->spare_young);
	if (is_major)
		swap_halves(&heap->old, &heap->spare_old);
	heap->young.used = gc.young.used;
	heap->old.used = gc.old.used;
}
