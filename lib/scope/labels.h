/* SPDX-License-Identifier: MIT */
/*
 * The labels of a scope's cells. Unlike the registry's, they go with the scope.
 */
#ifndef LIB_SCOPE_LABELS_H
#define LIB_SCOPE_LABELS_H

#include "lib/scope/scope.h"

/*
 * Expects the lock. It does nothing with no text, or if the cell has a label.
 */
int bctr_loan_label(struct store_loan *loan, uint32_t index, const char *text);

int bctr_loan_add_labeller(bctr_id first,
			   const struct bctr_family_options *options);

#endif
