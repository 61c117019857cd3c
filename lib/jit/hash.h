/* SPDX-License-Identifier: MIT */
/* The hash that tells programs apart. It is no defence against an attacker. */
#ifndef LIB_JIT_HASH_H
#define LIB_JIT_HASH_H

#include <stdint.h>

#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15) /* 2^64 / golden ratio */

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
	hash = ((hash ^ word) + 1) * HASH_MULTIPLIER;
	hash = (hash ^ hash >> 32) * HASH_MULTIPLIER;
	return hash ^ hash >> 32;
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
	do
		hash = hash_word(hash, (uint8_t)*text);
	while (*text++);
	return hash;
}

#endif
