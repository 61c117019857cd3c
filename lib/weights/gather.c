// SPDX-License-Identifier: MIT
/* Finds a function's rows among all the scopes of a snapshot. */
#include "lib/core/name.h"
#include "lib/weights/weights.h"

#include <benchctr/counter.h>
#include <benchctr/frequency.h>
#include <stdlib.h>

static int by_share_name(const void *left, const void *right)
{
	return strcmp((*(struct bctr_snapshot *const *)left)->scope.name,
		      (*(struct bctr_snapshot *const *)right)->scope.name);
}

/* A search for each function would take quadratic time without it. */
static struct bctr_snapshot **sort_scopes(const struct bctr_snapshot *weights)
{
	struct bctr_snapshot **_Atomic *place =
		&((struct bctr_snapshot *)weights)->scopes_by_name;
	/* Before it is read. Pairs with sort_scopes(). */
	struct bctr_snapshot **sorted = load_acquire(place), **winner = NULL;
	const size_t size = sizeof(struct bctr_snapshot *);

	if (sorted)
		return sorted;
	sorted = malloc(weights->n_scopes * size);
	if (!sorted)
		return NULL;
	memcpy(sorted, weights->scopes, weights->n_scopes * size);
	qsort(sorted, weights->n_scopes, size, by_share_name);
	if (atomic_compare_exchange_strong(place, &winner, sorted))
		return sorted;
	free(sorted);
	return winner;
}

static size_t count_named_before(struct bctr_snapshot *const *sorted, size_t n,
				 const char *name)
{
	size_t low = 0;

	while (low < n) {
		size_t middle = low + (n - low) / 2;

		if (strcmp(sorted[middle]->scope.name, name) < 0)
			low = middle + 1;
		else
			n = middle;
	}
	return low;
}

static int add_profile_rows(const struct bctr_snapshot *share,
			    struct table *sums)
{
	for (size_t i = 0; i < share->counters.n; i++) {
		const struct bctr_counter *row = &share->counters.rows[i];
		const struct bctr_counter like = { .group = "",
						   .name = row->name,
						   .label = row->label };
		struct bctr_counter *sum;

		if (!row->total || !is_profile_row(row))
			continue;
		sum = bctr_table_find(sums, &like) ?:
			      bctr_table_append(sums, &like);
		if (!sum)
			return -ENOMEM;
		sum->total = bctr_freq_add(sum->total, row->total);
	}
	return 0;
}

int bctr_gather_rows(const struct bctr_snapshot *weights, const char *group,
		     const char *name, struct table *sums)
{
	size_t n = weights ? weights->n_scopes : 0;
	struct bctr_snapshot **sorted = n ? sort_scopes(weights) : NULL;
	char shown[BCTR_MAX_NAME + 1] = "";
	int err = 0;

	if (n && !sorted)
		return bctr_fail_memory("an earlier profile");
	if (name)
		bctr_escape_name(shown, name, strlen(name));
	for (size_t i = count_named_before(sorted, n, shown); i < n && !err;
	     i++) {
		if (name && strcmp(sorted[i]->scope.name, shown) != 0)
			break;
		if (!group || !strcmp(sorted[i]->scope.group, group))
			err = add_profile_rows(sorted[i], sums);
	}
	return err;
}
