// SPDX-License-Identifier: MIT
#include "tools/read/lines.h"
#include "tools/common/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_IDLE_ROOM (1 << 22)

void report_at(const char *file, uint64_t line, const char *format, ...)
{
	char message[1024], shown[sizeof(message)];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	for (char *tab = message; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	copy_safe_text(shown, sizeof(shown), message, SIZE_MAX);
	report("%s:%" PRIu64 ": %s", file, line, shown);
}

void lines_skip_dump(struct lines *lines, uint64_t line, bool is_last)
{
	lines->cut_dumps++;
	report_at(lines->name, line,
		  "warning: %s dump is cut off, and is left out",
		  is_last ? "the last" : "this");
}

static enum status start(struct lines *lines, const char *name, FILE *stream,
			 size_t limit)
{
	*lines = (struct lines){ .name = name,
				 .stream = stream,
				 .limit = limit };
	return stream ? STATUS_OK : fail("%s: %s", name, strerror(errno));
}

enum status lines_open(struct lines *lines, const char *path, size_t limit)
{
	if (!strcmp(path, "-"))
		return start(lines, "standard input", stdin, limit);
	return start(lines, path, fopen(path, "re"), limit);
}

enum status lines_open_text(struct lines *lines, const char *name,
			    const char *text)
{
	size_t length = strlen(text);

	return start(lines, name, fmemopen((char *)text, length, "r"), length);
}

void lines_close(struct lines *lines)
{
	if (lines->stream && lines->stream != stdin)
		fclose(lines->stream);
	free(lines->text);
}

static enum status grow(struct lines *lines)
{
	size_t room = 2 * lines->room ?: 256;
	char *larger;

	if (lines->length > lines->limit)
		return fail_line(lines,
				 "the line is past the limit of %zu bytes",
				 lines->limit);
	if (room > lines->limit)
		room = lines->limit + 1;
	larger = realloc(lines->text, room);
	if (!larger)
		return fail_line(lines, "out of memory");
	lines->text = larger;
	lines->room = room;
	return STATUS_OK;
}

/* From `c` to the end of the line or of the room. Gives the next character. */
static int copy_plain(struct lines *lines, int c)
{
	char *to = lines->text + lines->length,
	     *end = lines->text + lines->room;
	FILE *stream = lines->stream;

	while (to < end && (c > '\r' || (c > 0 && c != '\n' && c != '\r'))) {
		*to++ = c;
		c = getc_unlocked(stream);
	}
	lines->length = to - lines->text;
	return c;
}

/* Not getline(), which has no limit, and would take all of /dev/zero. */
static enum status read_line(struct lines *lines)
{
	int c = getc_unlocked(lines->stream);

	if (c == '\n' && lines->after_cr)
		c = getc_unlocked(lines->stream);
	lines->length = 0;
	lines->number += c != EOF;
	do {
		if (lines->length == lines->room && grow(lines))
			return STATUS_FAILED;
		c = copy_plain(lines, c);
	} while (lines->length == lines->room);
	if (!c)
		return fail_line(
			lines,
			"a NUL byte: this is not text (unpack an archive; save a workbook as CSV), or is UTF-16 and must be saved as UTF-8");
	if (ferror(lines->stream))
		return fail("%s: %s", lines->name, strerror(errno));
	lines->text[lines->length] = '\0';
	lines->after_cr = c == '\r';
	lines->unterminated = c == EOF;
	return STATUS_OK;
}

void lines_take(struct lines *lines, size_t length)
{
	lines->length -= length;
	lines->again = lines->length;
	memmove(lines->text, lines->text + length, lines->length + 1);
	if (!lines->again && lines->room > MAX_IDLE_ROOM) {
		free(lines->text);
		lines->text = NULL;
		lines->room = 0;
	}
}

enum read_result lines_next(struct lines *lines)
{
	const size_t mark = strlen(BYTE_ORDER_MARK);

	if (lines->again) {
		lines->again = false;
		return READ_OK;
	}
	while (!lines->unterminated) {
		if (read_line(lines))
			return READ_FAILED;
		/* On any line, since files are joined with cat. */
		if (!strncmp(lines->text, BYTE_ORDER_MARK, mark)) {
			lines->length -= mark;
			memmove(lines->text, lines->text + mark,
				lines->length + 1);
		}
		if (lines->text[strspn(lines->text, " \t\f")])
			return READ_OK;
	}
	return READ_END;
}
