// SPDX-License-Identifier: MIT
#include "tools/report/data.h"
#include "lib/base/dot.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

/* A failure stays in the stream, for its owner to find. */
static __attribute__((format(printf, 2, 3))) void put(struct data *data,
						      const char *format, ...)
{
	va_list args;
	int length;

	va_start(args, format);
	length = vfprintf(data->out, format, args);
	va_end(args);
	if (length > 0)
		data->bytes += length;
}

static void put_string(struct data *data, const char *text)
{
	size_t at = 0, length;

	put(data, "\"");
	for (; text[at]; at += length ?: 1) {
		unsigned char byte = text[at];

		/* Names of files, and in profiles, can hold any bytes. */
		length = printable_length((const unsigned char *)text + at);
		if (at + (length ?: 1) > (data->max_text ?: MAX_TEXT))
			break;
		/* Both "</script" and "<!--" change how HTML is parsed. */
		if (byte < ' ' || strchr("\"\\<", byte))
			put(data, "\\u%04x", byte);
		else if (length)
			put(data, "%.*s", (int)length, text + at);
		else
			put(data, REPLACEMENT_CHARACTER);
	}
	put(data, "%s\"", text[at] ? "\\u2026" : "");
}

static void put_key(struct data *data, const char *key)
{
	if (data->needs_comma)
		put(data, ",");
	if (key) {
		put_string(data, key);
		put(data, ":");
	}
	data->needs_comma = true;
}

void put_open(struct data *data, const char *key, char bracket)
{
	put_key(data, key);
	put(data, "%c", bracket);
	data->needs_comma = false;
}

void put_close(struct data *data, char bracket)
{
	put(data, "%c", bracket);
	data->needs_comma = true;
}

void put_text(struct data *data, const char *key, const char *text)
{
	put_key(data, key);
	put_string(data, text);
}

void put_json(struct data *data, const char *key, const char *json)
{
	put_key(data, key);
	put(data, "%s", json);
}

void put_flag(struct data *data, const char *key, bool value)
{
	put_json(data, key, value ? "true" : "false");
}

void put_count(struct data *data, const char *key, wide_count value)
{
	const uint64_t split = UINT64_C(10000000000000000000);

	put_key(data, key);
	if (value < split)
		put(data, "\"%" PRIu64 "\"", (uint64_t)value);
	else
		put(data, "\"%" PRIu64 "%019" PRIu64 "\"",
		    (uint64_t)(value / split), (uint64_t)(value % split));
}

void put_signed(struct data *data, const char *key, int64_t value)
{
	put_key(data, key);
	put(data, "\"%" PRId64 "\"", value);
}

void put_integer(struct data *data, const char *key, int64_t value)
{
	put_key(data, key);
	put(data, "%" PRId64, value);
}

void put_rounded(struct data *data, const char *key, double value, int digits)
{
	put_key(data, key);
	if (isfinite(value))
		put(data, "%.*g", digits, value);
	else
		put(data, "null");
}

void put_real(struct data *data, const char *key, double value)
{
	put_rounded(data, key, value, 7);
}

struct list list_begin(struct data *data, const char *key, size_t max_rows,
		       size_t max_bytes)
{
	put_open(data, key, '{');
	put_open(data, "rows", '[');
	return (struct list){ .data = data,
			      .max_rows = max_rows,
			      .max_end = data->bytes + max_bytes };
}

bool list_next(struct list *list)
{
	if (list->rows == list->max_rows || list->data->bytes >= list->max_end)
		return false;
	if (list->rows++)
		put_close(list->data, '}');
	put_open(list->data, NULL, '{');
	return true;
}

void list_end(struct list *list, uint64_t all)
{
	if (list->rows)
		put_close(list->data, '}');
	put_close(list->data, ']');
	put_key(list->data, "hidden");
	put(list->data, "%" PRIu64, all - list->rows);
	put_close(list->data, '}');
}
