// SPDX-License-Identifier: MIT
/* The memory of blocks, the fallback block included. */
#include "lib/core/block.h"
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/core/counters.h"
#include "lib/core/process.h"
#include "lib/core/scan.h"

#include <benchctr/init.h>
#include <sys/resource.h>

/* Under RLIMIT_AS, the rest is left for the host. */
#define ADDRESS_SPACE_SHARE 8

/* Full size, so that a stub on a thread that never attached cannot crash. */
static struct {
	char misalignment[BCTR_FALLBACK_BIT_];
	struct block_header header;
	uint64_t slots[BCTR_MAX_CAPACITY];
} fallback __attribute__((aligned(64)));

/* Used: inline code names it only inside asm, which LTO cannot see. */
__attribute__((used))
THREAD_LOCAL uint64_t *volatile bctr_tls_base_ = fallback.slots;

static uint64_t shared_keys[BCTR_MAX_CAPACITY];
static _Atomic size_t blocks_mapped;
static atomic_bool fallback_seen;

static size_t block_size(void)
{
	return sizeof(struct block_header) +
	       bctr_process.capacity * sizeof(uint64_t);
}

uint64_t *bctr_block_map(struct thread *owner)
{
	size_t blocks = atomic_fetch_add(&blocks_mapped, 1) + 1;
	struct block_header *header = NULL;
	struct rlimit limit;

	if (getrlimit(RLIMIT_AS, &limit) == 0 &&
	    blocks * block_size() > limit.rlim_cur / ADDRESS_SPACE_SHARE) {
		bctr_explain(
			"%zu thread blocks of %zu bytes would take over an eighth of RLIMIT_AS; lower BENCHCTR_CAPACITY",
			blocks, block_size());
	} else {
		header = bctr_map(block_size());
		if (!header)
			bctr_explain(
				"cannot map a thread block of %zu bytes; lower BENCHCTR_CAPACITY",
				block_size());
	}
	if (!header) {
		atomic_fetch_sub(&blocks_mapped, 1);
		return NULL;
	}
	header->owner = owner;
	header->keys = shared_keys;
	return (uint64_t *)(header + 1);
}

void bctr_block_unmap(uint64_t *base)
{
	bctr_unmap(header_of(base), block_size());
	atomic_fetch_sub(&blocks_mapped, 1);
}

uint64_t *bctr_shared_keys(void)
{
	/* An initialiser would put the whole fallback block into the file. */
	__atomic_store_n(&fallback.header.keys, shared_keys, __ATOMIC_RELAXED);
	return shared_keys;
}

void bctr_block_clear(uint64_t *base)
{
	size_t slots = bctr_slots_in_use();
	int pagemap = bctr_pagemap_open(slots);
	struct scan scan;

	/* memset would back the pages that the thread never touched. */
	bctr_scan_start(&scan, pagemap, base, 0, slots);
	while (bctr_scan_count(&scan))
		base[scan.id] = 0;
	bctr_pagemap_close(pagemap);
}

/*
 * Threads race on this block, so a late store can set a slot back. The highest
 * value that any reader has seen is nearer the truth, and cannot dip.
 */
uint64_t bctr_fallback_read(bctr_id id)
{
	uint64_t now = read_slot(fallback.slots, id);

	if (now && !atomic_load(&fallback_seen))
		atomic_store(&fallback_seen, true);
	return raise_to(&bctr_counter(id)->fallback_peak, now);
}

bool bctr_fallback_used(size_t n)
{
	struct scan scan;
	int pagemap;
	bool used;

	if (atomic_load(&fallback_seen))
		return true;
	pagemap = bctr_pagemap_open(n);
	bctr_scan_start(&scan, pagemap, fallback.slots, 1, n);
	used = bctr_scan_count(&scan);
	bctr_pagemap_close(pagemap);
	return used;
}

void bctr_blocks_after_fork(size_t kept)
{
	size_t slots = bctr_slots_in_use();

	store_relaxed(&blocks_mapped, kept);
	bctr_block_clear(fallback.slots);
	if (atomic_exchange(&fallback_seen, false))
		for (bctr_id id = 1; id < slots; id++)
			store_relaxed(&bctr_counter(id)->fallback_peak, 0);
}
