/* SPDX-License-Identifier: MIT */
/*
 * fnmatch() with no flags, on UTF-8 whatever the locale. glibc's can run out of
 * memory, and adds 33 KiB to a static program. Inline, as the command shares
 * it.
 */
#ifndef LIB_BASE_WILDCARD_H
#define LIB_BASE_WILDCARD_H

#include "lib/base/utf8.h"

#include <string.h>

/* A byte that is not UTF-8 stands for itself. */
static inline uint32_t take_character(const char **text)
{
	uint32_t code;
	size_t length = utf8_decode(*text, &code);

	if (!length)
		return (unsigned char)*(*text)++;
	*text += length;
	return code;
}

static inline uint32_t take_escaped(const char **glob)
{
	*glob += (*glob)[0] == '\\' && (*glob)[1];
	return take_character(glob);
}

/* Takes one such as "[:digit:]", and returns the ends of its ranges; or NULL.
 */
static inline const char *take_class(const char **glob)
{
	static const char classes[][2][11] = {
		{ "[:alnum:]", "09AZaz" },   { "[:alpha:]", "AZaz" },
		{ "[:blank:]", "\t\t  " },   { "[:cntrl:]", "\1\37\177\177" },
		{ "[:digit:]", "09" },	     { "[:graph:]", "!~" },
		{ "[:lower:]", "az" },	     { "[:print:]", " ~" },
		{ "[:punct:]", "!/:@[`{~" }, { "[:space:]", "\t\r  " },
		{ "[:upper:]", "AZ" },	     { "[:xdigit:]", "09AFaf" },
	};

	for (size_t i = 0; i < sizeof(classes) / sizeof(*classes); i++) {
		size_t length = strlen(classes[i][0]);

		if (**glob == '[' && !strncmp(*glob, classes[i][0], length)) {
			*glob += length;
			return classes[i][1];
		}
	}
	return NULL;
}

/* Takes a character, a range or a class, and says whether it holds `code`. */
static inline bool take_member(const char **glob, uint32_t code)
{
	const char *ends = take_class(glob);
	uint32_t low, high;

	if (ends) {
		while (*ends && code > (uint32_t)ends[1])
			ends += 2;
		return *ends && code >= (uint32_t)ends[0];
	}
	low = high = take_escaped(glob);
	if ((*glob)[0] == '-' && (*glob)[1] && (*glob)[1] != ']') {
		++*glob;
		high = take_escaped(glob);
	}
	return low <= code && code <= high;
}

/* Takes what stands for one character, and says whether `code` will do. */
static inline bool take_wildcard(const char **glob, uint32_t code)
{
	const char *at = *glob + 1;
	bool is_negated = *at == '!' || *at == '^', holds = false;

	if (**glob == '?') {
		++*glob;
		return true;
	}
	if (**glob != '[')
		return take_escaped(glob) == code;
	at += is_negated;
	for (const char *first = at; *at && (*at != ']' || at == first);)
		holds |= take_member(&at, code);
	/* A bracket that is never closed is a plain character. */
	if (!*at)
		return take_character(glob) == code;
	*glob = at + 1;
	return holds != is_negated;
}

/* After a mismatch, the latest star takes one more character. */
static inline bool wildcard_matches(const char *glob, const char *text)
{
	const char *after_star = NULL, *starred = NULL;

	while (*text) {
		if (*glob == '*') {
			after_star = ++glob;
			starred = text;
			if (!*glob)
				return true;
		} else if (!*glob ||
			   !take_wildcard(&glob, take_character(&text))) {
			if (!after_star)
				return false;
			take_character(&starred);
			glob = after_star;
			text = starred;
		}
	}
	return !glob[strspn(glob, "*")];
}

#endif
