/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMAT_FORMAT_H
#define LIB_FORMAT_FORMAT_H

#include "lib/snapshot/snapshot.h"

#include <inttypes.h>
#include <string.h>

struct format {
	const char *name;
	const char *extensions[2];
	const char *header; /* written once, at the start of a file */
	bool replaces_file; /* it holds the present state, not a history */
	/* The caller has locked the stream, and checks it for errors. */
	int (*write)(FILE *out, const struct bctr_snapshot *snapshot,
		     const struct bctr_write_options *options);
};

extern const struct format bctr_text_format, bctr_csv_format, bctr_json_format,
	bctr_prometheus_format, bctr_graal_format;

/* NULL, with the error explained, for an unknown id. `path` may be NULL. */
const struct format *bctr_format_for(enum bctr_format id, const char *path);

const char *bctr_reason_name(enum bctr_reason reason);
const char *bctr_status_name(enum bctr_event_status status);
const char *bctr_cell_name(enum bctr_cell cell);

/* Dumps skip cells that are zero. */
static inline bool is_shown(const struct bctr_counter *row)
{
	return !row->label || row->total || row->delta || row->static_count ||
	       row->flags & COUNTER_IS_NEWS;
}

static inline bool has_key(const struct bctr_counter *row)
{
	return row->label && !(row->flags & BCTR_COUNTER_OVERFLOW);
}

/* A description goes with the first of a family's rows. `before` may be NULL.
 */
static inline const struct bctr_description *
new_description(const struct bctr_snapshot *snapshot,
		const struct bctr_counter *row,
		const struct bctr_counter *before)
{
	if (!snapshot->described.n ||
	    (before && !strcmp(row->name, before->name) &&
	     !strcmp(row->group, before->group)))
		return NULL;
	return bctr_snapshot_find_description(snapshot, row->group, row->name);
}

static inline int64_t peak_of(const struct bctr_gauge *gauge)
{
	return (int64_t)(gauge->value + gauge->below_peak);
}

/* For what each row has: with fprintf(), a million rows take seconds. */
#define DIGITS_SIZE sizeof("18446744073709551615")

/* Writes the digits that end before `end`, and returns their start. */
static inline char *digits_before(char *end, uint64_t number)
{
	do
		*--end = (char)('0' + number % 10);
	while (number /= 10);
	return end;
}

static inline void put_number(FILE *out, const char *before, uint64_t number)
{
	char room[DIGITS_SIZE], *end = room + sizeof(room);
	char *digits = digits_before(end, number);

	fputs_unlocked(before, out);
	fwrite_unlocked(digits, 1, end - digits, out);
}

/* With up to three decimals, after a '.' in any locale. */
void bctr_put_mean(FILE *out, const char *before, double mean);

/*
 * Writes `text` in double quotes, with `escape` before each of `specials`.
 * Names hold no control characters, so no format needs more than that.
 */
void bctr_put_quoted(FILE *out, const char *text, const char *specials,
		     char escape);

static inline void put_backslashed(FILE *out, const char *text)
{
	bctr_put_quoted(out, text, "\"\\", '\\');
}

#endif
