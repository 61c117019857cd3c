// SPDX-License-Identifier: MIT
/*
 * A fold costs what its threads counted, however many counters there are. The
 * two pools are equal between folds, so neither is copied: a dead thread is
 * added to the one that is about to be published, and later to the other.
 */
#include "lib/core/pool.h"
#include "lib/base/pages.h"
#include "lib/core/counters.h"
#include "lib/core/scan.h"

#define POOL_STEP 8192

/* Pages that earlier owners wrote stay in a block, and each scan reads them. */
#define MAX_IDLE_PAGES 16

void bctr_pool_drop(struct view *view)
{
	size_t slots = view->pool_slots;

	view->pool_slots = 0;
	bctr_unmap(view->pool, slots * sizeof(uint64_t));
	view->pool = NULL;
}

static bool grow(struct view *next, const struct view *old, size_t slots)
{
	size_t room = round_up(slots, POOL_STEP);
	struct scan scan;

	bctr_pool_drop(next);
	next->pool = bctr_map(room * sizeof(uint64_t));
	if (!next->pool)
		return false;
	next->pool_slots = room;
	bctr_scan_start(&scan, -1, old->pool, 0, old->pool_slots);
	for (uint64_t count; (count = bctr_scan_count(&scan));)
		next->pool[scan.id] = count;
	return true;
}

static void add_thread(uint64_t *pool, struct thread *thread, int pagemap,
		       size_t slots)
{
	struct scan scan;
	size_t found = 0;

	thread->counts_from = thread->counts_to = 0;
	bctr_scan_start(&scan, pagemap, thread->base, 0, slots);
	for (uint64_t count; (count = bctr_scan_count(&scan));) {
		if (!found++)
			thread->counts_from = scan.id;
		thread->counts_to = scan.id + 1;
		if (!thread->excluded)
			pool[scan.id] += count;
	}
	thread->block_is_worn = scan.pages > found + MAX_IDLE_PAGES;
}

bool bctr_pool_fold(struct view *next, const struct view *old,
		    struct thread *dead)
{
	size_t slots = bctr_slots_in_use();
	int pagemap;

	if (next->pool_slots < slots && !grow(next, old, slots))
		return false;
	pagemap = bctr_pagemap_open(slots);
	for (; dead; dead = dead->link)
		add_thread(next->pool, dead, pagemap, slots);
	bctr_pagemap_close(pagemap);
	return true;
}

void bctr_pool_settle(struct view *old, const struct view *next,
		      struct thread *dead)
{
	int pagemap = -1;

	/* The next fold makes it anew. */
	if (old->pool_slots < next->pool_slots)
		bctr_pool_drop(old);
	for (; dead; dead = dead->link) {
		struct scan scan;

		if (pagemap < 0)
			pagemap = bctr_pagemap_open(dead->counts_to -
						    dead->counts_from);
		bctr_scan_start(&scan, pagemap, dead->base, dead->counts_from,
				dead->counts_to);
		for (uint64_t count; (count = bctr_scan_count(&scan));) {
			if (old->pool && !dead->excluded)
				old->pool[scan.id] += count;
			clear_slot(dead->base, scan.id);
		}
	}
	bctr_pagemap_close(pagemap);
}
