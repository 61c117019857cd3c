// SPDX-License-Identifier: MIT
/* What a name may hold, and hashes of names. */
#include "lib/core/name.h"
#include "lib/base/error.h"
#include "lib/base/utf8.h"
#include "lib/base/util.h"

#include <benchctr/counter.h>
#include <stdio.h>
#include <string.h>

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
		length = utf8_decode(name + at, &code);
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

int bctr_check_description(const char *group, const char *name,
			   const char *unit, const char *text)
{
	int err = bctr_check_pair(group, name);

	if (!err && unit && unit[0])
		err = bctr_check_name(unit, BCTR_MAX_UNIT, "the unit");
	if (!err && text && text[0])
		err = bctr_check_name(text, BCTR_MAX_NAME, "the description");
	return err;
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

/* The length of a character that needs no escape, or else 0. */
static size_t shown_length(const char *text, size_t left)
{
	char bytes[4] = "";
	uint32_t code;
	size_t length;

	memcpy(bytes, text, min_size(left, sizeof(bytes)));
	length = utf8_decode(bytes, &code);
	return is_control(code) ? 0 : length;
}

static int escape_byte(char *shown, unsigned char byte)
{
	const char *named = byte == '\t' ? "\\t" :
			    byte == '\n' ? "\\n" :
			    byte == '\r' ? "\\r" :
					   NULL;

	return named ? stpcpy(shown, named) - shown :
		       snprintf(shown, sizeof("\\xff"), "\\x%02x", byte);
}

size_t bctr_escape_name(char *shown, const char *text, size_t size)
{
	const char *const last = shown + BCTR_MAX_NAME + 1 - sizeof("\\xff...");
	const char *const text_end = text + size;
	char *end = shown;

	while (text < text_end && end <= last) {
		size_t length;

		if (*text >= ' ' && *text <= '~') {
			*end++ = *text++;
		} else if ((length = shown_length(text, text_end - text))) {
			end = mempcpy(end, text, length);
			text += length;
		} else {
			end += escape_byte(end, *text++);
		}
	}
	if (text < text_end)
		end = stpcpy(end, "...");
	*end++ = '\0';
	return end - shown;
}
