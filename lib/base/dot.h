/* SPDX-License-Identifier: MIT */
/* Keeps any bytes as mere text. Inline, as both libraries write graphs. */
#ifndef LIB_BASE_DOT_H
#define LIB_BASE_DOT_H

#include "lib/base/utf8.h"

#include <stdio.h>

/* Graphviz refuses very long runs of text, and very wide nodes. */
#define MAX_COLUMNS 120

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* The bytes of a character that SVG, which is XML, can hold; or else 0. */
static inline size_t printable_length(const unsigned char *text)
{
	static const uint32_t least[] = { 0, 0x20, 0xa0, 0x800, 0x10000 };
	uint32_t code = text[0];
	size_t length = 1;

	if (code >= 0x7f) {
		if (code < 0xc0 || code > 0xf4)
			return 0;
		length = code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;
		code &= 0x7fu >> length;
	}
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff ||
	    (code >= 0xd800 && code <= 0xdfff) || (code | 1) == 0xffff)
		return 0;
	return is_direction_mark(code) ? 0 : length;
}

/* Returns how many bytes that took from `text`. */
static inline size_t write_dot_character(FILE *stream, const char *text)
{
	size_t length = printable_length((const unsigned char *)text);

	if (*text == '"' || *text == '\\')
		fprintf(stream, "\\%c", *text);
	else if (*text == '&')
		fputs("&amp;", stream);
	else if (*text == '\t')
		fputc(' ', stream);
	else if (length)
		fwrite(text, 1, length, stream);
	else
		fputs(REPLACEMENT_CHARACTER, stream);
	return length ?: 1;
}

/* Each line ends with \l, which sets it flush left. */
static inline void write_dot_lines(FILE *stream, const char *text)
{
	while (text && *text) {
		for (int n = 0; *text && *text != '\n' && n < MAX_COLUMNS; n++)
			text += write_dot_character(stream, text);
		fputs("\\l", stream);
		text += *text == '\n';
	}
}

#endif
