// SPDX-License-Identifier: MIT
#include "tools/read/reader.h"
#include "tools/read/csv.h"

#include <string.h>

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
	csv_close(reader->csv);
	lines_close(&reader->lines);
}

/* Formats that are known by their start, and cannot be read back. */
static const struct {
	const char *start;
	const char *what;
} others[] = {
	{ "benchctr dump", "a text dump, which is for people and hides rows" },
	{ "# HELP benchctr_",
	  "a Prometheus file, which has no deltas or times" },
	{ "benchctr_", "a Prometheus file, which has no deltas or times" },
	{ "static counters;",
	  "a graal file, which has no totals or processes" },
	{ "dynamic counters;",
	  "a graal file, which has no totals or processes" },
	{ "Profile of ", "a JIT profile as text" },
};

static enum status pick_format(struct reader *reader)
{
	struct lines *lines = &reader->lines;
	const char *text = lines->text + strspn(lines->text, " \t");

	lines->again = true;
	if (*text == '{')
		return STATUS_OK;
	if (*text == '[' && strchr("{", text[1 + strspn(text + 1, " \t")]))
		return fail_line(
			lines,
			"a JSON array, where dumps follow one another; jq -c '.[]' unpacks it");
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (!strncmp(text, others[i].start, strlen(others[i].start)))
			return fail_line(
				lines,
				"this is %s; only JSON and CSV are read, so write to a .json file, or set BENCHCTR_FORMAT=json",
				others[i].what);
	reader->csv = csv_open(lines);
	return reader->csv ? STATUS_OK : STATUS_FAILED;
}

static enum read_result start(struct reader *reader)
{
	enum read_result result = lines_next(&reader->lines);

	if (result != READ_OK)
		return result;
	reader->started = true;
	return pick_format(reader) ? READ_FAILED : READ_OK;
}

enum read_result reader_next(struct reader *reader,
			     struct bctr_snapshot **snapshot)
{
	enum read_result result = reader->started ? READ_OK : start(reader);

	*snapshot = NULL;
	while (result == READ_OK && !*snapshot) {
		result = reader->csv ? csv_next(reader->csv, snapshot) :
				       read_json(&reader->lines,
						 &reader->on_profile, snapshot);
		if (*snapshot)
			reader->dumps++;
		else if (result == READ_OK)
			reader->profiles++;
	}
	reader->line = reader->csv ? csv_last_line(reader->csv) :
				     reader->lines.number;
	return result;
}

enum status reader_expect_some(const struct reader *reader)
{
	if (reader->dumps || reader->profiles)
		return STATUS_OK;
	return fail(
		"%s: no whole dump; a program writes none if it never uses benchctr, or if a signal or _exit() ends it before the first (BENCHCTR_INTERVAL dumps earlier)",
		reader->lines.name);
}

enum status reader_each(struct reader *reader,
			enum status (*take)(void *, struct bctr_snapshot *),
			void *context)
{
	struct bctr_snapshot *dump;
	enum read_result result;

	while ((result = reader_next(reader, &dump)) == READ_OK)
		if (take(context, dump))
			return STATUS_FAILED;
	return result == READ_END ? reader_expect_some(reader) : STATUS_FAILED;
}
