/* SPDX-License-Identifier: MIT */
/*
 * Counters. Each thread owns a block of 64-bit slots, one per counter, and a
 * total is the sum of one slot over all threads, modulo 2^64.
 */
#ifndef BENCHCTR_COUNTER_H
#define BENCHCTR_COUNTER_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Names are UTF-8, not empty, and hold no control characters. In bytes: */
#define BCTR_MAX_GROUP 255
#define BCTR_MAX_NAME 4095
#define BCTR_MAX_UNIT 31

/*
 * The same pair always gives the same id, and ids rise from 1 in order of
 * registration. *id is 0 after an error, and for a group that is switched off.
 * Fails with -EINVAL, -ENAMETOOLONG, -ENOSPC (registry full) or -ENOMEM.
 */
BCTR_API int bctr_register(const char *group, const char *name, bctr_id *id);

/*
 * Says what a counter, gauge, family or distribution measures, before or after
 * it is registered. A text that is NULL stays as it was. Outputs
 * scale the units "ns", "us", "ms", "seconds" and "bytes".
 */
BCTR_API int bctr_describe(const char *group, const char *name,
			   const char *unit, const char *description);

/* A hash of all names in id order: equal fingerprints mean equal ids. */
BCTR_API uint64_t bctr_fingerprint(void);

/* `id` must come from bctr_register(). These attach the calling thread. */
BCTR_API void bctr_add(bctr_id id, uint64_t n);
BCTR_API void bctr_inc(bctr_id id);

/*
 * For hot loops: fetch the thread's base once, then pay one add per count.
 * bctr_base() attaches, and never returns NULL. A base belongs to its thread,
 * so a fiber fetches it again after each yield.
 */
BCTR_API uint64_t *bctr_base(void);
BCTR_API void bctr_add_at(uint64_t *base, bctr_id id, uint64_t n);

/* Bytes from a base to a counter's slot, for hosts with their own IR. */
#define BCTR_SLOT_OFFSET(id) (sizeof(uint64_t) * (id))

/*
 * The total over live and exited threads. It never dips while increments are
 * not negative, and is exact once the writers are joined.
 */
BCTR_API uint64_t bctr_read(bctr_id id);

/*
 * Sets totals[id] for every id below n, in one pass. Returns the highest
 * registered id plus one, which is the n that would cover them all.
 */
BCTR_API size_t bctr_read_all(uint64_t *totals, size_t n);

/*
 * Gives the calling thread its own block now, as its first count would.
 * Idempotent; thread exit detaches. After an error the thread still counts.
 */
BCTR_API int bctr_thread_attach(void);

/* Leave this thread's counts out of all totals and dumps. */
#define BCTR_THREAD_EXCLUDED 0x1u

struct bctr_thread_options {
	size_t size;
	uint32_t flags; /* BCTR_THREAD_* */
	uint32_t reserved;
};

/* -EBUSY if the thread is already attached with other options. */
BCTR_API int bctr_thread_attach_with(const struct bctr_thread_options *options);

/*
 * A block that the host owns, for a VM that moves between threads. One thread
 * at a time counts at its base, with bctr_add_at() or a stub, and it is summed
 * like any other. Polls need the thread's own base. `name` is for the view by
 * thread. After -ENOMEM the base still works, but its counts are inexact.
 */
BCTR_API int bctr_block_new(const char *name, uint64_t **base);

/* Its counts stay in the totals. NULL does nothing. */
BCTR_API int bctr_block_free(uint64_t *base);

/*
 * Adds n to a counter that is registered on first use. Names that are string
 * literals are looked up once, and any others on every pass. Under
 * -DBCTR_DISABLE it makes no code, and evaluates no argument.
 */
#ifndef BCTR_DISABLE
#define BCTR_COUNT(group, name, n)                                            \
	do {                                                                  \
		static bctr_id bctr_cache_ = BCTR_UNRESOLVED_;                \
		bctr_id bctr_id_ =                                            \
			__atomic_load_n(&bctr_cache_, __ATOMIC_RELAXED);      \
		if (__builtin_expect(bctr_id_ == BCTR_UNRESOLVED_, 0))        \
			bctr_id_ =                                            \
				bctr_resolve_(group, name,                    \
					      BCTR_IS_LITERAL_(group) &       \
						      BCTR_IS_LITERAL_(name), \
					      &bctr_cache_);                  \
		bctr_add(bctr_id_, n);                                        \
	} while (0)
#endif

#ifdef __cplusplus
}
#endif

#include <benchctr/inline.h>

#endif
