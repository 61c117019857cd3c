/* SPDX-License-Identifier: MIT */
/* Making scopes of the group "jit", and finding them in a snapshot. */
#ifndef TESTS_SCOPE_SHARES_H
#define TESTS_SCOPE_SHARES_H

#include "tests/support/process.h"

#include <errno.h>
#include <stdlib.h>

static inline struct bctr_scope *new_scope(const char *name)
{
	struct bctr_scope *scope;

	assert_ok(bctr_scope_new("jit", name, NULL, &scope));
	return scope;
}

static inline bctr_id counter_in(struct bctr_scope *scope, const char *name)
{
	bctr_id id;

	assert_ok(bctr_scope_register(scope, name, &id));
	return id;
}

/* A scope that counts n exits, and is released. */
static inline void come_and_go(const char *name, uint64_t n)
{
	struct bctr_scope *scope = new_scope(name);

	bctr_add(counter_in(scope, "exits"), n);
	assert_ok(bctr_scope_release(scope));
}

/* Good until the next call. */
static inline const struct bctr_snapshot *now(void)
{
	static struct bctr_snapshot *snapshot;

	bctr_snapshot_free(snapshot);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	return snapshot;
}

static inline size_t count_scopes(const struct bctr_snapshot *snapshot)
{
	size_t n = 0;

	while (bctr_snapshot_scope(snapshot, n))
		n++;
	return n;
}

/* The first of that name, or NULL. */
static inline const struct bctr_snapshot *
share_of(const struct bctr_snapshot *snapshot, const char *name)
{
	const struct bctr_snapshot *share;

	for (size_t i = 0; (share = bctr_snapshot_scope(snapshot, i)); i++)
		if (!strcmp(bctr_snapshot_get_scope_info(share)->name, name))
			break;
	return share;
}

/* The sum of its rows of that name, and of that label unless it is NULL. */
static inline uint64_t total_in(const struct bctr_snapshot *share,
				const char *name, const char *label)
{
	const struct bctr_counter *row;
	uint64_t total = 0;

	for (size_t i = 0; (row = bctr_snapshot_counter(share, i)); i++)
		if (!strcmp(row->name, name) &&
		    (!label || !strcmp(row->label ?: "", label)))
			total += row->total;
	return total;
}

/* The counter has that total, and so have the scopes' rows together. */
static inline void assert_adds_up(const struct bctr_snapshot *snapshot,
				  const char *name, uint64_t total)
{
	uint64_t parts = 0;

	for (size_t i = 0; i < count_scopes(snapshot); i++)
		parts += total_in(bctr_snapshot_scope(snapshot, i), name, NULL);
	ck_assert_uint_eq(must_find(snapshot, "jit", name)->total, total);
	ck_assert_uint_eq(parts, total);
}

#endif
