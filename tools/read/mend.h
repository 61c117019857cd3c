/* SPDX-License-Identifier: MIT */
/*
 * Respells what scripts and editors write and JSON forbids: NaN and Infinity
 * become a number too large, half of a surrogate pair becomes U+FFFD, and a
 * control character in a string is escaped.
 */
#ifndef TOOLS_READ_MEND_H
#define TOOLS_READ_MEND_H

#include "lib/base/parse.h"
#include "lib/base/text_stream.h"

/* Start with zeros, for each object. Free mended.bytes. */
struct mender {
	struct text mended;
	bool in_string;
};

/* May point `text` at a copy. It lies within a string. False without memory. */
bool mend(struct mender *mender, struct span *text);

#endif
