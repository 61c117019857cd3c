/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_TEXT_H
#define LIB_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int bctr_check_name(const char *name, size_t max_bytes, const char *what);
int bctr_check_pair(const char *group, const char *name);

/* Turns each byte that a name may not hold into '?'. */
void bctr_make_printable(char *text);

/* Continues `hash` over a pair. Fingerprints rest on it, so it is frozen. */
#define PAIR_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t bctr_hash_pair(uint64_t hash, const char *group, const char *name);

/* For hash tables of counters and cells. `label` may be NULL. */
uint64_t bctr_hash_names(const char *group, const char *name,
			 const char *label);

struct span {
	const char *start;
	size_t length;
};

struct span bctr_trim(const char *start, size_t length);

/*
 * Takes the next item, trimmed, off a list that commas separate. Empty items
 * are skipped, and a comma after a backslash stays in its item.
 */
bool bctr_next_item(const char **list, struct span *item);

#endif
