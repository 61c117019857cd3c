/* SPDX-License-Identifier: MIT */
/* The name of a row in a ranking. It is built from the left, and bounded. */
#ifndef LIB_SNAPSHOT_RANK_NAME_H
#define LIB_SNAPSHOT_RANK_NAME_H

#include "lib/snapshot/snapshot.h"

#include <benchctr/counter.h>

struct rank_name {
	char text[BCTR_MAX_NAME + 1];
	size_t length; /* set it back to build another from the same start */
};

/* Each adds a part: "f > trace 17", ", exits[3]", ", a.lua:12", " (ns)". */
void bctr_name_scope(struct rank_name *name, const struct bctr_snapshot *share);
void bctr_name_cell(struct rank_name *name, const struct bctr_counter *row,
		    bool is_stable);
void bctr_name_place(struct rank_name *name, const char *file, uint32_t line);
void bctr_name_unit(struct rank_name *name, const char *unit);

#endif
