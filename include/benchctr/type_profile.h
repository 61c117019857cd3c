/* SPDX-License-Identifier: MIT */
/*
 * Type profiles: which keys a site sees, such as classes or call targets.
 *
 * The first keys to come each claim a row for good, and the rest share the
 * overflow cell. Threads share the keys and keep their own counts, so nothing
 * is lost or put in the wrong row. The key 0 has a cell besides the rows.
 */
#ifndef BENCHCTR_TYPE_PROFILE_H
#define BENCHCTR_TYPE_PROFILE_H

#include <benchctr/family.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BCTR_DEFAULT_TYPE_ROWS 8
#define BCTR_MAX_TYPE_ROWS 256

/* A plain value, like a family. A zeroed one counts into the sink. */
struct bctr_type_profile {
	struct bctr_family cells; /* the key 0, then the rows */
	uint64_t *keys_; /* of each cell; a row's is 0 until it is claimed */
};

struct bctr_type_profile_options {
	size_t size;
	bctr_label_fn label; /* without it, keys are shown in hex */
	void *label_arg; /* see bctr_label_release() */
	uint32_t rows; /* 0 for the default */
	uint32_t reserved;
};

/* Takes rows + 2 slots. Otherwise as bctr_family_register(). */
BCTR_API int
bctr_type_profile_register(const char *group, const char *name,
			   const struct bctr_type_profile_options *options,
			   struct bctr_type_profile *profile);

/* The cell of a key, and adding n to it. Both claim a row if they can. */
BCTR_API bctr_id bctr_type_profile_id(const struct bctr_type_profile *profile,
				      uint64_t key);
BCTR_API void bctr_type_profile_add(const struct bctr_type_profile *profile,
				    uint64_t key, uint64_t n);

/* The same as a stub, for the key in `reg`. See bctr_emit_family_add(). */
BCTR_API int bctr_emit_type_profile_add(void *buf, size_t cap,
					const struct bctr_site *site,
					const struct bctr_type_profile *profile,
					unsigned int reg,
					const struct bctr_incr *amount,
					struct bctr_stub_info *info);

/* Passed in arrays, so its size will never change. */
struct bctr_type_row {
	uint64_t key;
	uint64_t count;
	uint32_t probability; /* in units of 2^-31 */
	uint32_t reserved;
};

/*
 * Writes up to `max` keys that have counted, the likeliest first, and returns
 * how many. `rest`, which may be NULL, gets all else: what was not recorded,
 * and the keys past `max`. With it, the probabilities sum to exactly 2^31.
 */
BCTR_API int bctr_type_profile_read(const struct bctr_type_profile *profile,
				    struct bctr_type_row *rows, size_t max,
				    struct bctr_type_row *rest);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/type_profile.h>
#else
/*
 * A key changes once, from 0, and everyone tries the rows in order. So whoever
 * passes a row has seen its last value, and no key gets two rows.
 */
BCTR_INLINE_ bctr_id
bctr_type_profile_id(const struct bctr_type_profile *profile, uint64_t key)
{
	uint32_t row;

	if (!key)
		return profile->cells.first;
	for (row = 1; row < profile->cells.n; row++) {
		uint64_t *cell = &profile->keys_[row];
		uint64_t seen = __atomic_load_n(cell, __ATOMIC_RELAXED);

		/*
		 * Publishes what the key points at, for label callbacks. Pairs
		 * with the library's claimed_key().
		 */
		if (seen == key ||
		    (!seen && (__atomic_compare_exchange_n(cell, &seen, key, 0,
							   __ATOMIC_RELEASE,
							   __ATOMIC_RELAXED) ||
			       seen == key)))
			return profile->cells.first + row;
	}
	return profile->cells.first + profile->cells.n;
}

BCTR_INLINE_ void bctr_type_profile_add(const struct bctr_type_profile *profile,
					uint64_t key, uint64_t n)
{
	bctr_add(bctr_type_profile_id(profile, key), n);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
