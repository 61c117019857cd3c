/* SPDX-License-Identifier: MIT */
/* Has libcsv split lines into records and fields, with any separator. */
#ifndef TOOLS_READ_RECORD_H
#define TOOLS_READ_RECORD_H

#include "tools/read/lines.h"

#include <csv.h>

/* A row holds three names, of up to 4,095 bytes that may each be doubled. */
#define RECORD_MAX_BYTES 65536
#define RECORD_MAX_FIELDS 256

struct record {
	char separator;
	bool trim; /* blanks round fields are padding */

	uint64_t line; /* where it starts */
	bool quote_open; /* its last field goes on */
	size_t n;
	char *fields[RECORD_MAX_FIELDS];
	char text[RECORD_MAX_BYTES];

	struct csv_parser parser;
	size_t length, field_start, bytes_read;
	bool too_large;
};

/* Splits the current line alone. One past the limits lacks fields. */
enum status record_split(struct record *record, const struct lines *lines);

/*
 * Reads the next record that has a field that is not blank. A quote is left
 * open only if its line is the file's last, or a row of a dump follows.
 */
enum read_result record_next(struct record *record, struct lines *lines);

/* Cuts blanks off both ends, in place. */
char *trim(char *text);

#endif
