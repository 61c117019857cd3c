/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_CHANGE_H
#define LIB_CORE_CHANGE_H

#include "lib/core/counters.h"

/* One step of the registry: new counters, or a cell's label. Never freed. */
struct change {
	struct id_table *index; /* after it, as is the next */
	uint32_t slots;
	bctr_id id; /* the last new counter, or the cell */
	struct store_name *name; /* a group and a name, or a label */
	struct family *family;
	atomic_bool is_done;
};

/* The latest one, with all its effects in place. */
struct change *bctr_change_latest(void);

/* Makes the change, unless `before` has had another successor meanwhile. */
bool bctr_change_commit(struct change *before, struct change *change);

#endif
