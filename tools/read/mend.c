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

typedef uint8_t block __attribute__((vector_size(16)));

#define IS_SPECIAL(c) \
	(((c) < ' ') | ((c) == '\\') | ((c) == 'N') | ((c) == 'I'))

/* Sixteen bytes a step, or this would take a tenth of the time to read. */
static const char *skip_plain(const char *at, const char *end, bool *in_string)
{
	block bytes, special, quotes = { 0 };
	uint64_t halves[2];

	for (; end - at >= (ptrdiff_t)sizeof(block); at += sizeof(block)) {
		memcpy(&bytes, at, sizeof(block));
		special = (block)IS_SPECIAL(bytes);
		memcpy(halves, &special, sizeof(block));
		if (halves[0] | halves[1])
			break;
		quotes ^= (block)(bytes == '"') & 1;
	}
	memcpy(halves, &quotes, sizeof(block));
	*in_string ^= __builtin_parityll(halves[0] ^ halves[1]);
	for (; at < end && !IS_SPECIAL((uint8_t)*at); at++)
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
