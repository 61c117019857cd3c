/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_COUNTERS_H
#define LIB_CORE_COUNTERS_H

#include "lib/base/util.h"
#include "lib/store/scopes.h"

#include <benchctr/snapshot.h>

/* Counters with consecutive ids and one name, which differ by label. */
struct family {
	enum bctr_cell kind;
	bctr_id first;
	uint32_t n; /* the last cell is first + n */
	struct callback *_Atomic labellers; /* see lib/family/labeller.c */
	_Atomic uint64_t table_hash; /* of its table of labels; 0 if none yet */
	struct axes *_Atomic axes; /* if it has two dimensions */
	struct axes *_Atomic summed; /* if it has the sums of their columns */

	/*
	 * Only in a range for scopes. Its kind and n are then its borrower's.
	 */
	struct store_loan *loan;
	bctr_id older_range; /* of the same sum */
};

/* All that is known of a counter apart from its slots. It never moves. */
struct counter {
	const char *group;
	const char *name;
	_Atomic uint64_t static_count;

	/* Only in a cell: */
	struct family *family;
	const char *_Atomic label; /* set once, often not before it counts */
	atomic_bool has_counted; /* as far as snapshots have seen */

	_Atomic bctr_id newest_range; /* of those that count for this one */
};

extern atomic_bool bctr_has_ranges;

/* The highest id plus one. Scans of a block stop there. */
size_t bctr_slots_in_use(void);

/* `id` is above 0 and below bctr_slots_in_use(). */
struct counter *bctr_counter(bctr_id id);

/* NULL unless the id is in a range for scopes. */
static inline struct store_loan *loan_of(bctr_id id)
{
	const struct family *family = bctr_counter(id)->family;

	return family ? family->loan : NULL;
}

/* NULL until it has one. Before its text is read: pairs with add_label(). */
static inline const char *bctr_label_of(bctr_id id)
{
	return load_acquire(&bctr_counter(id)->label);
}

/* Readies the memory for these counters. False if there is none. */
bool bctr_counters_reserve(bctr_id first, bctr_id last);

/*
 * Publishes a counter, or a family up to `last`. Doing so again does no harm.
 */
void bctr_counters_add(bctr_id last, const char *group, const char *name,
		       struct family *family);

#endif
