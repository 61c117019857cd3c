/* SPDX-License-Identifier: MIT */
/* What the files of this folder share, and what profiles use. */
#ifndef LIB_SCOPE_SCOPE_H
#define LIB_SCOPE_SCOPE_H

#include "lib/scope/heap.h"

#include <benchctr/scope.h>

#define MAX_SHAPE_SIZE ((4 << 20) - sizeof(struct store_bytes))

/*
 * As bctr_scope_family_register(), with a description that is kept beside it.
 * bctr_shape_rows() then makes the family's rows.
 */
int bctr_scope_add_shape(struct bctr_scope *scope, const char *name,
			 uint32_t n_cells, const void *shape, size_t size,
			 struct bctr_family *cells);

/* Overwrites a part of that description, as when code has got its address. */
int bctr_scope_patch_shape(struct bctr_scope *scope, bctr_id first,
			   size_t offset, const void *bytes, size_t size);

#define RECENT_SUMS 127

/* Never freed. */
struct scope_group {
	struct scope_group *next;
	chunk_ref name;
	size_t n_kept;
	chunk_ref kept[BCTR_KEPT_SCOPES]; /* a heap, with the coldest first */
	bctr_id recent_sums[RECENT_SUMS]; /* by the address of the name */
	char text[];
};

void bctr_scopes_lock(void);

/* What that does once it has the lock. */
void bctr_scopes_begin_change(void);

static inline void unlock_scopes(void)
{
	pthread_mutex_unlock(&bctr_scope_lock);
}

/* All that follows expects the lock. The first explains why it gives NULL. */
struct store_scope *bctr_live_scope(const struct bctr_scope *handle);

#define for_each_loan(loan, scope)                                          \
	for (struct store_loan * (loan) = chunk_at((scope)->loans); (loan); \
	     (loan) = chunk_at((loan)->next))

/* Sets `last` in each cell of the loan, and of those after it if `all`. */
void bctr_loans_measure(struct store_loan *loans, bool all);

/*
 * A loan with zeroed cells, at the end of the scope's; or the one that it has.
 */
int bctr_loan_take(struct store_scope *scope, bctr_id sum, enum bctr_cell kind,
		   uint32_t n_cells, struct store_loan **loan);

/* Expects them to have been measured. */
void bctr_loans_return(struct store_scope *scope);
void bctr_loan_restart(struct store_loan *loan);
void bctr_loan_free_texts(struct store_loan *loan);
void bctr_loans_relist(void);

/* Keeps the rows of a scope that is leaving, if it is hot, or else ends it. */
void bctr_scope_retire(chunk_ref ref);
void bctr_scope_drop_rows(chunk_ref ref);

#endif
