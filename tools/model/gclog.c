// SPDX-License-Identifier: MIT
#include "tools/model/gclog.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\f"
#define BEGIN "__gcbegin"
#define BEGIN_VALUES 3 /* the last is the start */
#define TABLE_VALUES (GCLOG_TYPES + 1)

static const struct key {
	const char *name;
	const char *counter;
	const char *total; /* the counter for a table's last column */
} keys[GCLOG_KEYS] = {
	{ "__pause_length", "pause_length", NULL },
	{ "__cgc_forward", "forwards", NULL },
	{ "__cgc_deref", "derefs", NULL },
	{ "__aobj", "allocated_objects", "allocated_objects_total" },
	{ "__awrd", "allocated_words", "allocated_words_total" },
	{ "__cobj", "copied_objects", "copied_objects_total" },
	{ "__cwrd", "copied_words", "copied_words_total" },
	{ "__pobj", "promoted_objects", "promoted_objects_total" },
	{ "__pwrd", "promoted_words", "promoted_words_total" },
};

#define FIRST_KEY (&keys[0])
#define LAST_KEY (&keys[GCLOG_KEYS - 1])

static const char *const labels[GCLOG_TYPES] = {
	"fixed:unknown",    "fixed:fixnum",    "fixed:char",
	"variable:bignum",  "fixed:sfloat",    "fixed:lfloat",
	"variable:string",  "variable:ivec",   "variable:code",
	"variable:special", "cons:cons",       "fixed:ratio",
	"fixed:complex",    "fixed:symbol",    "fixed:nil",
	"variable:gvec",    "variable:struct", "variable:user",
};

struct record {
	struct gclog *log;
	struct lines *lines;
	char *rest; /* of the line, for strtok_r() */
	struct bctr_snapshot *snapshot; /* NULL until it has begun */
	bool seen[GCLOG_KEYS];
};

#define refuse(record, format, ...)                                       \
	(report_at((record)->lines->name, (record)->lines->number,        \
		   "record %" PRIu64 ": " format, (record)->log->records, \
		   ##__VA_ARGS__),                                        \
	 READ_FAILED)

static enum read_result cut_off(struct record *record)
{
	report_at(record->lines->name, record->lines->number,
		  "warning: record %" PRIu64 " is cut off, and is left out",
		  record->log->records);
	return READ_END;
}

static enum read_result read_values(struct record *record, const char *key,
				    uint64_t *values, size_t wanted)
{
	size_t n = 0;

	for (char *word, *end; (word = strtok_r(NULL, SPACE, &record->rest));
	     n++) {
		if (n >= wanted)
			continue;
		errno = 0;
		values[n] = strtoull(word, &end, 10);
		if (!isdigit((unsigned char)*word) || *end || errno)
			return refuse(
				record,
				"%s: \"%.40s\" is not a count from 0 to 2^64 - 1",
				key, word);
	}
	if (n == wanted)
		return READ_OK;
	if (n < wanted && record->lines->unterminated)
		return cut_off(record);
	return refuse(record, "%s has %zu values, and needs %zu", key, n,
		      wanted);
}

/* A file may lack just its last newline, or digits of its last total too. */
static bool lost_digits(const uint64_t *values)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < GCLOG_TYPES; i++)
		sum += values[i];
	while ((sum /= 10))
		if (sum == values[GCLOG_TYPES])
			return true;
	return false;
}

static enum read_result begin(struct record *record)
{
	struct bctr_snapshot_info info = { .size = sizeof(info),
					   .reason = BCTR_REASON_WINDOW,
					   .window = "gc" };
	uint64_t values[BEGIN_VALUES];
	enum read_result result;

	if (record->snapshot)
		return refuse(record, "the next " BEGIN " comes before its %s",
			      LAST_KEY->name);
	info.seq = ++record->log->records;
	result = read_values(record, BEGIN, values, BEGIN_VALUES);
	if (result != READ_OK)
		return result;
	info.elapsed_ns = values[BEGIN_VALUES - 1];
	if (bctr_snapshot_new(&info, &record->snapshot))
		return refuse(record, "%s", bctr_last_error());
	return READ_OK;
}

static enum read_result add_counters(struct record *record,
				     const struct key *key)
{
	uint64_t values[TABLE_VALUES],
		*totals = record->log->totals[key - keys];
	size_t n = key->total ? TABLE_VALUES : 1;
	enum read_result result;

	if (record->seen[key - keys])
		return refuse(record, "it has %s twice", key->name);
	record->seen[key - keys] = true;
	result = read_values(record, key->name, values, n);
	if (result != READ_OK)
		return result;
	if (key->total && record->lines->unterminated && lost_digits(values))
		return cut_off(record);

	for (size_t i = 0; i < n; i++) {
		struct bctr_counter counter = {
			.size = sizeof(counter),
			.group = "gc",
			.name = i == GCLOG_TYPES ? key->total : key->counter,
			.label = key->total && i < GCLOG_TYPES ? labels[i] :
								 NULL,
			.delta = values[i],
		};

		if (__builtin_add_overflow(totals[i], values[i], &totals[i]) ||
		    totals[i] > INT64_MAX)
			return refuse(record,
				      "%s adds up to more than 2^63 - 1",
				      key->name);
		counter.total = totals[i];
		if (bctr_snapshot_add_counter(record->snapshot, &counter))
			return refuse(record, "%s", bctr_last_error());
	}
	return READ_OK;
}

static enum read_result take_line(struct record *record)
{
	const char *word = strtok_r(record->lines->text, SPACE, &record->rest);
	const struct key *key = FIRST_KEY;

	if (!strcmp(word, BEGIN))
		return begin(record);
	while (key <= LAST_KEY && strcmp(word, key->name) != 0)
		key++;
	if (record->snapshot)
		return key <= LAST_KEY ? add_counters(record, key) : READ_OK;

	/* Other keys also occur in the summaries at either end of a run. */
	if (key == FIRST_KEY && record->log->records) {
		record->log->records++;
		return refuse(record, "it has no " BEGIN);
	}
	if (record->lines->unterminated &&
	    !strncmp(word, BEGIN, strlen(word))) {
		record->log->records++;
		return cut_off(record);
	}
	return READ_OK;
}

static enum read_result read_record(struct record *record)
{
	while (!record->seen[LAST_KEY - keys]) {
		enum read_result result = lines_next(record->lines);

		if (result == READ_END && record->snapshot)
			return cut_off(record);
		if (result == READ_OK)
			result = take_line(record);
		if (result != READ_OK)
			return result;
	}
	for (size_t i = 0; i < GCLOG_KEYS; i++)
		if (!record->seen[i])
			return refuse(record, "it has no %s", keys[i].name);
	return READ_OK;
}

enum read_result read_gclog_record(struct gclog *log, struct lines *lines,
				   struct bctr_snapshot **snapshot)
{
	struct record record = { .log = log, .lines = lines };
	enum read_result result = read_record(&record);

	*snapshot = result == READ_OK ? record.snapshot : NULL;
	if (result != READ_OK)
		bctr_snapshot_free(record.snapshot);
	return result;
}
