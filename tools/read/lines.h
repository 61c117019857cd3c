/* SPDX-License-Identifier: MIT */
/*
 * Reads text a line at a time, in the memory of its longest line. Lines may
 * end in LF, CRLF or CR, and start with a byte order mark. Blank ones are
 * skipped. Failures are reported here.
 */
#ifndef TOOLS_READ_LINES_H
#define TOOLS_READ_LINES_H

#include "tools/common/command.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* What readers of lines, and of records on top of them, return. */
enum read_result {
	READ_OK,
	READ_END,
	READ_FAILED, /* and reported; do not read on */
};

struct lines {
	const char *name; /* for messages */
	char *text; /* the current line, without its end; the caller may change
		       it */
	size_t length;
	uint64_t number; /* from 1 */
	bool unterminated; /* the file ends within it, so it may be cut off */
	bool again; /* set it to have lines_next() give this line once more */
	uint64_t cut_dumps; /* that lines_skip_dump() was told of */

	FILE *stream;
	size_t room;
	size_t limit;
	bool after_cr;
};

/* "-" is standard input. A line of more than `limit` bytes is an error. */
enum status lines_open(struct lines *lines, const char *path, size_t limit);
enum status lines_open_text(struct lines *lines, const char *name,
			    const char *text);
void lines_close(struct lines *lines);

enum read_result lines_next(struct lines *lines);

/* Uses up the start of the line. Any rest is the next line. */
void lines_take(struct lines *lines, size_t length);

/* Warns that the dump at `line` is cut off. */
void lines_skip_dump(struct lines *lines, uint64_t line, bool is_last);

/* As report(), after "file:line: ". It is safe to quote any input. */
void report_at(const char *file, uint64_t line, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#define fail_at(...) (report_at(__VA_ARGS__), STATUS_FAILED)
#define fail_line(lines, ...) \
	fail_at((lines)->name, (lines)->number, __VA_ARGS__)

#endif
