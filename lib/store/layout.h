/* SPDX-License-Identifier: MIT */
/*
 * What a process keeps for readers outside it. docs/dev/store.md says why each
 * state that a death can leave reads right. Any change needs a new version.
 *
 *	anchor -> root -> a table of rooms: names, blocks, pools and so on
 *
 * Each room has an address, by which it is found in memory or in a core, and an
 * offset, if it is in a store too. A store is a sparse file on tmpfs: a header,
 * then a span for each room of each process of one family. Numbers are in the
 * machine's byte order.
 */
#ifndef LIB_STORE_LAYOUT_H
#define LIB_STORE_LAYOUT_H

#include <benchctr/snapshot.h>
#include <stdatomic.h>
#include <stdbool.h>

#define STORE_VERSION 1
#define STORE_PREFIX "benchctr-"
#define STORE_SPAN ((uint64_t)(8192 + 128) << 10)
#define STORE_OUTPUTS 16

#define MAGIC_SIZE 16
#define ANCHOR_MAGIC "\177benchctr-anchor"
#define HEADER_MAGIC "\177benchctr-store"
#define ROOT_MAGIC "\177benchctr-root"

/* In the library's data, where a reader searches for it. */
struct store_anchor {
	char magic[MAGIC_SIZE];
	uint64_t self; /* its address, which a copy would not have */
	uint64_t version;
	uint64_t root; /* 0 until the library's first use */
	char process[32];
} __attribute__((aligned(128)));

/* Bytes of a store that are locked. A process also locks its root's offset. */
#define FAMILY_LOCK 0 /* shared, for as long as any process maps the store */
#define READING_LOCK 1 /* exclusive to whoever takes processes out */

struct store_header {
	char magic[MAGIC_SIZE];
	uint64_t version;
	uint64_t size, pid_namespace;
	_Atomic uint64_t used; /* the offset of the next span */
	_Atomic uint64_t members; /* that have, or are about to have, a root */
	_Atomic uint64_t lost; /* children that found no space for one */

	/* Under READING_LOCK. */
	uint64_t retired, lost_and_told;
	uint64_t found_dead_s;
};

enum room_role {
	ROOM_UNUSED,
	ROOM_ROOT,
	ROOM_NAMES, /* struct store_name, one after another */
	/* A word for each id: */
	ROOM_BLOCK,
	ROOM_POOL, /* its serial is the parity of the generations that use it */
	ROOM_ATOMIC,
	ROOM_FALLBACK,
	ROOM_KEYS,
	ROOM_STATICS,
	/* Arrays: */
	ROOM_GAUGES,
	ROOM_EVENTS,
	ROOM_SCOPES, /* see lib/store/scopes.h; its serial is its index */
};

/* A child shares its parent's names, and starts with copies of the others. */
static inline bool is_passed_on(enum room_role role)
{
	return role == ROOM_NAMES || role == ROOM_KEYS ||
	       role == ROOM_STATICS || role == ROOM_GAUGES ||
	       role == ROOM_SCOPES;
}

/* The first field is written last, and is copied first by a reader. */
struct store_room {
	uint64_t folded_in; /* a block counts while this is past the generation
			     */
	uint8_t role;
	uint8_t is_inherited; /* names that an ancestor owns */
	uint8_t start; /* the bytes before the word of id 0 */
	uint8_t is_excluded;
	int32_t tid;
	uint32_t size, kept; /* bytes in use, and how many are in the store */
	uint64_t address, offset;
	uint64_t serial;
	char name[16];
};

/* Whether a reader needs it, and so misses what it lacks. */
static inline bool is_needed(const struct store_room *room, uint64_t generation)
{
	if (room->role == ROOM_POOL)
		return generation && room->serial == generation % 2;
	return room->role == ROOM_BLOCK ?
		       room->folded_in > generation && !room->is_excluded :
		       room->role != ROOM_UNUSED;
}

/* The first four are those of enum bctr_cell, and hold a group and a name. */
enum name_kind {
	NAME_LABEL = BCTR_CELL_TYPE_PROFILE + 1,
	NAME_GAUGE, /* a group and a name */
	NAME_OUTPUT, /* a path and a filter; its id is its index plus one */
	NAME_RANGE, /* ids for scopes, which count for a group and a name */
	NAME_DISTRIBUTION,
	NAME_DESCRIPTION, /* a group, a name, a unit and a text; its id is 1 */
	/* The label of a line of cells, and the id of the first of them: */
	NAME_ROW, /* its n is the stride */
	NAME_COLUMN, /* its n is the id of their sum, or 0 */
};

static inline unsigned int name_kind_of(enum bctr_cell cell)
{
	return cell == BCTR_CELL_DISTRIBUTION ? NAME_DISTRIBUTION : cell;
}

static inline enum bctr_cell cell_of_name(unsigned int kind)
{
	return kind == NAME_DISTRIBUTION ? BCTR_CELL_DISTRIBUTION :
	       kind < NAME_LABEL	 ? (enum bctr_cell)kind :
					   BCTR_CELL_NONE;
}

/* Of several for one thing, the last holds. */
struct store_name {
	_Atomic uint32_t size; /* a multiple of 4; 0 at the end */
	_Atomic uint32_t id; /* 0 if unfinished; a family's last cell */
	uint32_t n; /* the cells before that one */
	uint8_t kind;
	uint8_t epoch; /* the writer's own */
	char text[]; /* two strings, or a description's four */
};

#define NAME_HEAD_SIZE offsetof(struct store_name, text)

struct store_gauge {
	_Atomic int64_t value, peak;
	_Atomic uint64_t sampled_ns; /* by a callback; 0 if set, or the last */
	_Atomic uint64_t has_value;
};

struct store_event {
	uint64_t total, sampled_ns;
	uint64_t status;
	char name[136], why[176];
};

enum output_state {
	OUTPUT_UNUSED,
	OUTPUT_PENDING, /* the file lacks this process's last dump */
	OUTPUT_WRITTEN,
};

/* Hashes, so that no writer can be led to a path by a store. */
struct store_output {
	uint64_t pattern; /* of the output's name, with any %p */
	uint64_t file, place; /* see bctr_identify() */
	uint64_t seq; /* of its latest dump */
	int32_t pid; /* that %p stood for in those two */
	_Atomic uint32_t state;
};

struct store_root {
	char magic[MAGIC_SIZE];
	uint64_t version;
	uint64_t offset;
	uint64_t generation;
	uint64_t refused;
	uint64_t scope_serial, forks;
	uint64_t start_ns, alive_ns; /* on the monotonic clock */
	uint64_t start_time_ns; /* since 1970 */
	int32_t pid;
	uint32_t n_rooms;
	uint8_t has_lock; /* on its offset, for as long as it lives */
	uint8_t has_foreign_pid; /* of another namespace than the header's */
	uint8_t is_child;
	_Atomic uint8_t has_children;
	uint8_t has_exited; /* by exit() */
	uint8_t is_short; /* of a room or a name, for lack of memory */
	char process[26], program[16];
	struct store_output outputs[STORE_OUTPUTS];
	/* struct store_room follows, n_rooms times. The first is the root's. */
};

static inline bool has_pending_output(const struct store_root *root)
{
	for (size_t i = 0; i < STORE_OUTPUTS; i++)
		if (root->outputs[i].state == OUTPUT_PENDING)
			return true;
	return false;
}

#endif
