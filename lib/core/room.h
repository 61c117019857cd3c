/* SPDX-License-Identifier: MIT */
/*
 * A room: addresses that never move, of which only those in use have memory. It
 * has two parts, which each grow from their start.
 */
#ifndef LIB_CORE_ROOM_H
#define LIB_CORE_ROOM_H

#include "lib/base/util.h"
#include "lib/store/file.h"

/* A multiple of every page size, with a little over 8 bytes for each id. */
#define PART_SPAN ((size_t)(8192 + 64) << 10)

enum part {
	PART_SLOTS,
	PART_SINK, /* for handles that have no slots; no one reads it */
	N_PARTS
};

#define ROOM_SPAN (N_PARTS * PART_SPAN)

struct room {
	char *start;
	size_t mapped[N_PARTS];
	bool is_reserved; /* the kernel keeps the rest for us */
	bool is_listed;
	bool grows; /* with the others; it gets a start when it first does */
	struct room *next;

	/*
	 * For readers outside. With no role it is not shown, nor in the store.
	 */
	struct store_room about;
	struct store_span span;
	uint32_t place; /* in the root's table; 0 until it is shown */
};

/*
 * Guards all rooms, the root and the store. Taken with signals blocked. Nothing
 * nests inside it.
 */
extern pthread_mutex_t bctr_room_lock;
extern struct room *_Atomic bctr_rooms;

#define for_each_room(room) \
	for (struct room * (room) = bctr_rooms; (room); (room) = (room)->next)

/* These expect the lock. The first lists it for good, and may be repeated. */
void bctr_room_enlist(struct room *room);
bool bctr_room_extend(struct room *room, size_t bytes);

/*
 * Gives it as much memory as the others have, from now on. False if it cannot.
 */
bool bctr_room_open(struct room *room);

/* It stops growing. */
void bctr_room_close(struct room *room, bool keep_memory);

/* Makes that part of every open room at least so long. Keeps errno. */
bool bctr_rooms_grow(enum part part, size_t bytes);

/* Whether address space is limited, so that idle rooms cost the host. */
bool bctr_rooms_are_dear(void);

/* Makes a part private zeros again. That can fail only if it is shared. */
bool bctr_room_wipe(struct room *room, enum part part, bool is_shared);

#endif
