/* SPDX-License-Identifier: MIT */
/* A table with an entry for each distinct counter, gauge or event. */
#ifndef TOOLS_COMMON_BY_NAME_H
#define TOOLS_COMMON_BY_NAME_H

#include "tools/common/metric.h"

/* Start with zeros. Each entry starts with its key. They may be reordered. */
struct by_name {
	void **entries; /* in order of first appearance */
	size_t n;
	size_t room;
	struct slot *slots; /* twice `room` of them */
};

/*
 * Finds the entry, or adds one of `size` bytes, with a copy of the key and
 * zeros after it. NULL if memory ran out, which is reported here.
 */
void *by_name_get(struct by_name *table, const struct metric_key *key,
		  size_t size);
void *by_name_find(const struct by_name *table, const struct metric_key *key);
void by_name_clear(struct by_name *table);

/* Orders keys by kind, group, name and label. */
int compare_keys(const void *left, const void *right);

#endif
