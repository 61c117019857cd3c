/* SPDX-License-Identifier: MIT */
/*
 * Reads a file of dumps, JSON or CSV, one snapshot at a time. Failures are
 * reported here, with the line and the cause.
 */
#ifndef TOOLS_READ_READER_H
#define TOOLS_READ_READER_H

#include "tools/read/json.h"

struct reader {
	struct lines lines; /* lines.name is the file's name, for messages */
	uint64_t line; /* where the last dump ended */
	uint64_t dumps; /* read so far */
	uint64_t profiles; /* likewise */

	/* Set after opening. Without a hook, a JIT profile is an error. */
	struct profile_hook on_profile;

	struct csv_reader *csv;
	bool started;
};

/* "-" is standard input. Close the reader after a failure too. */
enum status reader_open(struct reader *reader, const char *path);

/* Takes over `stream`. A CSV dump is known to be whole only at the next one. */
void reader_open_stream(struct reader *reader, const char *name, FILE *stream);
void reader_close(struct reader *reader);

/*
 * The caller frees the snapshot, which is NULL unless READ_OK is returned. A
 * dump that is cut off is skipped, with a warning. An empty file gives
 * READ_END too, for the caller to explain.
 */
enum read_result reader_next(struct reader *reader,
			     struct bctr_snapshot **snapshot);

/* Fails, and says what may have happened, if nothing was read. */
enum status reader_expect_some(const struct reader *reader);

/* Hands every dump over to `take`, and expects some. */
enum status reader_each(struct reader *reader,
			enum status (*take)(void *, struct bctr_snapshot *),
			void *context);

#endif
