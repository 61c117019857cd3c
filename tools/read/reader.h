/* SPDX-License-Identifier: MIT */
/*
 * Reads a file of dumps, JSON or CSV, one snapshot at a time, and then what its
 * stores hold. Failures are reported here, with the line and the cause.
 */
#ifndef TOOLS_READ_READER_H
#define TOOLS_READ_READER_H

#include "tools/read/json.h"
#include "tools/read/latest.h"

struct reader {
	struct lines lines; /* lines.name is the file's name, for messages */
	uint64_t line; /* where the last dump ended */
	uint64_t dumps; /* read so far */
	uint64_t profiles; /* likewise */

	/* Set after opening. Without a hook, a JIT profile is an error. */
	struct profile_hook on_profile;

	struct csv_reader *csv;
	bool started;
	const char *path; /* NULL unless it can have stores */
	struct latest stored; /* the processes in those */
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

/*
 * Hands over what the file's stores hold, and leaves them as they are. `flags`
 * are BCTR_OUTSIDE_*. One that cannot be read counts as a dump that is cut off.
 */
enum status reader_complete(struct reader *reader, uint32_t flags,
			    struct taker to);

/* For a stream, before it is read: says which file it is, if it has a name. */
enum status reader_find_stores(struct reader *reader, const char *path);

/* Fails, and says what may have happened, if nothing was read. */
enum status reader_expect_some(const struct reader *reader);

/* Hands over every dump, those in stores last, and expects some. */
enum status reader_each(struct reader *reader,
			enum status (*take)(void *, struct bctr_snapshot *),
			void *context);

#endif
