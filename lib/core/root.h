/* SPDX-License-Identifier: MIT */
/* What readers outside the process see of it, and its part in a store. */
#ifndef LIB_CORE_ROOT_H
#define LIB_CORE_ROOT_H

#include "lib/core/room.h"

/* Never NULL. It stays put from the first use on. */
extern struct store_root *bctr_root;

/* Whether this process has a root in the store. */
static inline bool is_kept(void)
{
	return bctr_root->offset;
}

/* All that follows expects bctr_room_lock. */

/* At the first use, and in a child, where `parent` was the root at the fork. */
void bctr_root_begin(const struct store_root *parent);
void bctr_root_finish(void);

/* Copies room->about into the root's table. */
void bctr_room_show(struct room *room);

enum keeping {
	KEEP_ZEROS, /* its other pages are not in use */
	KEEP_CONTENTS, /* no one else is writing to it */
	KEEP_COPY, /* it goes on with its own pages, so later writes are not
		      kept */
};

/* Puts the rest of a room into the store, if that has space. */
bool bctr_room_move(struct room *room, enum keeping keeping);

static inline bool bctr_room_keep(struct room *room, enum keeping keeping)
{
	return is_kept() && bctr_room_move(room, keeping);
}

/* The root's own way in. It is not found there until it is finished. */
bool bctr_root_move(enum keeping keeping);
void bctr_root_hold(void);

/* Gives a room its role, once. It must not be in use before. */
void bctr_room_assign(struct room *room, enum room_role role);

#endif
