// SPDX-License-Identifier: MIT
/* What a name may hold, and lists of names. Independent of the locale. */
#include "lib/base/text.h"
#include "lib/base/error.h"

#include <benchctr/counter.h>
#include <string.h>

/* The length of the character at `text`, or 0 if that is not UTF-8. */
static size_t decode(const char *text, uint32_t *code)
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

static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

int bctr_check_name(const char *name, size_t max_bytes, const char *what)
{
	size_t length;
	uint32_t code;

	if (!name)
		return bctr_fail_null(what);
	if (!name[0])
		return bctr_fail(EINVAL, "%s is empty", what);
	if (strnlen(name, max_bytes + 1) > max_bytes)
		return bctr_fail(ENAMETOOLONG,
				 "%s \"%.40s...\" is longer than %zu bytes",
				 what, name, max_bytes);
	for (size_t at = 0; name[at]; at += length) {
		length = 1;
		if (name[at] >= ' ' && name[at] <= '~')
			continue;
		length = decode(name + at, &code);
		if (!length)
			return bctr_fail(
				EINVAL, "%s \"%.60s\" is not UTF-8 at byte %zu",
				what, name, at);
		if (is_control(code))
			return bctr_fail(
				EINVAL,
				"%s \"%.60s\" has the control character U+%04X at byte %zu",
				what, name, code, at);
	}
	return 0;
}

int bctr_check_pair(const char *group, const char *name)
{
	return bctr_check_name(group, BCTR_MAX_GROUP, "the group") ?:
		       bctr_check_name(name, BCTR_MAX_NAME, "the name");
}

void bctr_make_printable(char *text)
{
	while (*text) {
		uint32_t code;
		size_t length = decode(text, &code);

		if (length && !is_control(code))
			text += length;
		else
			*text++ = '?';
	}
}

/* FNV-1a, with the terminator, so that "ab", "c" differs from "a", "bc". */
static uint64_t hash_string(uint64_t hash, const char *text)
{
	do {
		hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
	} while (*text++);
	return hash;
}

uint64_t bctr_hash_pair(uint64_t hash, const char *group, const char *name)
{
	return hash_string(hash_string(hash, group), name);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

/* Eight bytes a step, where FNV waits for a multiplication at each. */
static uint64_t mix_string(uint64_t hash, const char *text)
{
	size_t left = strlen(text);
	uint64_t word;

	for (; left >= sizeof(word); left -= sizeof(word)) {
		memcpy(&word, text, sizeof(word));
		hash = mix(hash, word);
		text += sizeof(word);
	}
	for (word = 0; left; left--)
		word = word << 8 | (unsigned char)*text++;
	return mix(hash, word);
}

uint64_t bctr_hash_names(const char *group, const char *name, const char *label)
{
	uint64_t hash = mix_string(mix_string(PAIR_HASH_START, group), name);

	return mix(label ? mix_string(hash, label) : hash, 0);
}

static bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

struct span bctr_trim(const char *start, size_t length)
{
	while (length && is_blank(start[length - 1]))
		length--;
	for (; length && is_blank(*start); length--)
		start++;
	return (struct span){ start, length };
}

bool bctr_next_item(const char **list, struct span *item)
{
	while (*list && **list) {
		const char *end = *list;

		while (*end && *end != ',')
			end += end[0] == '\\' && end[1] ? 2 : 1;
		*item = bctr_trim(*list, end - *list);
		*list = *end ? end + 1 : end;
		if (item->length)
			return true;
	}
	return false;
}
