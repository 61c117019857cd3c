// SPDX-License-Identifier: MIT
#include "reader.h"

enum status reader_open(struct reader *reader, const char *path)
{
	*reader = (struct reader){ 0 };
	return lines_open(&reader->lines, path, JSON_MAX_LINE);
}

void reader_open_stream(struct reader *reader, const char *name, FILE *stream)
{
	*reader = (struct reader){
		.lines = { .name = name,
			   .stream = stream,
			   .limit = JSON_MAX_LINE },
	};
}

void reader_close(struct reader *reader)
{
	lines_close(&reader->lines);
}

enum read_result reader_next(struct reader *reader,
			     struct bctr_snapshot **snapshot)
{
	for (;;) {
		enum read_result result = read_json_object(
			&reader->lines, &reader->on_profile, snapshot);

		if (result != READ_OK)
			return result;
		if (*snapshot) {
			reader->dumps++;
			return READ_OK;
		}
		reader->profiles++;
	}
}

enum status reader_expect_some(const struct reader *reader)
{
	if (reader->dumps || reader->profiles)
		return STATUS_OK;
	return fail(
		"%s: no whole dump; a program writes none if it never uses benchctr, or if a signal or _exit() ends it before the first (BENCHCTR_INTERVAL dumps earlier)",
		reader->lines.name);
}
