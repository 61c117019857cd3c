/* SPDX-License-Identifier: MIT */
/* Moving a process into a store, and a child off its parent's part of that. */
#ifndef LIB_CORE_KEEP_H
#define LIB_CORE_KEEP_H

#include "lib/core/root.h"

/*
 * Does nothing if it is kept already. Calls no malloc; fails with a bare errno.
 */
int bctr_keep_process(void);

/* Whether all that it counts is in the store. */
bool bctr_is_kept_whole(void);

/* fork.c. In the child, all counts are then 0. */
void bctr_rooms_before_fork(void);
void bctr_rooms_after_fork(void);

#endif
