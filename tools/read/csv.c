// SPDX-License-Identifier: MIT
/* Finds the header, and where each dump begins and ends. */
#include "tools/read/csv.h"
#include "tools/common/words.h"
#include "tools/read/csv_dump.h"
#include "tools/read/seen.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A title, or a spreadsheet's "sep=;", may stand above the header. */
#define MAX_LINES_ABOVE 10
#define SEPARATORS ",;\t|"

struct csv_reader {
	struct lines *lines;
	struct row row;
	struct csv_dump dump;
	struct seen seen;
	uint64_t last_line;
	bool row_waits; /* it has been read, and ended the dump before it */
	bool short_rows; /* the file leaves out empty fields at the end */
	bool warned_of_kind;
};

/* Unlike a title, a row of data must not be skipped. */
static bool is_data(const struct row *row)
{
	for (size_t i = 0; row->record.n > 6 && i < row->record.n; i++)
		for (size_t j = 0; j < ARRAY_SIZE(reason_words); j++)
			if (!strcasecmp(trim(row->record.fields[i]),
					reason_words[j]))
				return true;
	return false;
}

/* Leaves the line split by the separator that passed the test. */
static bool splits_as(bool (*test)(const struct row *), struct row *row,
		      const struct lines *lines)
{
	for (const char *separator = SEPARATORS; *separator; separator++) {
		row->record.separator = *separator;
		row->status = row->status ?: record_split(&row->record, lines);
		if (!row->status && test(row))
			return true;
	}
	return false;
}

static enum status find_header(struct csv_reader *csv)
{
	struct lines *lines = csv->lines;
	uint64_t first = lines->number;
	char start[31];

	snprintf(start, sizeof(start), "%s", lines->text);
	for (int i = 0; i <= MAX_LINES_ABOVE; i++) {
		enum read_result result = lines_next(lines);

		if (result == READ_FAILED)
			return STATUS_FAILED;
		if (result == READ_END)
			break;
		if (splits_as(row_is_header, &csv->row, lines)) {
			/* Again, as a row, which is held to the limits. */
			lines->again = true;
			lines->limit = RECORD_MAX_BYTES;
			if (record_next(&csv->row.record, lines) != READ_OK)
				return STATUS_FAILED;
			return row_take_header(&csv->row);
		}
		if (splits_as(is_data, &csv->row, lines))
			return fail_line(lines,
					 "a CSV row with no header above it");
		if (csv->row.status)
			return STATUS_FAILED;
	}
	return fail_at(
		lines->name, first,
		"not a dump, which starts with { or with the CSV header seq,reason,...: it starts \"%s\"",
		start);
}

struct csv_reader *csv_open(struct lines *lines)
{
	struct csv_reader *csv = calloc(1, sizeof(*csv));

	if (!csv) {
		report("out of memory");
		return NULL;
	}
	csv->lines = lines;
	csv->row.file = lines->name;
	csv->row.place[COLUMN_SEQ] = SIZE_MAX;
	if (!find_header(csv))
		return csv;
	free(csv);
	return NULL;
}

void csv_close(struct csv_reader *csv)
{
	if (csv)
		csv_dump_clear(&csv->dump);
	free(csv);
}

static struct bctr_snapshot_info get_info(struct row *row)
{
	struct bctr_snapshot_info info = { .size = sizeof(info) };
	const char *window = row_text(row, COLUMN_WINDOW);
	const char *process = row_unguarded(row, COLUMN_PROCESS);

	info.seq = row_number(row, COLUMN_SEQ, UINT64_MAX);
	info.reason = row_choice(row, COLUMN_REASON, reason_words,
				 ARRAY_SIZE(reason_words));
	info.window = *window ? window : NULL;
	info.pid = row_number(row, COLUMN_PID, INT32_MAX);
	info.process = *process ? process : NULL;
	info.time_ms = row_optional(row, COLUMN_TIME_MS, UINT64_MAX);
	info.elapsed_ns = row_optional(row, COLUMN_ELAPSED_NS, UINT64_MAX);
	info.interval_ns = row_optional(row, COLUMN_INTERVAL_NS, UINT64_MAX);
	return info;
}

static bool same_dump(const struct bctr_snapshot_info *a,
		      const struct bctr_snapshot_info *b)
{
	return a->seq == b->seq && a->reason == b->reason && a->pid == b->pid &&
	       a->time_ms == b->time_ms && a->elapsed_ns == b->elapsed_ns &&
	       a->interval_ns == b->interval_ns &&
	       !strcmp(a->window ?: "", b->window ?: "") &&
	       !strcmp(a->process ?: "", b->process ?: "");
}

/* Whether what is left of a torn row shows that it is of a later dump. */
static bool differs(const struct row *row, enum column column, uint64_t number)
{
	const char *word = row_word(row, column);
	bool is_cut = row->place[column] + 1 >= row->record.n;
	char digits[21];

	snprintf(digits, sizeof(digits), "%" PRIu64, number);
	return *word && strncmp(word, digits, strlen(word) + !is_cut) != 0;
}

static bool may_be_of(const struct row *row,
		      const struct bctr_snapshot_info *info)
{
	return !differs(row, COLUMN_SEQ, info->seq) &&
	       !differs(row, COLUMN_PID, info->pid) &&
	       !differs(row, COLUMN_TIME_MS, info->time_ms);
}

static bool is_drawn_by_library(const char *process)
{
	return *process == 'p' && strlen(process) == 25 &&
	       strspn(process + 1, "0123456789abcdef") == 24;
}

