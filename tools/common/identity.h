/* SPDX-License-Identifier: MIT */
/*
 * Decides which process a dump is of, for every reader.
 *
 * Dumps with the same `process` are of one process. A dump that has none
 * continues the last such process with its pid, unless that one has exited or
 * seq starts again.
 */
#ifndef TOOLS_COMMON_IDENTITY_H
#define TOOLS_COMMON_IDENTITY_H

#include <benchctr/snapshot.h>
#include <stdbool.h>

/* A caller's record of a process starts with one. */
struct identity {
	struct identity *older;
	const char *process; /* or NULL */
	uint64_t seq; /* of the dump that came last */
	int32_t pid;
	bool exited;
};

/* Start with zeros. */
struct identities {
	void *tree;
	struct identity *newest;
};

/*
 * Call it once for each dump, in order. Gives the record of the dump's process,
 * which if new has `size` bytes, and zeros after the identity. It lasts until
 * identities_clear(). NULL if memory ran out.
 */
void *identify(struct identities *all, const struct bctr_snapshot_info *info,
	       size_t size);
void identities_clear(struct identities *all);

#endif
