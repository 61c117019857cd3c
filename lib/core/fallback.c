// SPDX-License-Identifier: MIT
/*
 * Two blocks that belong to no thread.
 *
 * Every thread's base starts as that of the fallback block, which makes its
 * first count attach it. If that fails, or a stub may not call, the count goes
 * to the atomic block with an atomic add, and is exact.
 *
 * Only code that was handed a base, and adds without a test, counts in the
 * fallback block itself. Such adds race, so what is there is marked inexact.
 */
#include "lib/core/fallback.h"
#include "arch/header.h"
#include "lib/base/util.h"
#include "lib/core/scan.h"

#include <sys/mman.h>
#include <unistd.h>

/* Static, as a thread's first base is fixed when the library is linked. */
static union {
	struct {
		char misalignment[BCTR_FALLBACK_BIT_];
		struct block_header header;
		uint64_t slots[FIRST_SINK_ID];
	};
	char bytes[ROOM_SPAN];
} fallback __attribute__((aligned(LARGEST_PAGE)));

/* Used: inline code names it only inside asm, which LTO cannot see. */
__attribute__((used))
THREAD_LOCAL uint64_t *volatile bctr_tls_base_ = fallback.slots;

static struct room fallback_room = {
	.start = fallback.bytes,
	.is_reserved = true,
	.grows = true,
	.about = { .role = ROOM_FALLBACK,
		   .start = BCTR_FALLBACK_BIT_ + sizeof(struct block_header) }
};
static struct room atomic_room = WORDS_ROOM(ROOM_ATOMIC);

/* An initialiser would put the whole block into the library's file. */
static void begin_fallback(void)
{
	fallback.header.trampoline = bctr_trampoline;
	fallback.header.atomic_base = fallback.slots;
}

void bctr_fallback_load(void)
{
	size_t page = getpagesize();

	/*
	 * Read-only until it is needed, so that mlockall() gives it no memory.
	 * It must be readable: conservative collectors scan every library's
	 * data.
	 */
	(void)mmap(fallback.bytes + page, ROOM_SPAN - page, PROT_READ,
		   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
		   0);
	fallback_room.mapped[PART_SLOTS] = page;
	begin_fallback();
	bctr_room_enlist(&fallback_room);
	bctr_room_enlist(&atomic_room);
}

/* Any number of threads may do this at once, as they store the same values. */
void bctr_fallback_link(void)
{
	uint64_t *base = base_of(&atomic_room), *keys = bctr_shared_keys();

	if (__atomic_load_n(&fallback.header.atomic_base, __ATOMIC_RELAXED) ==
	    base)
		return;
	__atomic_store_n(&header_of(base)->keys, keys, __ATOMIC_RELAXED);
	__atomic_store_n(&fallback.header.keys, keys, __ATOMIC_RELAXED);
	/* Publishes the keys. Pairs with emitted loads, which depend on it. */
	__atomic_store_n(&fallback.header.atomic_base, base, __ATOMIC_RELEASE);
}

void bctr_fallback_after_fork(void)
{
	begin_fallback();
	if (atomic_room.mapped[PART_SLOTS] && bctr_shared_keys())
		bctr_fallback_link();
}

uint64_t *bctr_fallback_base(void)
{
	return fallback.slots;
}

uint64_t bctr_fallback_read(bctr_id id)
{
	return read_slot(base_of(&atomic_room), id) +
	       read_slot(fallback.slots, id);
}

bool bctr_fallback_is_inexact(bctr_id id)
{
	return read_slot(fallback.slots, id);
}

static bool has_counts(const uint64_t *base, size_t n, int pagemap)
{
	struct scan scan;

	bctr_scan_start(&scan, pagemap, base, 1, n);
	return bctr_scan_count(&scan);
}

bool bctr_fallback_used(size_t n)
{
	int pagemap = bctr_pagemap_open(n);
	bool used = n > 1 && (has_counts(base_of(&atomic_room), n, pagemap) ||
			      has_counts(fallback.slots, n, pagemap));

	bctr_pagemap_close(pagemap);
	return used;
}
