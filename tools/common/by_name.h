/* SPDX-License-Identifier: MIT */
/* A table with an entry for each distinct counter, gauge or event. */
#ifndef TOOLS_COMMON_BY_NAME_H
#define TOOLS_COMMON_BY_NAME_H

#include <stddef.h>

enum tally_kind {
	TALLY_COUNTER,
	TALLY_GAUGE,
	TALLY_EVENT,
};

/* Each entry starts with one. Text that does not apply is "", never NULL. */
struct tally_key {
	enum tally_kind kind;
	const char *group;
	const char *name;
	const char *label;
};

/* Start with zeros. The caller may reorder `entries`. */
struct tally {
	void **entries; /* in order of first appearance */
	size_t n;
	size_t room;
	void *tree;
};

/*
 * Finds the entry, or adds one of `size` bytes, with a copy of the key and
 * zeros after it. NULL if memory ran out, which is reported here.
 */
void *tally_get(struct tally *tally, const struct tally_key *key, size_t size);
void tally_clear(struct tally *tally);

/* Orders keys by kind, group, name and label. */
int tally_compare(const void *left, const void *right);

#endif
