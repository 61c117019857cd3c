/* SPDX-License-Identifier: MIT */
/*
 * Gives a cell one name in all processes and runs.
 *
 * Where a callback gives several cells one label, the first to count gets it
 * plain, and the others get it with their key, as in "++ #95". So such a cell
 * is known by its label and its key together, with two exceptions:
 *
 *  - Once a key has been seen with two labels, the family has been renumbered,
 *    and its labels alone count. So they always do for a table's cells.
 *  - Addresses differ from run to run, so those cells go by their order: "Node"
 *    is the lowest, and "Node #2" the next.
 */
#ifndef TOOLS_COMMON_CELL_NAMES_H
#define TOOLS_COMMON_CELL_NAMES_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"

/* Start with zeros. */
struct cell_names {
	struct by_name labels, keys, renumbered;
};

/* Call it on each snapshot before the next. It reports if memory runs out. */
enum status cell_names_learn(struct cell_names *names,
			     const struct bctr_snapshot *snapshot);

/* For each metric of that snapshot. A new label is good until the next call. */
void cell_names_apply(struct cell_names *names,
		      const struct bctr_snapshot *snapshot,
		      struct metric *metric);

void cell_names_clear(struct cell_names *names);

#endif
