// SPDX-License-Identifier: MIT
/*
 * A hash table with linear probing: counts random keys, then looks others up.
 */
#include "example.h"

struct slot {
	uint32_t key; /* 0 if the slot is free */
	uint32_t count;
};

/* Returns the key's slot, or the free one where it belongs. */
static struct slot *find(struct slot *slots, uint64_t mask, uint32_t key)
{
	uint64_t hash = key * 0x9e3779b97f4a7c15u;

	hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15u >> 32;
	BCTR_COUNT("hashmap", "lookups", 1);
	for (;; hash++) {
		struct slot *slot = &slots[hash & mask];

		if (!slot->key || slot->key == key)
			return slot;
		BCTR_COUNT("hashmap", "collisions", 1);
	}
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t n_slots = 1, seed = 1, sum = 0;
	struct slot *slots = mem;
	uint32_t n_keys;

	if (len < MIN_MEMORY)
		return 0;
	while (n_slots * 2 <= len / sizeof(*slots) && n_slots < 1u << 30)
		n_slots *= 2;
	n_keys = n_slots / 4 * 3;
	memset(slots, 0, n_slots * sizeof(*slots));

	for (uint64_t i = 0; i < len / 4; i++) {
		uint32_t key = 1 + random_below(&seed, n_keys);
		struct slot *slot = find(slots, n_slots - 1, key);

		slot->key = key;
		slot->count++;
	}
	for (uint64_t i = 0; i < len / 4; i++) {
		uint32_t key = 1 + random_below(&seed, 2 * n_keys);

		sum = mix(sum, find(slots, n_slots - 1, key)->count);
	}
	return sum;
}
