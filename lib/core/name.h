/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_NAME_H
#define LIB_CORE_NAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int bctr_check_name(const char *name, size_t max_bytes, const char *what);
int bctr_check_pair(const char *group, const char *name);

/* The last two may be NULL or empty. */
int bctr_check_description(const char *group, const char *name,
			   const char *unit, const char *text);

/*
 * Any bytes, as a name of up to BCTR_MAX_NAME. Returns its size, with the NUL.
 */
size_t bctr_escape_name(char *shown, const char *text, size_t size);

/* Continues `hash` over a pair. Fingerprints rest on it, so it is frozen. */
#define PAIR_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t bctr_hash_pair(uint64_t hash, const char *group, const char *name);

/* For hash tables of counters and cells. `label` may be NULL. */
uint64_t bctr_hash_names(const char *group, const char *name,
			 const char *label);

#endif
