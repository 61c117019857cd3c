// SPDX-License-Identifier: MIT
#include "tools/read/reader.h"
#include "tools/read/csv.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int list_stores(struct reader *reader)
{
	return outside_stores(reader->path, BCTR_OUTSIDE_LIST,
			      (struct taker){ latest_expect, &reader->stored });
}

enum status reader_find_stores(struct reader *reader, const char *path)
{
	struct stat file;

	if (!path ||
	    (stat(path, &file) ? errno != ENOENT : !S_ISREG(file.st_mode)))
		return STATUS_OK;
	reader->path = path;
	/* The library's errors come again when the stores are read. */
	return list_stores(reader) > 0 ? STATUS_FAILED : STATUS_OK;
}

enum status reader_open(struct reader *reader, const char *path)
{
	enum status status;
	bool is_only_stored;

	*reader = (struct reader){ 0 };
	if (reader_find_stores(reader, strcmp(path, "-") ? path : NULL))
		return STATUS_FAILED;
	is_only_stored = reader->stored.processes.n && access(path, F_OK);
	status = lines_open(&reader->lines, is_only_stored ? "/dev/null" : path,
			    JSON_MAX_LINE);
	if (is_only_stored)
		reader->lines.name = path;
	return status;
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
	latest_clear(&reader->stored);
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

static enum read_result read_dump(struct reader *reader,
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

enum read_result reader_next(struct reader *reader,
			     struct bctr_snapshot **snapshot)
{
	enum read_result result = read_dump(reader, snapshot);

	if (!*snapshot || !latest_keep(&reader->stored, snapshot))
		return result;
	bctr_snapshot_free(*snapshot);
	*snapshot = NULL;
	return READ_FAILED;
}

static enum status take_stored(void *context, struct bctr_snapshot *dump)
{
	struct reader *reader = context;

	reader->dumps++;
	return latest_pass(&reader->stored, dump);
}

enum status reader_complete(struct reader *reader, uint32_t flags,
			    struct taker to)
{
	int result;

	if (!reader->path)
		return STATUS_OK;
	reader->stored.to = to;
	/* Later dumps of the processes that are left out are then kept. */
	if (flags & BCTR_OUTSIDE_ENDED && list_stores(reader) > 0)
		return STATUS_FAILED;
	result = outside_stores(reader->path, flags,
				(struct taker){ take_stored, reader });
	if (result >= 0)
		return result;
	report("%s: warning: a store is left out: %s", reader->path,
	       bctr_last_error());
	reader->lines.cut_dumps++;
	reader->path = NULL;
	return STATUS_OK;
}

/* One that has exited meanwhile has moved from its store to the file's end. */
static enum status read_late_dumps(struct reader *reader)
{
	struct bctr_snapshot *dump;
	enum read_result result;

	if (!reader->stored.processes.n || reader->lines.cut_dumps)
		return STATUS_OK;
	clearerr(reader->lines.stream);
	while ((result = read_dump(reader, &dump)) == READ_OK)
		if (latest_pass(&reader->stored, dump))
			return STATUS_FAILED;
	return result == READ_END ? STATUS_OK : STATUS_FAILED;
}

enum status reader_expect_some(const struct reader *reader)
{
	if (reader->dumps || reader->profiles)
		return STATUS_OK;
	return fail(
		"%s: no whole dump; a program writes none if it never uses benchctr, or if it ends by a signal or _exit() and its store is gone, or is on another machine",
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
	if (result != READ_END ||
	    reader_complete(reader, 0, (struct taker){ take, context }))
		return STATUS_FAILED;
	return read_late_dumps(reader) ?: reader_expect_some(reader);
}
