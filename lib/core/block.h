/* SPDX-License-Identifier: MIT */
/*
 * A block: a header, then a slot per counter. Its base is the address of slot
 * 0, so that small ids get the shortest displacements on every target.
 */
#ifndef LIB_CORE_BLOCK_H
#define LIB_CORE_BLOCK_H

#include "lib/core/room.h"

#include <benchctr/counter.h>

/* arch/header.h says what emitted code does with these. */
struct block_header {
	uint64_t unused[2];
	uint64_t *own_base;
	uint64_t *atomic_base;
	uint64_t *keys;
	struct thread *owner; /* NULL in the fallback block */
	const void *trampoline;
	_Atomic uint64_t poll_word;
};

/* The first of the ids that may be counted in, and that no sum reaches. */
#define FIRST_SINK_ID \
	((PART_SPAN - sizeof(struct block_header)) / sizeof(uint64_t))

static inline struct block_header *header_of(uint64_t *base)
{
	return (struct block_header *)base - 1;
}

static inline uint64_t *base_of(const struct room *room)
{
	return (uint64_t *)(room->start + sizeof(struct block_header));
}

/* A room that has a word for each id, where a block has its slots. */
#define WORDS_ROOM(its_role)                                 \
	{                                                    \
		.grows = true, .about = {                    \
			.role = (its_role),                  \
			.start = sizeof(struct block_header) \
		}                                            \
	}

/* Fills in the header of a block that has been opened or wiped. */
void bctr_block_begin(uint64_t *base, struct thread *owner);

/*
 * Gives all blocks n slots, or n ids from FIRST_SINK_ID on. False if no memory.
 */
bool bctr_blocks_reach(size_t n);
bool bctr_sink_reach(size_t n);

bool bctr_is_in_sink(bctr_id id);

/* A word per id that all threads share: the keys of type profiles. */
uint64_t *bctr_shared_keys(void);

/* Before the first key is claimed. Readers outside then see them. */
void bctr_keys_show(void);

/* Adds to a counter's static count. */
void bctr_add_static(bctr_id id, uint64_t amount);

/* Once, at load or at an earlier first use. It cannot fail. */
void bctr_blocks_load(void);

/* In a child. All slots are then 0, and only live blocks have headers. */
void bctr_blocks_after_fork(void);

/*
 * Adds slots [0, n) of each block to `totals`, while their owners may be
 * counting. It is fastest with SUM_WIDTH blocks a call.
 */
#define SUM_WIDTH 4
void bctr_blocks_sum(uint64_t *totals, size_t n, const uint64_t *const *bases,
		     size_t n_bases);

/* The first id from `id` on whose slot is not 0, or else `end`. */
size_t bctr_skip_zeros(const uint64_t *base, size_t id, size_t end);

/* Atomic, as all that orders it after a last count is the thread's end. */
static inline void clear_slot(uint64_t *base, bctr_id id)
{
	__atomic_store_n(&base[id], 0, __ATOMIC_RELAXED);
}

/* Relaxed: two reads of one slot never go back, and that is all a sum needs. */
static inline uint64_t read_slot(const uint64_t *base, bctr_id id)
{
	return __atomic_load_n(&base[id], __ATOMIC_RELAXED);
}

#endif
