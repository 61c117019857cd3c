/* SPDX-License-Identifier: MIT */
/*
 * Remembers which dumps have been under one CSV header, in a fixed size. It
 * forgets some after thousands, which is enough to notice rows out of order.
 */
#ifndef TOOLS_READ_SEEN_H
#define TOOLS_READ_SEEN_H

#include <benchctr/snapshot.h>
#include <stdbool.h>

/* Start with zeros. */
struct seen {
	uint64_t headers; /* add 1 to forget all */
	uint64_t hashes[16384];
};

/* Adds the dump, and says whether one with the same first columns was there. */
bool seen_before(struct seen *seen, const struct bctr_snapshot_info *info);

#endif
