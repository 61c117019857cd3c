// SPDX-License-Identifier: MIT
/* What is cut short gets a hash of the whole, so that rows stay apart. */
#include "lib/snapshot/rank_name.h"
#include "lib/base/address.h"
#include "lib/core/name.h"

#include <inttypes.h>
#include <string.h>

#define MAX_PIECE 400 /* bytes */
#define MAX_SCOPES 4
#define STEP " > "
#define HASH_FORMAT "...#%012" PRIx64
#define HASH_SHIFT 16

/* The scopes, a name, a label and a file, each with what is around it. */
_Static_assert((MAX_SCOPES + 3) * (MAX_PIECE + 64) < BCTR_MAX_NAME,
	       "any name fits");

static void put_in_name(struct rank_name *name, const char *text)
{
	name->length = stpcpy(name->text + name->length, text) - name->text;
}

static void put_hash(struct rank_name *name, uint64_t hash)
{
	name->length += sprintf(name->text + name->length, HASH_FORMAT,
				hash >> HASH_SHIFT);
}

static void put_piece(struct rank_name *name, const char *before,
		      const char *piece)
{
	size_t length = strnlen(piece, MAX_PIECE);

	put_in_name(name, before);
	/* All bytes of UTF-8 but a character's first are 10xxxxxx. */
	while ((piece[length] & 0xc0) == 0x80)
		length--;
	memcpy(name->text + name->length, piece, length);
	name->length += length;
	name->text[name->length] = '\0';
	if (piece[length])
		put_hash(name, bctr_hash_names("", piece, NULL));
}

void bctr_name_scope(struct rank_name *name, const struct bctr_snapshot *share)
{
	const struct bctr_scope_info *shown[MAX_SCOPES], *rest = &share->scope;
	bool is_ambiguous = false;
	size_t n = 0;

	for (; rest && n < MAX_SCOPES; rest = rest->above) {
		is_ambiguous |= strstr(rest->name, STEP) != NULL;
		shown[n++] = rest;
	}
	if (rest)
		put_hash(name, share->chain);
	while (n--)
		put_piece(name, name->length ? STEP : "", shown[n]->name);
	if (is_ambiguous && !rest)
		name->length += sprintf(name->text + name->length,
					" #%012" PRIx64,
					share->chain >> HASH_SHIFT);
}

void bctr_name_cell(struct rank_name *name, const struct bctr_counter *row,
		    bool is_stable)
{
	bool is_folded = is_stable &&
			 is_address(row->cell, row->key, row->label);

	put_piece(name, ", ", row->name);
	if (row->label) {
		put_piece(name, "[", is_folded ? FOLDED_LABEL : row->label);
		put_in_name(name, "]");
	}
}

void bctr_name_place(struct rank_name *name, const char *file, uint32_t line)
{
	if (file || line)
		put_piece(name, name->length ? ", " : "", file ?: "?");
	if (line)
		name->length +=
			sprintf(name->text + name->length, ":%" PRIu32, line);
}

void bctr_name_unit(struct rank_name *name, const char *unit)
{
	put_piece(name, " (", unit);
	put_in_name(name, ")");
}
