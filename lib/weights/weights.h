/* SPDX-License-Identifier: MIT */
/*
 * *Weights* are a snapshot that is used as an earlier profile. Only the names
 * of its scopes matter, and the labels and totals of their profiles' rows.
 */
#ifndef LIB_WEIGHTS_WEIGHTS_H
#define LIB_WEIGHTS_WEIGHTS_H

#include "lib/profile/shape.h"
#include "lib/snapshot/snapshot.h"

#include <string.h>

static inline bool is_profile_row(const struct bctr_counter *row)
{
	if (!row->label)
		return !strcmp(row->name, ENTRIES_NAME);
	return !strcmp(row->name, BLOCKS_NAME) ||
	       !strcmp(row->name, EDGES_NAME);
}

/*
 * Sums the profiles of the scopes that bctr_graph_weigh() is to use. The rows
 * have the group "", and names that last as long as `weights`.
 */
int bctr_gather_rows(const struct bctr_snapshot *weights, const char *group,
		     const char *name, struct table *sums);

int bctr_weights_new(struct bctr_snapshot **weights);
int bctr_weights_add_scope(struct bctr_snapshot *weights, const char *group,
			   const char *name, struct bctr_snapshot **share);
int bctr_weights_add_row(struct bctr_counter *row, void *share);

#endif
