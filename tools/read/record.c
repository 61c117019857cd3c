// SPDX-License-Identifier: MIT
#include "tools/read/record.h"
#include "tools/read/words.h"

#include <string.h>

#define BLANKS " \t"

char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && strchr(BLANKS, text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, BLANKS);
}

static const char *copy_quoted(struct record *record, const char *from)
{
	for (; *from; from++) {
		if (*from == '"' && *++from != '"') {
			record->quote_open = false;
			break;
		}
		record->text[record->length++] = *from;
	}
	return from;
}

static const char *copy_plain(struct record *record, const char *from)
{
	const char *end = strchrnul(from, record->separator);
	size_t length = end - from;

	while (record->trim && length && from[length - 1] == ' ')
		length--;
	memcpy(record->text + record->length, from, length);
	record->length += length;
	return end;
}

static bool append_line(struct record *record, const struct lines *lines)
{
	const char *from = lines->text;

	if (lines->length >= RECORD_MAX_BYTES - record->length)
		return false;
	if (record->quote_open)
		record->text[record->length - 1] = '\n';
	do {
		if (!record->quote_open) {
			if (record->n == RECORD_MAX_FIELDS)
				return false;
			record->fields[record->n++] =
				record->text + record->length;
			if (record->trim)
				from += strspn(from, " ");
			record->quote_open = *from == '"';
			from += record->quote_open;
		}
		if (record->quote_open)
			from = copy_quoted(record, from);
		from = copy_plain(record, from);
		record->text[record->length++] = '\0';
	} while (*from++);
	return true;
}

bool record_split(struct record *record, const struct lines *lines)
{
	record->line = lines->number;
	record->quote_open = false;
	record->n = 0;
	record->length = 0;
	return append_line(record, lines);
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
	bool fits, spans_lines = false;

	if (result != READ_OK)
		return result;
	fits = record_split(record, lines);
	while (fits && record->quote_open &&
	       (result = lines_next(lines)) == READ_OK) {
		lines->again = starts_row(lines->text);
		if (lines->again)
			break;
		fits = append_line(record, lines);
		spans_lines = true;
	}
	if (result == READ_FAILED)
		return result;
	if (record->quote_open && spans_lines)
		report_at(
			lines->name, record->line,
			"a quote is never closed, in a row's %d bytes at most",
			RECORD_MAX_BYTES);
	else if (!fits)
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
