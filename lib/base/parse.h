/* SPDX-License-Identifier: MIT */
/* Nothing here calls malloc, or depends on the locale. */
#ifndef LIB_BASE_PARSE_H
#define LIB_BASE_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
	const char *start;
	size_t length;
};

struct span bctr_trim(const char *start, size_t length);
struct span bctr_trimmed(const char *value);

/*
 * Takes the next item, trimmed, off a list that commas separate. Empty items
 * are skipped, and a comma after a backslash stays in its item.
 */
bool bctr_next_item(const char **list, struct span *item);

bool bctr_take_prefix(struct span *text, const char *word);
bool bctr_is_word(struct span text, const char *word);

struct unit {
	const char *name;
	uint64_t scale;
};

bool bctr_parse_amount(struct span text, const struct unit *units,
		       uint64_t *amount);
bool bctr_parse_whole(struct span text, uint64_t max, uint64_t *number);
int bctr_parse_switch(const char *value, bool *on);

/* Returns -EINVAL, and explains that the value is not one of `forms`. */
int bctr_refuse(const char *value, const char *forms);

/* A variable of the environment. A blank value is the same as none. */
const char *bctr_get_variable(const char *name);

/* Warns of the last error. A bad variable costs one line, and only itself. */
void bctr_ignore_variable(const char *name);

#endif
