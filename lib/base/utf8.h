/* SPDX-License-Identifier: MIT */
/* Marks of direction, which no output for people may pass on from a name. */
#ifndef LIB_BASE_UTF8_H
#define LIB_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

/* Unicode's Bidi_Control characters. They reorder the text round them. */
static inline bool is_direction_mark(uint32_t code)
{
	return code == 0x61c || code == 0x200e || code == 0x200f ||
	       (code >= 0x202a && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

#endif
