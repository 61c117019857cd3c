// SPDX-License-Identifier: MIT
/* What all blocks have in common: their header, their size, and the keys. */
#include "lib/core/block.h"
#include "arch/header.h"
#include "lib/core/counters.h"
#include "lib/core/fallback.h"
#include "lib/core/keep.h"
#include "lib/core/thread.h"

#include <benchctr/init.h>
#include <sys/auxv.h>

#define LIES_AT(field, offset)                                         \
	_Static_assert(offsetof(struct block_header, field) ==         \
			       sizeof(struct block_header) + (offset), \
		       "emitted code finds it there")

LIES_AT(own_base, OWN_BASE_OFFSET);
LIES_AT(atomic_base, ATOMIC_BASE_OFFSET);
LIES_AT(keys, KEYS_OFFSET);
LIES_AT(trampoline, TRAMPOLINE_OFFSET);

/* The fallback block's slots lie furthest from the start of their room. */
#define SLOTS_START (sizeof(struct block_header) + BCTR_FALLBACK_BIT_)

_Static_assert(SLOTS_START + BCTR_SLOT_OFFSET(BCTR_MAX_CAPACITY) <= PART_SPAN,
	       "a part holds every id");

__attribute__((used)) unsigned long bctr_hwcap;
static struct room keys = { .grows = true };
static _Atomic uint64_t sink_ids;

uint64_t *bctr_shared_keys(void)
{
	return (uint64_t *)keys.start;
}

void bctr_keys_show(void)
{
	sigset_t saved;

	lock_masked(&bctr_room_lock, &saved);
	bctr_room_assign(&keys, ROOM_KEYS);
	unlock_masked(&bctr_room_lock, &saved);
}

/* Only readers outside need this copy, so it may fail. */
static uint64_t *shown_statics(void)
{
	static struct room statics = { .about.role = ROOM_STATICS };
	static atomic_bool is_open;
	sigset_t saved;

	if (!is_open) {
		lock_masked(&bctr_room_lock, &saved);
		is_open = bctr_room_open(&statics);
		unlock_masked(&bctr_room_lock, &saved);
	}
	return is_open ? (uint64_t *)statics.start : NULL;
}

void bctr_add_static(bctr_id id, uint64_t amount)
{
	uint64_t *shown = shown_statics();

	id = loan_of(id) ? loan_of(id)->sum : id;
	atomic_fetch_add(&bctr_counter(id)->static_count, amount);
	if (shown)
		__atomic_fetch_add(&shown[id], amount, __ATOMIC_RELAXED);
}

void bctr_block_begin(uint64_t *base, struct thread *owner)
{
	*header_of(base) = (struct block_header){
		.own_base = base,
		.atomic_base = base,
		.keys = bctr_shared_keys(),
		.owner = owner,
		.trampoline = bctr_trampoline,
	};
}

bool bctr_blocks_reach(size_t n)
{
	if (!bctr_rooms_grow(PART_SLOTS, SLOTS_START + BCTR_SLOT_OFFSET(n)))
		return false;
	bctr_fallback_link();
	return true;
}

bool bctr_sink_reach(size_t n)
{
	if (!bctr_blocks_reach(1) ||
	    !bctr_rooms_grow(PART_SINK,
			     BCTR_FALLBACK_BIT_ + BCTR_SLOT_OFFSET(n)))
		return false;
	raise_to(&sink_ids, n);
	return true;
}

bool bctr_is_in_sink(bctr_id id)
{
	return id >= FIRST_SINK_ID &&
	       id - FIRST_SINK_ID < load_relaxed(&sink_ids);
}

void bctr_blocks_load(void)
{
	bctr_hwcap = getauxval(AT_HWCAP);
	bctr_room_enlist(&keys);
	bctr_fallback_load();
}

void bctr_blocks_after_fork(void)
{
	bctr_rooms_after_fork();
	bctr_fallback_after_fork();
	for_each_thread(thread)
		if (thread->folded_in == NOT_FOLDED)
			bctr_block_begin(thread->base, thread);
}
