/* SPDX-License-Identifier: MIT */
/* Writing for people: when to use colour, and names that stay text. */
#ifndef TOOLS_COMMON_TERMINAL_H
#define TOOLS_COMMON_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

enum colour {
	COLOUR_PLAIN, /* ends any other */
	COLOUR_BOLD,
	COLOUR_DIM,
	COLOUR_RED,
	COLOUR_GREEN,
	COLOUR_YELLOW,
};

/* Only on a terminal that is not dumb, and never with NO_COLOR. */
bool use_colour(FILE *stream);

/* The escape sequence, or "" where use_colour() says no. */
const char *colour(FILE *stream, enum colour which);

/*
 * Text is UTF-8, whatever the locale. These show a '?' for each bad byte, and
 * for each character that a terminal would obey or that reorders a line. They
 * return the width in columns.
 */
size_t text_width(const char *text);
size_t put_safe_text(FILE *stream, const char *text);

/* As much as fits in `max_columns`, and in `size` bytes with its NUL. */
size_t copy_safe_text(char *buffer, size_t size, const char *text,
		      size_t max_columns);

/* In quotes, for programs. NULL is null. */
void put_json_string(FILE *stream, const char *text);

#endif
