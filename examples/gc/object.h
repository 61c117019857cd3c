/* SPDX-License-Identifier: MIT */
/* Objects: a header, then fields. Those of some types are raw words. */
#ifndef GC_OBJECT_H
#define GC_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum type {
	TYPE_PAIR,
	TYPE_NODE,
	TYPE_VECTOR,
	TYPE_NUMBER, /* raw, from here on */
	TYPE_STRING,
	N_TYPES
};

struct object;

union field {
	struct object *object; /* or NULL */
	uint64_t raw;
};

struct object {
	uint32_t n_fields;
	uint8_t type;
	bool has_survived; /* so the next collection promotes it */
	bool is_remembered; /* it is old, and may point to a young one */
	bool has_moved; /* to fields[0].object */
	union field fields[]; /* at least one */
};

static inline size_t words_of(const struct object *object)
{
	return 1 + object->n_fields;
}

static inline bool has_pointers(const struct object *object)
{
	return object->type < TYPE_NUMBER;
}

#endif
