/* SPDX-License-Identifier: MIT */
/* Keeps any bytes as mere text. Inline, as both libraries write graphs. */
#ifndef LIB_BASE_DOT_H
#define LIB_BASE_DOT_H

#include "lib/base/utf8.h"

#include <stdio.h>

/* Graphviz refuses very long runs of text, and very wide nodes. */
#define MAX_COLUMNS 120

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
