/* SPDX-License-Identifier: MIT */
/* Finding the counts in a block, or a pool, that is mostly zeros. */
#ifndef LIB_CORE_SCAN_H
#define LIB_CORE_SCAN_H

#include "lib/core/block.h"

#define SCAN_REGIONS 16

/*
 * What lets scans of this many slots skip pages. It may be -1, with which they
 * are as right, and slower. Nothing here changes errno, or can be cancelled.
 */
int bctr_pagemap_open(size_t slots);
void bctr_pagemap_close(int pagemap);

struct scan {
	size_t at, stop; /* what is left of the current stretch of slots */
	bctr_id id; /* of the latest count */
	size_t pages; /* that the kernel has reported as written so far */

	const uint64_t *base;
	int pagemap;
	size_t unasked, end; /* the slots that no region has covered yet */
	size_t next_region, n_regions;
	struct {
		uint64_t start, end, categories;
	} regions[SCAN_REGIONS]; /* as the kernel's struct page_region */
};

/* Over slots [first, end). Their owner may be counting. */
void bctr_scan_start(struct scan *scan, int pagemap, const uint64_t *base,
		     size_t first, size_t end);

/* Moves [at, stop) to the next slots that may hold a count, if any may. */
bool bctr_scan_stretch(struct scan *scan);

/* Returns the next count, and sets its id. Returns 0 at the end. */
uint64_t bctr_scan_count(struct scan *scan);

#endif
