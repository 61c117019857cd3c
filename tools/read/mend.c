// SPDX-License-Identifier: MIT
#include "tools/read/mend.h"

#include <stdlib.h>
#include <string.h>

/* Whether it starts with an escape of 0xd000 plus one of these hundreds. */
static bool is_surrogate(const char *at, const char *hundreds)
{
	return !strncmp(at, "\\u", 2) && (at[2] | 0x20) == 'd' && at[3] &&
	       strchr(hundreds, at[3]) && at[4] && at[5];
}

/* The length of what is at `at`. Fills in `better` if that must change. */
static size_t respell(const char *at, bool in_string, char better[static 7])
{
	if (!in_string) {
		size_t length = !strncmp(at, "NaN", 3)	    ? 3 :
				!strncmp(at, "Infinity", 8) ? 8 :
							      0;

		if (length)
			snprintf(better, 7, "1e999");
		return length ?: 1;
	}
	if (is_surrogate(at, "89abAB") && is_surrogate(at + 6, "cdefCDEF"))
		return 12;
	if (is_surrogate(at, "89abcdefABCDEF")) {
		snprintf(better, 7, "\\ufffd");
		return 6;
	}
	if ((unsigned char)*at < ' ')
		snprintf(better, 7, "\\u%04x", (unsigned char)*at);
	return *at == '\\' ? 2 : 1;
}

/* In blocks of a fixed size, for which compilers use vectors. */
static const char *skip_plain(const char *at, const char *end, bool *in_string)
{
	for (; end - at >= 32; at += 32) {
		uint8_t special = 0, quotes = 0;

		for (int i = 0; i < 32; i++) {
			special |= ((uint8_t)at[i] < ' ') | (at[i] == '\\') |
				   (at[i] == 'N') | (at[i] == 'I');
			quotes ^= at[i] == '"';
		}
		if (special)
			break;
		*in_string ^= quotes;
	}
	for (; at < end && (uint8_t)*at >= ' ' && !strchr("\\NI", *at); at++)
		*in_string ^= *at == '"';
	return at;
}

bool mend(struct mender *mender, struct span *text)
{
	const char *at = text->start, *end = at + text->length, *copied = at;
	FILE *out = NULL;

	while ((at = skip_plain(at, end, &mender->in_string)) < end) {
		char better[7] = "";
		size_t length = respell(at, mender->in_string, better);

		if (length > (size_t)(end - at))
			break;
		if (*better && !out) {
			free(mender->mended.bytes);
			out = text_open(&mender->mended);
			if (!out)
				return false;
		}
		if (*better) {
			fwrite(copied, 1, at - copied, out);
			fputs(better, out);
			copied = at + length;
		}
		at += length;
	}
	if (!out)
		return true;
	fwrite(copied, 1, end - copied, out);
	if (fclose(out))
		return false;
	*text = (struct span){ mender->mended.bytes, mender->mended.length };
	return true;
}