/* What is left of an identifier would pass for that of another process. */
static bool ends_within_process(const struct csv_reader *csv)
{
	const struct bctr_snapshot_info *before =
		bctr_snapshot_get_info(csv->dump.snapshot);
	const struct row *row = &csv->row;
	const char *process = row_unguarded(row, COLUMN_PROCESS);

	if (!before || !before->process || row->record.n > row->header_fields ||
	    row->place[COLUMN_PROCESS] != row->header_fields - 1 ||
	    strlen(process) >= strlen(before->process))
		return false;
	if (csv->lines->unterminated && row->record.n == row->header_fields)
		return true;
	/* The library ends a line that was cut off before it appends. */
	if (row->record.n < row->header_fields)
		return !csv->short_rows &&
		       strcmp(row_word(row, COLUMN_PID), "0") != 0;
	/* Other writers' differ in length: "run-1" may follow "run-10". */
	if (!is_drawn_by_library(before->process))
		return false;
	if (!*process)
		return may_be_of(row, before);
	return !differs(row, COLUMN_PID, before->pid) &&
	       !strncmp(process, before->process, strlen(process));
}

/* Some programs drop empty fields at the end, but every row has a status. */
static bool is_torn(struct csv_reader *csv)
{
	const struct row *row = &csv->row;

	if (row->record.quote_open || ends_within_process(csv))
		return true;
	if (row->record.n >= row->width)
		return false;
	if (!*row_word(row, COLUMN_STATUS) ||
	    (csv->lines->unterminated && !csv->short_rows))
		return true;
	csv->short_rows = true;
	return false;
}

static bool is_same_word(const struct row *row, enum column column,
			 const char *word)
{
	return *word && !strcmp(row_word(row, column), word);
}

/*
 * Leaves out the dump that it belongs to, whose other rows are lost too. What
 * follows must be the start of another dump, and is left waiting.
 */
static enum read_result skip_torn_row(struct csv_reader *csv)
{
	const struct bctr_snapshot_info *info =
		bctr_snapshot_get_info(csv->dump.snapshot);
	struct row *row = &csv->row;
	bool spoils_dump = info && may_be_of(row, info);
	size_t n_fields = row->record.n;
	uint64_t line = row->record.line;
	char elapsed[21] = "";
	enum read_result result;

	if (row->place[COLUMN_ELAPSED_NS] < n_fields - 1)
		snprintf(elapsed, sizeof(elapsed), "%s",
			 row_word(row, COLUMN_ELAPSED_NS));
	result = record_next(&row->record, csv->lines);
	if (result == READ_FAILED)
		return result;
	if (result == READ_OK && !row_is_header(row) &&
	    (is_torn(csv) || (info && may_be_of(row, info)) ||
	     is_same_word(row, COLUMN_ELAPSED_NS, elapsed))) {
		row->status = fail_at(
			row->file, line,
			"the row is cut off, or has another separator: it has %zu of the header's %zu fields",
			n_fields, row->header_fields);
		return READ_FAILED;
	}
	lines_skip_dump(csv->lines, line, result == READ_END);
	if (spoils_dump)
		csv_dump_clear(&csv->dump);
	csv->row_waits = result == READ_OK;
	return result;
}

static void check_width(struct row *row)
{
	for (size_t i = row->header_fields; i < row->record.n; i++)
		if (*trim(row->record.fields[i]))
			refuse_row(
				row,
				"the row has %zu fields, and the header %zu; a name that holds '%c' must be in double quotes",
				row->record.n, row->header_fields,
				row->record.separator);
}

/* False if the row is of the next dump, and must wait. */
static bool take_row(struct csv_reader *csv)
{
	struct bctr_snapshot_info info;
	struct csv_dump *dump = &csv->dump;
	struct row *row = &csv->row;

	check_width(row);
	info = get_info(row);
	if (row->status)
		return true;
	if (dump->snapshot &&
	    !same_dump(&info, bctr_snapshot_get_info(dump->snapshot)))
		return false;
	if (!dump->snapshot && seen_before(&csv->seen, &info))
		refuse_row(
			row,
			"the rows of dump %" PRIu64
			" of pid %d are not together, as if the file was sorted; sort it by time_ms, pid and seq",
			info.seq, info.pid);
	else if (!dump->snapshot)
		csv_dump_begin(dump, row, &info);
	if (row->status || csv_dump_add(dump, row) || csv->warned_of_kind)
		return true;
	csv->warned_of_kind = true;
	report_at(
		row->file, row->record.line,
		"warning: rows of unknown kinds, such as \"%.40s\", are skipped",
		row_word(row, COLUMN_KIND));
	return true;
}

/* READ_OK if another dump follows the one that it has gathered. */
static enum read_result gather(struct csv_reader *csv)
{
	struct row *row = &csv->row;

	while (!row->status) {
		enum read_result result =
			csv->row_waits ? READ_OK :
					 record_next(&row->record, csv->lines);

		if (result != READ_OK)
			return result;
		csv->row_waits = false;
		/* Files are joined with cat. */
		if (row_is_header(row)) {
			csv->seen.headers++;
			if (!row_take_header(row) && csv->dump.snapshot)
				return READ_OK;
			continue;
		}
		if (is_torn(csv)) {
			result = skip_torn_row(csv);
			if (result != READ_OK)
				return result;
			continue;
		}
		csv->row_waits = !take_row(csv);
		if (csv->row_waits)
			return READ_OK;
		csv->last_line = row->record.line;
	}
	return READ_FAILED;
}

enum read_result csv_next(struct csv_reader *csv,
			  struct bctr_snapshot **snapshot)
{
	enum read_result result = gather(csv);

	*snapshot = NULL;
	if (result == READ_FAILED || !csv->dump.snapshot)
		return result;
	*snapshot = csv_dump_finish(&csv->dump, &csv->row);
	return *snapshot ? READ_OK : READ_FAILED;
}

uint64_t csv_last_line(const struct csv_reader *csv)
{
	return csv->last_line;
}
