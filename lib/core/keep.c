// SPDX-License-Identifier: MIT
/*
 * A room enters the store by having the store's pages put in place of its own,
 * so that no address changes. An add by another thread could fall between the
 * copy and the exchange, so those that others count in stay where they are.
 */
#include "lib/core/keep.h"
#include "lib/base/libc.h"
#include "lib/base/pages.h"
#include "lib/core/block.h"
#include "lib/core/names.h"
#include "lib/core/process.h"
#include "lib/core/registry.h"
#include "lib/core/view.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

bool bctr_room_move(struct room *room, enum keeping keeping)
{
	size_t from = room->about.kept, size = room->mapped[PART_SLOTS] - from;
	char *pages;

	if (!room->about.role || !room->start || !size)
		return false;
	pages = bctr_store_map(&room->span, from, size);
	if (!pages)
		return false;
	if (keeping != KEEP_ZEROS)
		memcpy(pages, room->start + from, size);
	if (keeping == KEEP_COPY)
		munmap(pages, size);
	else if (!bctr_put_in_place(pages, size, room->start + from))
		return false;
	room->about.kept += size;
	return true;
}

void bctr_room_assign(struct room *room, enum room_role role)
{
	if (room->about.role)
		return;
	room->about.role = role;
	bctr_room_keep(room, KEEP_ZEROS);
	bctr_room_show(room);
}

static bool is_all_zeros(const struct room *room)
{
	size_t n = (room->mapped[PART_SLOTS] - room->about.start) /
		   sizeof(uint64_t);

	return !room->start || bctr_skip_zeros(base_of(room), 1, n) == n;
}

static bool may_move(const struct room *room)
{
	const struct thread *self = bctr_this_thread();

	if (room->about.role == ROOM_ATOMIC)
		return is_single_threaded() || is_all_zeros(room);
	if (room->about.role != ROOM_BLOCK)
		return true;
	/* Another thread may be writing to its header, to stop it. */
	if (self && room == &self->room)
		return !self->managed_depth || bctr_threads_attached() == 1;
	return is_needed(&room->about, bctr_root->generation) &&
	       (room->about.tid ? bctr_thread_is_gone(room->about.tid) :
				  is_single_threaded());
}

static void keep_rooms(void)
{
	bctr_names_seal();
	for_each_room(room) {
		if (room->about.role == ROOM_NAMES) {
			/* It may be in the store of an ancestor. */
			room->about.kept = 0;
			bctr_room_keep(room, KEEP_COPY);
			room->about.offset = room->span.offset;
		} else if (may_move(room)) {
			bctr_room_keep(room, KEEP_CONTENTS);
		}
	}
}

static int keep_process(void)
{
	int err;

	if (is_kept())
		return 0;
	/* It is a child that found no space in its family's. */
	if (bctr_store)
		return -ENOSPC;
	err = bctr_store_create(bctr_process.id);
	if (err)
		return err;
	errno = ENOMEM;
	if (bctr_root_move(KEEP_CONTENTS)) {
		bctr_root_hold();
		keep_rooms();
	} else {
		err = -errno;
		bctr_store_remove();
	}
	bctr_root_finish();
	return err;
}

int bctr_keep_process(void)
{
	int saved_errno = errno, err;
	sigset_t saved;

	lock_masked(&bctr_scope_lock, &saved);
	pthread_mutex_lock(&bctr_fold_lock);
	pthread_mutex_lock(&bctr_room_lock);
	err = keep_process();
	pthread_mutex_unlock(&bctr_room_lock);
	pthread_mutex_unlock(&bctr_fold_lock);
	unlock_masked(&bctr_scope_lock, &saved);
	errno = saved_errno;
	return err;
}

bool bctr_is_kept_whole(void)
{
	sigset_t saved;
	bool is_whole;

	lock_masked(&bctr_room_lock, &saved);
	is_whole = is_kept() && !bctr_root->is_short;
	for_each_room(room)
		if (is_needed(&room->about, bctr_root->generation))
			is_whole &= room->about.kept >= room->about.size;
	unlock_masked(&bctr_room_lock, &saved);
	return is_whole;
}
