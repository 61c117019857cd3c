/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_REGISTRY_H
#define LIB_CORE_REGISTRY_H

#include "lib/core/counters.h"

/* As bctr_register(), for n + 1 cells. NULL if the group is switched off. */
int bctr_register_cells(const char *group, const char *name,
			enum bctr_cell kind, uint32_t n,
			struct family **family);

/* Guards the records of scopes. bctr_fold_lock nests inside it. */
extern pthread_mutex_t bctr_scope_lock;

/*
 * Expects that. Gives the loan its `capacity` ids, which count for its `sum`.
 */
int bctr_register_range(struct store_loan *loan);

/* Whether a cell of this cell's family has the label. */
bool bctr_label_is_taken(bctr_id id, const char *label);

/*
 * Does nothing to a cell that has one. -EEXIST, unexplained, if it is taken.
 * `source` is kept as the label's second text.
 */
int bctr_set_label(bctr_id id, const char *label, const char *source);

#endif
