// SPDX-License-Identifier: MIT
/* Settings as people type them: in any case, and with blanks round them. */
#include "lib/base/parse.h"
#include "lib/base/error.h"
#include "lib/base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

struct span bctr_trimmed(const char *value)
{
	return bctr_trim(value, strlen(value));
}

int bctr_refuse(const char *value, const char *forms)
{
	struct span text = bctr_trimmed(value);

	return bctr_fail(EINVAL, "\"%.*s\" is not %s",
			 (int)min_size(text.length, 40), text.start, forms);
}

/* Not strncasecmp(): in a Turkish locale, 'I' is not the capital of 'i'. */
bool bctr_take_prefix(struct span *text, const char *word)
{
	size_t length = strlen(word);

	if (length > text->length)
		return false;
	for (size_t i = 0; i < length; i++) {
		char a = text->start[i], letter = word[i] | 0x20;

		if (a != word[i] &&
		    !(letter >= 'a' && letter <= 'z' && (a | 0x20) == letter))
			return false;
	}
	*text = bctr_trim(text->start + length, text->length - length);
	return true;
}

bool bctr_is_word(struct span text, const char *word)
{
	return bctr_take_prefix(&text, word) && !text.length;
}

/*
 * A decimal number and one of the units, which end with a NULL name. Not
 * strtod(): in the host's locale the point may be a comma.
 */
bool bctr_parse_amount(struct span text, const struct unit *units,
		       uint64_t *amount)
{
	uint64_t digits = 0, divisor = 0;
	unsigned __int128 scaled;
	size_t n_digits = 0;

	for (; text.length; text.start++, text.length--) {
		if (*text.start == '.' && !divisor) {
			divisor = 1;
		} else if (*text.start >= '0' && *text.start <= '9') {
			digits = digits * 10 + (*text.start - '0');
			divisor *= 10;
			n_digits++;
		} else {
			break;
		}
	}
	text = bctr_trim(text.start, text.length);
	while (units->name && !bctr_is_word(text, units->name))
		units++;
	if (!units->name || n_digits < 1 || n_digits > 18)
		return false;
	scaled = (unsigned __int128)digits * units->scale / (divisor ?: 1);
	/* 0 switches things off, so no other number may be rounded to it. */
	*amount = scaled ?: digits != 0;
	return scaled <= INT64_MAX;
}

bool bctr_parse_whole(struct span text, uint64_t max, uint64_t *number)
{
	static const struct unit bare[] = { { "", 1 }, { NULL, 0 } };

	return !memchr(text.start, '.', text.length) &&
	       bctr_parse_amount(text, bare, number) && *number <= max;
}

int bctr_parse_switch(const char *value, bool *on)
{
	static const char *const words[] = { "0",  "1",	  "false", "true",
					     "no", "yes", "off",   "on" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (bctr_is_word(bctr_trimmed(value), words[i])) {
			*on = i % 2;
			return 0;
		}
	}
	return bctr_refuse(value, "one of 1, yes, true, on, 0, no, false, off");
}

const char *bctr_get_variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value && bctr_trimmed(value).length ? value : NULL;
}

void bctr_ignore_variable(const char *name)
{
	char prefix[64];

	snprintf(prefix, sizeof(prefix), "ignoring %s", name);
	bctr_warn(prefix);
}
