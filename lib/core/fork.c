// SPDX-License-Identifier: MIT
/*
 * A child's rooms. Those in a store are still the parent's pages, so each gets
 * new ones before anything writes to it. None is unmapped: this may be a signal
 * handler that has interrupted a sum.
 */
#include "lib/base/pages.h"
#include "lib/core/keep.h"
#include "lib/core/names.h"

#include <string.h>

/* The parent may change its root, or even be gone, before the child runs. */
static struct store_root root_at_fork;

void bctr_rooms_before_fork(void)
{
	sigset_t saved;

	if (!bctr_store) {
		bctr_root->has_children = true;
		return;
	}
	lock_masked(&bctr_room_lock, &saved);
	bctr_root->has_children = true;
	root_at_fork = *bctr_root;
	if (has_pending_output(bctr_root))
		bctr_store_before_fork();
	unlock_masked(&bctr_room_lock, &saved);
}

static bool make_private_copy(struct room *room)
{
	size_t size = room->start ? room->mapped[PART_SLOTS] : 0;
	void *pages = size ? bctr_map(size) : NULL;

	return !size ||
	       (pages && bctr_put_in_place(memcpy(pages, room->start, size),
					   size, room->start));
}

/* These return false if it is still on its parent's pages. */
static bool renew(struct room *room, bool was_shared)
{
	bool is_idle =
		room->about.role == ROOM_POOL ||
		(room->about.role == ROOM_BLOCK && !room->about.folded_in);
	bool is_copied = is_passed_on(room->about.role);

	if (is_idle) {
		room->about.role = ROOM_UNUSED;
		room->about.folded_in = 0;
		room->grows = false;
	}
	room->about.kept = 0;
	bctr_room_wipe(room, PART_SINK, false);
	if (bctr_room_keep(room, is_copied ? KEEP_CONTENTS : KEEP_ZEROS))
		return true;
	if (is_copied)
		return !was_shared || make_private_copy(room);
	return bctr_room_wipe(room, PART_SLOTS, was_shared);
}

static bool renew_root(struct room *room, const struct store_root *parent)
{
	bool is_member = bctr_store && has_pending_output(parent);
	bool is_in_store, is_own;

	room->about.kept = 0;
	is_in_store = is_member && bctr_root_move(KEEP_ZEROS);
	is_own = is_in_store || bctr_room_wipe(room, PART_SLOTS, bctr_store);
	if (!is_own) {
		room->start = NULL;
		room->mapped[PART_SLOTS] = 0;
	}
	bctr_root_begin(parent);
	if (is_in_store) {
		bctr_root_hold();
	} else if (is_member) {
		bctr_store->lost++;
		bctr_store->members--;
	}
	return is_own;
}

void bctr_rooms_after_fork(void)
{
	const struct store_root parent =
		bctr_store && root_at_fork.pid ? root_at_fork : *bctr_root;
	bool is_apart = true;

	if (bctr_store) {
		bctr_store_after_fork();
		bctr_names_inherit();
		/* The store began during the fork. */
		if (!root_at_fork.pid && has_pending_output(&parent))
			bctr_store->members++;
	}
	for_each_room(room) {
		room->place = 0;
		bctr_store_forget(&room->span);
	}
	for_each_room(room)
		if (room->about.role == ROOM_ROOT)
			is_apart = renew_root(room, &parent);
	/* Any may be shared: a thread may have been about to set its `kept`. */
	for_each_room(room)
		if (room->about.role != ROOM_ROOT &&
		    room->about.role != ROOM_NAMES)
			is_apart &= renew(room, bctr_store);
	/* It could map nothing at all. The result must not pass for exact. */
	if (!is_apart)
		bctr_store->lost++;
	if (!has_pending_output(&parent))
		bctr_store = NULL;
	root_at_fork.pid = 0;
	if (parent.pid)
		bctr_root_finish();
}
