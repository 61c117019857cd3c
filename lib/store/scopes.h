/* SPDX-License-Identifier: MIT */
/*
 * The records of scopes, which readers outside see too.
 *
 * A range of ids is given to one GROUP/NAME for good, and scopes only borrow
 * it. So that counter's total is the plain sum of its ranges, whatever becomes
 * of a scope, and no slot is ever cleared. A borrower's own count is the slot's
 * total less what that was when the last one gave it back.
 *
 * The records lie in chunks, which are never split or joined. A reference is
 * the index of a room and an offset in it, and 0 is none.
 */
#ifndef LIB_STORE_SCOPES_H
#define LIB_STORE_SCOPES_H

#include "lib/store/layout.h"

typedef uint32_t chunk_ref;

#define REF_UNIT 8
#define REFS_PER_ROOM (1u << 20)
#define SCOPE_ROOM_SIZE ((size_t)REF_UNIT * REFS_PER_ROOM)
#define MAX_SCOPE_ROOMS 512

enum chunk_kind {
	CHUNK_FREE,
	CHUNK_UNFINISHED,
	CHUNK_BYTES,
	CHUNK_SCOPE,
	CHUNK_LOAN,
	CHUNK_KEPT_LOAN, /* a copy, made at the release */
};

/* The first of a room lies at REF_UNIT. */
struct store_chunk {
	uint32_t size; /* 0 at the end */
	_Atomic uint32_t kind;
};

struct store_bytes {
	struct store_chunk chunk;
	uint32_t length; /* with the NUL, if it is text */
	chunk_ref next_free;
	char bytes[];
};

enum scope_state {
	SCOPE_LIVE,
	SCOPE_LEAVING, /* its release is under way */
	SCOPE_KEPT,
	SCOPE_PARENT, /* only its children need it */
};

struct store_scope {
	struct store_chunk chunk;
	uint64_t serial, parent_serial;
	uint64_t code, code_size;
	chunk_ref group, name, file, loans;
	uint32_t line;
	uint32_t state;
	uint32_t forks; /* if kept: in a child it has counted nothing */

	/* The writer's own. */
	chunk_ref parent, last_loan;
	uint32_t n_children;
	uint64_t weight;
	struct scope_group *owner;
};

struct store_cell {
	_Atomic uint64_t base; /* the slot's total when the loan began */
	uint64_t last, key; /* in a kept loan: its last total, and its key */
	chunk_ref label, file;
	uint32_t line, unused;
};

/* A range of ids, and what the scope that has it now uses it for. */
struct store_loan {
	struct store_chunk chunk;
	uint64_t scope_serial; /* 0 if it is not lent */
	uint64_t serial; /* of this loan */
	uint64_t earlier; /* counted before a type profile's reset */
	bctr_id first, sum;
	uint32_t capacity, n_cells;
	_Atomic uint32_t
		forks; /* in a child, the bases are 0 until it is set */
	uint32_t cell_kind;
	chunk_ref next, shape;

	struct spares *owner; /* the writer's own */
	struct store_cell cells[];
};

#endif
