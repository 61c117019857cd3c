/* SPDX-License-Identifier: MIT */
/*
 * A room: addresses that never move, of which only those in use have memory. It
 * has two parts, which each grow from their start.
 */
#ifndef LIB_CORE_ROOM_H
#define LIB_CORE_ROOM_H

#include <stdbool.h>
#include <stddef.h>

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
	bool grows; /* with the others; it gets a start when it first does */
	struct room *next;
};

/* Lists a room for good. This and the next two expect blocked signals. */
void bctr_room_enlist(struct room *room);

/* Gives it as much memory as the others have, from now on. False if it cannot.
 */
bool bctr_room_open(struct room *room);

/* It stops growing. */
void bctr_room_close(struct room *room, bool keep_memory);

/* Makes that part of every open room at least so long. Keeps errno. */
bool bctr_rooms_grow(enum part part, size_t bytes);

/* Whether address space is limited, so that idle rooms cost the host. */
bool bctr_rooms_are_dear(void);

/* In a child. Every room but `kept` is then zeros. */
void bctr_rooms_after_fork(const struct room *kept);

#endif
