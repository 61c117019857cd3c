// SPDX-License-Identifier: MIT
/*
 * A fold costs what its threads counted, however many counters there are. The
 * two pools are equal between folds, so neither is copied: a dead thread is
 * added to the one that is about to be published, and later to the other.
 */
#include "lib/core/pool.h"
#include "lib/core/counters.h"
#include "lib/core/root.h"
#include "lib/core/scan.h"

/* Pages that earlier owners wrote stay in a block, and each scan reads them. */
#define MAX_IDLE_PAGES 16

/* Even generations have the first, and odd ones the second. */
static struct room pools[2];

static bool open_pools(void)
{
	bool are_open = true;

	pthread_mutex_lock(&bctr_room_lock);
	for (size_t i = 0; i < ARRAY_SIZE(pools); i++) {
		pools[i].about.role = ROOM_POOL;
		pools[i].about.serial = i;
		are_open &= pools[i].grows || bctr_room_open(&pools[i]);
	}
	pthread_mutex_unlock(&bctr_room_lock);
	return are_open;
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

	if (!old->generation && !open_pools())
		return false;
	next->generation = old->generation + 1;
	next->pool = (uint64_t *)pools[next->generation % 2].start;
	next->pool_slots = slots;
	pagemap = bctr_pagemap_open(slots);
	for (; dead; dead = dead->link)
		add_thread(next->pool, dead, pagemap, slots);
	bctr_pagemap_close(pagemap);
	return true;
}

void bctr_pool_show(const struct view *next, struct thread *dead)
{
	pthread_mutex_lock(&bctr_room_lock);
	for (; dead; dead = dead->link) {
		dead->room.about.folded_in = next->generation;
		bctr_room_show(&dead->room);
	}
	/*
	 * After the pool and the marks, and before any block is cleared. Pairs
	 * with readers outside.
	 */
	__atomic_store_n(&bctr_root->generation, next->generation,
			 __ATOMIC_RELEASE);
	atomic_thread_fence(memory_order_release);
	pthread_mutex_unlock(&bctr_room_lock);
}

void bctr_pool_settle(const struct view *old, struct thread *dead)
{
	uint64_t *pool = (uint64_t *)pools[old->generation % 2].start;
	int pagemap = -1;

	for (; dead; dead = dead->link) {
		struct scan scan;

		if (pagemap < 0)
			pagemap = bctr_pagemap_open(dead->counts_to -
						    dead->counts_from);
		bctr_scan_start(&scan, pagemap, dead->base, dead->counts_from,
				dead->counts_to);
		for (uint64_t count; (count = bctr_scan_count(&scan));) {
			if (!dead->excluded)
				pool[scan.id] += count;
			clear_slot(dead->base, scan.id);
		}
	}
	bctr_pagemap_close(pagemap);
}
