// SPDX-License-Identifier: MIT
/*
 * Emitted code holds a base and adds an offset, so a block can neither move nor
 * be split. Yet most programs use a page of the 8 MiB that a block may come to.
 *
 * So a room is reserved without memory, and pages are mapped into all rooms as
 * counters are registered. Where even addresses are rationed, by RLIMIT_AS or
 * RLIMIT_MEMLOCK, nothing is reserved: rooms lie in a row in the middle of the
 * address space, which a process that small never reaches.
 */
#include "lib/core/room.h"
#include "lib/base/pages.h"
#include "lib/core/root.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/*
 * Each other copy of this library in the process has a row at the same place.
 */
#define MAX_PLACES_TO_TRY 65536
#define MAX_IDLE_KEPT 65536

pthread_mutex_t bctr_room_lock = PTHREAD_MUTEX_INITIALIZER;
struct room *_Atomic bctr_rooms;
static _Atomic size_t wanted[N_PARTS];
static char *next_place; /* in the row; none above it is vacant */

static char *part_start(const struct room *room, enum part part)
{
	return room->start + part * PART_SPAN;
}

static bool extend(struct room *room, enum part part, size_t bytes)
{
	size_t had = room->mapped[part];

	if (had >= bytes)
		return true;
	/* First, so that a child forked now knows what to map anew. */
	room->mapped[part] = bytes;
	if (bctr_map_at(part_start(room, part) + had, bytes - had,
			room->is_reserved)) {
		if (part == PART_SLOTS && room->about.kept == had)
			bctr_room_keep(room, KEEP_ZEROS);
		if (part == PART_SLOTS)
			bctr_room_show(room);
		return true;
	}
	room->mapped[part] = had;
	return false;
}

static bool addresses_are_limited(void)
{
	struct rlimit limit;

	return !getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY;
}

bool bctr_rooms_are_dear(void)
{
	/* A store has all of a block's pages, used or not. */
	return (bctr_store && wanted[PART_SLOTS] > MAX_IDLE_KEPT) ||
	       addresses_are_limited();
}

static bool reserve_room(struct room *room)
{
	void *start = mmap(NULL, ROOM_SPAN, PROT_NONE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (start == MAP_FAILED)
		return false;
	/* After mlockall() it would use up the host's RLIMIT_MEMLOCK. */
	munlock(start, ROOM_SPAN);
	room->is_reserved = true;
	room->start = start;
	return true;
}

static bool take_place_in_row(struct room *room)
{
	uintptr_t middle = getauxval(AT_RANDOM) / 2 / ROOM_SPAN * ROOM_SPAN;

	/*
	 * Half way to the first stack is far from the heap and the libraries.
	 */
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	next_place = next_place ?: (char *)middle;
	for (int i = 0; !bctr_map_at(next_place, getpagesize(), false); i++) {
		if (errno != EEXIST || i == MAX_PLACES_TO_TRY)
			return false;
		next_place -= ROOM_SPAN;
	}
	room->is_reserved = false;
	room->mapped[PART_SLOTS] = getpagesize();
	room->start = next_place;
	next_place -= ROOM_SPAN;
	bctr_room_keep(room, KEEP_ZEROS);
	bctr_room_show(room);
	return true;
}

void bctr_room_enlist(struct room *room)
{
	if (room->is_listed)
		return;
	room->next = bctr_rooms;
	room->is_listed = true;
	bctr_rooms = room;
}

static bool place_room(struct room *room)
{
	return room->start ||
	       (!addresses_are_limited() && reserve_room(room)) ||
	       take_place_in_row(room);
}

bool bctr_room_extend(struct room *room, size_t bytes)
{
	bctr_room_enlist(room);
	return bytes <= PART_SPAN && place_room(room) &&
	       extend(room, PART_SLOTS, round_up(bytes, getpagesize()));
}

bool bctr_room_open(struct room *room)
{
	/* What it has already is zeros. */
	bctr_room_keep(room, KEEP_ZEROS);
	room->grows = bctr_room_extend(room, wanted[PART_SLOTS]) &&
		      extend(room, PART_SINK, wanted[PART_SINK]);
	bctr_room_show(room);
	return room->grows;
}

static void release(struct room *room)
{
	const struct room old = *room;

	if (room->about.kept)
		bctr_store_give_back(room->start, room->about.kept);
	bctr_store_forget(&room->span);
	room->about.kept = 0;
	/* First, or a child forked now could map over the host's memory. */
	room->start = NULL;
	memset(room->mapped, 0, sizeof(room->mapped));
	for (enum part part = 0; part < N_PARTS; part++)
		munmap(part_start(&old, part),
		       old.is_reserved ? PART_SPAN : old.mapped[part]);
	if (!old.is_reserved && old.start > next_place)
		next_place = old.start;
}

void bctr_room_close(struct room *room, bool keep_memory)
{
	room->grows = false;
	if (room->start && !keep_memory)
		release(room);
	bctr_room_show(room);
}

static bool grow_all(enum part part, size_t needed)
{
	size_t bytes = wanted[part] ?: (size_t)getpagesize();

	while (bytes < needed)
		bytes = min_size(2 * bytes, PART_SPAN);
	for_each_room(room)
		if (room->grows &&
		    !(place_room(room) && extend(room, part, bytes)))
			return false;
	/* Publishes the pages. Pairs with bctr_rooms_grow(). */
	store_release(&wanted[part], bytes);
	return true;
}

bool bctr_rooms_grow(enum part part, size_t bytes)
{
	int saved_errno = errno;
	sigset_t saved;
	bool has_grown;

	/* Before anyone gets an id on those pages. Pairs with grow_all(). */
	if (bytes <= load_acquire(&wanted[part]))
		return true;
	lock_masked(&bctr_room_lock, &saved);
	has_grown = grow_all(part, bytes);
	unlock_masked(&bctr_room_lock, &saved);
	errno = saved_errno;
	return has_grown;
}

bool bctr_room_wipe(struct room *room, enum part part, bool is_shared)
{
	size_t size = room->start ? room->mapped[part] : 0;

	if (!size || bctr_map_at(part_start(room, part), size, true))
		return true;
	if (!is_shared)
		memset(part_start(room, part), 0, size);
	return !is_shared;
}
