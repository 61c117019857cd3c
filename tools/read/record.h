/* SPDX-License-Identifier: MIT */
/* Splits CSV into records and fields, as in RFC 4180, with any separator. */
#ifndef TOOLS_READ_RECORD_H
#define TOOLS_READ_RECORD_H

#include "tools/read/lines.h"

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
	size_t length;
};

/* Splits the current line alone. False if it is past the limits. */
bool record_split(struct record *record, const struct lines *lines);

/*
 * Reads the next record that has a field that is not blank. A quote is left
 * open only if its line is the file's last, or a row of a dump follows.
 */
enum read_result record_next(struct record *record, struct lines *lines);

/* Cuts blanks off both ends, in place. */
char *trim(char *text);

#endif
