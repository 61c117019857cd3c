/* SPDX-License-Identifier: MIT */
/*
 * A block: a header, then a slot per counter. Its base is the address of slot
 * 0, so that small ids get the shortest displacements on every target.
 */
#ifndef LIB_CORE_BLOCK_H
#define LIB_CORE_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <benchctr/counter.h>

struct block_header {
	uint64_t reserved[4];
	uint64_t *keys; /* bctr_shared_keys(), so that stubs hold no address */
	struct thread *owner; /* NULL in the fallback block */
	const void *trampoline; /* that a poll's slow path calls */
	_Atomic uint64_t poll_word;
};

static inline struct block_header *header_of(uint64_t *base)
{
	return (struct block_header *)base - 1;
}

static inline bool is_fallback(const uint64_t *base)
{
	return (uintptr_t)base & BCTR_FALLBACK_BIT_;
}

/* Returns the base, or NULL with the error explained. */
uint64_t *bctr_block_map(struct thread *owner);
void bctr_block_unmap(uint64_t *base);

/* A word per id that all threads share: the keys of type profiles. */
uint64_t *bctr_shared_keys(void);

/* No one else may be using the block. */
void bctr_block_clear(uint64_t *base);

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

/* What threads without a block have counted. It never dips. */
uint64_t bctr_fallback_read(bctr_id id);

/* Whether any of them has counted below `n`, which is rare. */
bool bctr_fallback_used(size_t n);

/* `kept` is how many blocks the child still has. */
void bctr_blocks_after_fork(size_t kept);

#endif
