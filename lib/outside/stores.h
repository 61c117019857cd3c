/* SPDX-License-Identifier: MIT */
/* Going through the stores, to read processes and to take them out. */
#ifndef LIB_OUTSIDE_STORES_H
#define LIB_OUTSIDE_STORES_H

#include "lib/core/name.h"
#include "lib/outside/image.h"

#include <string.h>
#include <sys/stat.h>

/* Each test that is not 0 or NULL narrows it. */
struct store_query {
	struct bctr_outside_options options;
	const char *path; /* of the one store to look in */
	const char *process;
	pid_t pid;
	bool only_running;

	bool (*wants)(const struct store_query *query,
		      const struct store_output *output, bool is_own_family);
	const void *context;
	uid_t other_owner; /* whose stores are as good as ours, or 0 */
	bool any_owner; /* `wants` has proof */

	bool is_prompt; /* those that are found to have ended have only just */
	bool is_last; /* no one will look for a child that had no space */
	size_t n_visited;

	int damage; /* the first, which is returned at the end */
	char why[ERROR_TEXT_SIZE];
};

int bctr_query_stores(struct store_query *query);

static inline bool is_watched(const char *output)
{
	const char *suffix = strrchr(output, '.');

	return suffix && !strcmp(suffix, BCTR_WATCHED_SUFFIX);
}

/* A watched output is known by its secret name, however its folder is spelt. */
static inline uint64_t hash_pattern(const char *pattern)
{
	const char *slash = strrchr(pattern, '/');

	return bctr_hash_names(
		is_watched(pattern) && slash ? slash + 1 : pattern, "", NULL);
}

/* The rest is between stores.c and members.c. */
struct store {
	struct source source;
	struct store_header header;
	struct stat file;
	struct store_query *query;
	bool is_trusted, is_taking, has_ended;

	/* What a pass over its members has found. */
	size_t n_roots, n_pending, n_finishing;
	struct store_root wanted; /* any that the query wants; else pid is 0 */
};

/* Of children that found no space for a root. */
static inline bool has_untold_losses(const struct store *store)
{
	return store->header.lost > store->header.lost_and_told;
}

bool bctr_store_is_locked(const struct store *store, uint64_t byte);
int bctr_visit_members(struct store *store);

/* Whether it has put off `err`, as a bad store must not hide the others. */
bool bctr_put_off_damage(struct store_query *query, int err);

void bctr_store_put(const struct store *store, uint64_t offset,
		    const void *bytes, size_t size);

#endif
