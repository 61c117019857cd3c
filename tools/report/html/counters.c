// SPDX-License-Identifier: MIT
#include "tools/report/html/history.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ROWS 5000
#define MAX_ROWS_WITH_POINTS 256
#define MAX_SETS 48 /* of each kind */
#define MAX_MEMBERS 10
#define HISTOGRAM_BUCKETS 65

struct item {
	const struct bctr_counter *counter;
	double share; /* of its set */
};

/* What shares are of: a group's plain counters, or the cells of a family. */
struct set {
	struct item *items; /* largest first */
	size_t n;
	wide_count total;
};

static const char *const set_lists[] = {
	[BCTR_CELL_NONE] = "groups",
	[BCTR_CELL_FAMILY] = "families",
	[BCTR_CELL_HISTOGRAM] = "histograms",
	[BCTR_CELL_TYPE_PROFILE] = "type_profiles",
};

static int set_order(const struct bctr_counter *a, const struct bctr_counter *b)
{
	int order = descending(a->cell, b->cell) ?: strcmp(a->group, b->group);

	return order || !a->cell ? order : strcmp(a->name, b->name);
}

static int by_total(const void *left, const void *right)
{
	const struct bctr_counter *a = ((const struct item *)left)->counter;
	const struct bctr_counter *b = ((const struct item *)right)->counter;
	int order = descending(a->total, b->total) ?: set_order(a, b);

	return order ?: strcmp(a->label ?: a->name, b->label ?: b->name);
}

static int by_set(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	return set_order(a->counter, b->counter) ?: by_total(a, b);
}

static int by_set_total(const void *left, const void *right)
{
	const struct set *a = left, *b = right;

	return descending(a->total, b->total) ?: by_set(a->items, b->items);
}

/* Returns how many there are, and leaves the largest first. */
static size_t find_sets(struct item *items, size_t n, struct set *sets)
{
	size_t n_sets = 0;

	qsort(items, n, sizeof(*items), by_set);
	for (size_t i = 0; i < n; i++) {
		if (!i || set_order(items[i - 1].counter, items[i].counter))
			sets[n_sets++].items = &items[i];
		sets[n_sets - 1].n++;
		sets[n_sets - 1].total += items[i].counter->total;
	}
	for (struct set *set = sets; set < sets + n_sets; set++)
		for (size_t i = 0; set->total && i < set->n; i++)
			set->items[i].share =
				(double)set->items[i].counter->total /
				(double)set->total;
	qsort(sets, n_sets, sizeof(*sets), by_set_total);
	return n_sets;
}

static void put_total(struct data *data, const struct bctr_counter *counter)
{
	put_count(data, "total", counter->total);
	if (counter->flags & BCTR_COUNTER_INEXACT)
		put_flag(data, "inexact", true);
}

static void put_set(struct data *data, const struct set *set)
{
	const struct bctr_counter *first = set->items->counter;
	bool is_histogram = first->cell == BCTR_CELL_HISTOGRAM;
	struct list list;

	put_text(data, "group", first->group);
	if (first->cell)
		put_text(data, "name", first->name);
	put_count(data, "total", set->total);
	list = list_begin(data, "members",
			  is_histogram ? HISTOGRAM_BUCKETS : MAX_MEMBERS,
			  10 * KB);
	for (size_t i = 0; i < set->n && list_next(&list); i++) {
		const struct bctr_counter *counter = set->items[i].counter;

		put_text(data, "label", counter->label ?: counter->name);
		put_total(data, counter);
		if (is_histogram)
			put_count(data, "key", counter->key);
	}
	list_end(&list, set->n);
}

static void put_sets(struct data *data, enum bctr_cell kind,
		     const struct set *sets, size_t n)
{
	struct list list =
		list_begin(data, set_lists[kind], MAX_SETS, 150 * KB);
	size_t all = 0;

	for (size_t i = 0; i < n; i++) {
		if (sets[i].items->counter->cell != kind)
			continue;
		all++;
		if (list_next(&list))
			put_set(data, &sets[i]);
	}
	list_end(&list, all);
}

static void put_table(struct data *data, const struct history *history,
		      struct item *items, size_t n)
{
	struct list list = list_begin(data, "counters", MAX_ROWS, 1700 * KB);
	wide_count hidden = 0;

	qsort(items, n, sizeof(*items), by_total);
	for (size_t i = 0; i < n; i++) {
		const struct bctr_counter *counter = items[i].counter;

		if (!list_next(&list)) {
			hidden += counter->total;
			continue;
		}
		put_text(data, "group", counter->group);
		put_text(data, "name", counter->name);
		if (counter->label)
			put_text(data, "label", counter->label);
		put_total(data, counter);
		put_count(data, "static", counter->static_count);
		put_real(data, "share", items[i].share);
		put_rates(data, history, counter, i < MAX_ROWS_WITH_POINTS);
	}
	list_end(&list, n);
	put_count(data, "hidden_total", hidden);
}

enum status put_counters(struct data *data, const struct history *history,
			 const struct bctr_snapshot *sum)
{
	enum status status = STATUS_OK;
	size_t n = 0, n_sets;
	struct item *items;
	struct set *sets;

	while (bctr_snapshot_counter(sum, n))
		n++;
	items = calloc(n + 1, sizeof(*items));
	sets = calloc(n + 1, sizeof(*sets));
	if (!items || !sets) {
		status = fail("out of memory");
		goto out;
	}
	for (size_t i = 0; i < n; i++)
		items[i].counter = bctr_snapshot_counter(sum, i);
	n_sets = find_sets(items, n, sets);
	for (size_t kind = 0; kind < ARRAY_SIZE(set_lists); kind++)
		put_sets(data, kind, sets, n_sets);
	put_table(data, history, items, n);
out:
	free(sets);
	free(items);
	return status;
}
