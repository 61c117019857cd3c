// SPDX-License-Identifier: MIT
#include "tools/read/seen.h"
#include "tools/common/command.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
	/* 2^64 over the golden ratio. */
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

bool seen_before(struct seen *seen, const struct bctr_snapshot_info *info)
{
	const uint64_t words[] = {
		seen->headers, info->seq,	 info->reason,	    info->pid,
		info->time_ms, info->elapsed_ns, info->interval_ns,
	};
	uint64_t hash = UINT64_MAX, *slot;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		hash = mix(mix(hash, words[i]), 0);
	for (const char *c = info->window; c && *c; c++)
		hash = mix(hash, (unsigned char)*c);
	hash = mix(hash, 0);
	for (const char *c = info->process; c && *c; c++)
		hash = mix(hash, (unsigned char)*c);
	slot = &seen->hashes[hash % ARRAY_SIZE(seen->hashes)];
	if (*slot == hash)
		return true;
	*slot = hash;
	return false;
}
