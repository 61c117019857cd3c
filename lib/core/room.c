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
#include "lib/base/util.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Each other copy of this library in the process has a row at the same place.
 */
#define MAX_PLACES_TO_TRY 65536

/* Guards all rooms. Taken with signals blocked. Nothing nests inside it. */
static pthread_mutex_t room_lock = PTHREAD_MUTEX_INITIALIZER;
static struct room *_Atomic rooms;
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
			room->is_reserved))
		return true;
	room->mapped[part] = had;
	return false;
}

bool bctr_rooms_are_dear(void)
{
	struct rlimit limit;

	return !getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY;
}

static bool reserve(struct room *room)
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
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	char *middle =
		(char *)(getauxval(AT_RANDOM) / 2 / ROOM_SPAN * ROOM_SPAN);

	/* Half way to the first stack is far from the heap and the libraries.
	 */
	next_place = next_place ?: middle;
	for (int i = 0; !bctr_map_at(next_place, getpagesize(), false); i++) {
		if (errno != EEXIST || i == MAX_PLACES_TO_TRY)
			return false;
		next_place -= ROOM_SPAN;
	}
	room->is_reserved = false;
	room->mapped[PART_SLOTS] = getpagesize();
	room->start = next_place;
	next_place -= ROOM_SPAN;
	return true;
}

void bctr_room_enlist(struct room *room)
{
	pthread_mutex_lock(&room_lock);
	room->next = rooms;
	rooms = room;
	pthread_mutex_unlock(&room_lock);
}

static bool place(struct room *room)
{
	return room->start || (!bctr_rooms_are_dear() && reserve(room)) ||
	       take_place_in_row(room);
}

bool bctr_room_open(struct room *room)
{
	bool is_open;

	pthread_mutex_lock(&room_lock);
	is_open = place(room) && extend(room, PART_SLOTS, wanted[PART_SLOTS]) &&
		  extend(room, PART_SINK, wanted[PART_SINK]);
	room->grows = is_open;
	pthread_mutex_unlock(&room_lock);
	return is_open;
}

static void release(struct room *room)
{
	const struct room old = *room;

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
	pthread_mutex_lock(&room_lock);
	room->grows = false;
	if (room->start && !keep_memory)
		release(room);
	pthread_mutex_unlock(&room_lock);
}

static bool grow_all(enum part part, size_t needed)
{
	size_t bytes = wanted[part] ?: (size_t)getpagesize();

	while (bytes < needed)
		bytes = min_size(2 * bytes, PART_SPAN);
	for (struct room *room = rooms; room; room = room->next)
		if (room->grows && !(place(room) && extend(room, part, bytes)))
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
	lock_masked(&room_lock, &saved);
	has_grown = grow_all(part, bytes);
	unlock_masked(&room_lock, &saved);
	errno = saved_errno;
	return has_grown;
}

static void wipe(const struct room *room, enum part part, size_t from)
{
	size_t to = room->mapped[part];

	if (room->start && from < to &&
	    !bctr_map_at(part_start(room, part) + from, to - from, true))
		memset(part_start(room, part) + from, 0, to - from);
}

/* None is unmapped: this may be a signal handler that has interrupted a sum. */
void bctr_rooms_after_fork(const struct room *kept)
{
	room_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	for (struct room *room = rooms; room; room = room->next)
		for (enum part part = 0; part < N_PARTS; part++)
			wipe(room, part, room == kept ? wanted[part] : 0);
}
