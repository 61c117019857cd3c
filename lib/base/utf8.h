/* SPDX-License-Identifier: MIT */
/* UTF-8, whatever the locale. Inline, as the command shares it. */
#ifndef LIB_BASE_UTF8_H
#define LIB_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* The length of the character at `text`, or 0 if that is not UTF-8. */
static inline size_t utf8_decode(const char *text, uint32_t *code)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

	*code = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	*code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < smallest[length] || *code > 0x10ffff ||
	    (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

static inline bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

/* Unicode's Bidi_Control characters. They reorder the text round them. */
static inline bool is_direction_mark(uint32_t code)
{
	return code == 0x61c || code == 0x200e || code == 0x200f ||
	       (code >= 0x202a && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

/* The bytes of a character that SVG, which is XML, can hold; or else 0. */
static inline size_t printable_length(const unsigned char *text)
{
	uint32_t code;
	size_t length = utf8_decode((const char *)text, &code);

	if (is_control(code) || is_direction_mark(code) || (code | 1) == 0xffff)
		return 0;
	return length;
}

/* Turns each byte of a control character, or of bad UTF-8, into '?'. */
static inline void make_printable(char *text)
{
	while (*text) {
		uint32_t code;
		size_t length = utf8_decode(text, &code);

		if (length && !is_control(code))
			text += length;
		else
			*text++ = '?';
	}
}

#endif
