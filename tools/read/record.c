// SPDX-License-Identifier: MIT
#include "tools/read/record.h"
#include "tools/common/words.h"

#include <string.h>

#define BLANKS " \t"

char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && strchr(BLANKS, text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, BLANKS);
}

static void add_text(void *text, size_t length, void *context)
{
	struct record *record = context;

	if (length)
		memcpy(record->text + record->length, text, length);
	record->length += length;
}

static void add_field(void *text, size_t length, void *context)
{
	struct record *record = context;

	add_text(text, length, record);
	record->text[record->length++] = '\0';
	if (record->n < RECORD_MAX_FIELDS)
		record->fields[record->n++] =
			record->text + record->field_start;
	else
		record->too_large = true;
	record->field_start = record->length;
}

static void end_row(int terminator, void *record)
{
	((struct record *)record)->quote_open = false;
}

static int is_space(unsigned char c)
{
	return c == ' ';
}

static int is_never(unsigned char c)
{
	return false;
}

/*
 * After a quote within a field, the rest of the field is taken as it stands.
 * libcsv's own lenient mode would run on into the next fields.
 */
static char *add_stray_text(struct record *record, char *from)
{
	char *next = strchrnul(from, record->separator), *end = next;

	while (record->trim && from[-1] == ' ')
		from--;
	while (record->trim && end[-1] == ' ')
		end--;
	csv_fini(&record->parser, add_text, NULL, record);
	add_text(from, end - from, record);
	if (!*next)
		add_field(NULL, 0, record);
	return next;
}

static void add_line(struct record *record, const struct lines *lines)
{
	struct csv_parser *parser = &record->parser;
	char *from = lines->text, *end = from + lines->length;

	record->bytes_read += lines->length + 1;
	record->too_large |= record->bytes_read > RECORD_MAX_BYTES;
	while (!record->too_large) {
		from += csv_parse(parser, from, end - from, add_field, NULL,
				  record);
		if (csv_error(parser) != CSV_EPARSE)
			break;
		from = add_stray_text(record, from);
	}
	if (!record->too_large && !csv_error(parser))
		csv_parse(parser, "\n", 1, add_field, end_row, record);
}

static bool wants_line(struct record *record)
{
	return record->quote_open && !record->too_large &&
	       !csv_error(&record->parser);
}

static void begin(struct record *record, const struct lines *lines)
{
	record->line = lines->number;
	record->quote_open = true;
	record->too_large = false;
	record->n = record->length = 0;
	record->field_start = record->bytes_read = 0;
	csv_init(&record->parser, CSV_STRICT | CSV_REPALL_NL);
	csv_set_delim(&record->parser, record->separator);
	csv_set_space_func(&record->parser, record->trim ? is_space : is_never);
	add_line(record, lines);
}

static enum status finish(struct record *record, const struct lines *lines)
{
	int error = csv_error(&record->parser);

	/* A field whose quote is open counts too, without the line's end. */
	if (wants_line(record)) {
		csv_fini(&record->parser, add_text, NULL, record);
		record->length--;
		add_field(NULL, 0, record);
	}
	csv_free(&record->parser);
	return error ? fail_line(lines, "out of memory") : STATUS_OK;
}

enum status record_split(struct record *record, const struct lines *lines)
{
	begin(record, lines);
	return finish(record, lines);
}

/* As the library writes one, when it appends to a file that was cut off. */
static bool starts_row(const char *text)
{
	size_t digits = strspn(text, "0123456789");

	if (!digits || text[digits] != ',')
		return !strncmp(text, "seq,reason,", strlen("seq,reason,"));
	text += digits + 1;
	for (size_t i = 0; i < ARRAY_SIZE(reason_words); i++) {
		size_t length = strlen(reason_words[i]);

		if (!strncmp(text, reason_words[i], length) &&
		    text[length] == ',')
			return true;
	}
	return false;
}

static enum read_result read_record(struct record *record, struct lines *lines)
{
	enum read_result result = lines_next(lines);
	bool spans_lines = false;

	if (result != READ_OK)
		return result;
	begin(record, lines);
	while (wants_line(record) && (result = lines_next(lines)) == READ_OK) {
		lines->again = starts_row(lines->text);
		if (lines->again)
			break;
		add_line(record, lines);
		spans_lines = true;
	}
	if (finish(record, lines) || result == READ_FAILED)
		return READ_FAILED;
	if (record->quote_open && spans_lines)
		report_at(
			lines->name, record->line,
			"a quote is never closed, in a row's %d bytes at most",
			RECORD_MAX_BYTES);
	else if (record->too_large)
		report_at(
			lines->name, record->line,
			"the row is past the limit of %d bytes and %d columns",
			RECORD_MAX_BYTES, RECORD_MAX_FIELDS);
	else
		return READ_OK;
	return READ_FAILED;
}

static bool is_blank(const struct record *record)
{
	for (size_t i = 0; i < record->n; i++)
		if (record->fields[i][strspn(record->fields[i], BLANKS)])
			return false;
	return true;
}

enum read_result record_next(struct record *record, struct lines *lines)
{
	enum read_result result;

	do
		result = read_record(record, lines);
	while (result == READ_OK && is_blank(record));
	return result;
}
