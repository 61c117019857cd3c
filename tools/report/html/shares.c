// SPDX-License-Identifier: MIT
#include "tools/report/html/shares.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SETS 48 /* of each kind */
#define MAX_MEMBERS 10

/* What shares are of: a family's cells, or a group's counters of one unit. */
struct set {
	struct item *items; /* largest first */
	size_t n, n_shown;
	wide_count total, shown_total;
};

static int set_order(const struct item *left, const struct item *right)
{
	const struct bctr_counter *a = left->counter, *b = right->counter;
	int order = descending(a->cell, b->cell) ?: strcmp(a->group, b->group);

	return order	       ?:
		       a->cell ? strcmp(a->name, b->name) :
				 strcmp(left->unit, right->unit);
}

int by_item_total(const void *left, const void *right)
{
	const struct bctr_counter *a = ((const struct item *)left)->counter;
	const struct bctr_counter *b = ((const struct item *)right)->counter;
	int order = descending(a->total, b->total) ?: set_order(left, right);

	return order ?: strcmp(a->label ?: a->name, b->label ?: b->name);
}

static int by_set(const void *left, const void *right)
{
	return set_order(left, right) ?: by_item_total(left, right);
}

static int by_set_total(const void *left, const void *right)
{
	const struct set *a = left, *b = right;

	return descending(a->shown_total, b->shown_total) ?:
		       by_set(a->items, b->items);
}

/* Returns how many there are, and leaves the largest first. */
static size_t find_sets(struct item *items, size_t n, struct set *sets)
{
	size_t n_sets = 0;

	qsort(items, n, sizeof(*items), by_set);
	for (size_t i = 0; i < n; i++) {
		if (!i || set_order(&items[i - 1], &items[i]))
			sets[n_sets++].items = &items[i];
		sets[n_sets - 1].n++;
		sets[n_sets - 1].total += items[i].counter->total;
		sets[n_sets - 1].n_shown += items[i].is_shown;
		if (items[i].is_shown)
			sets[n_sets - 1].shown_total += items[i].counter->total;
	}
	for (struct set *set = sets; set < sets + n_sets; set++)
		for (size_t i = 0; set->total && i < set->n; i++)
			set->items[i].share =
				(double)set->items[i].counter->total /
				(double)set->total;
	qsort(sets, n_sets, sizeof(*sets), by_set_total);
	return n_sets;
}

static void put_set(struct data *data, const struct bctr_snapshot *sum,
		    const struct set *set)
{
	const struct bctr_counter *first = set->items->counter;
	struct list list;

	if (first->cell) {
		put_name(data, sum, first->group, first->name);
	} else {
		put_text(data, "group", first->group);
		put_unit(data, set->items->unit);
	}
	put_count(data, "total", set->total);
	put_count(data, "shown_total", set->shown_total);
	put_count(data, "filtered", set->n - set->n_shown);
	list = list_begin(data, "members", MAX_MEMBERS, 10 * KB);
	for (size_t i = 0; i < set->n; i++) {
		const struct bctr_counter *counter = set->items[i].counter;

		if (!set->items[i].is_shown || !list_next(&list))
			continue;
		put_text(data, "label", counter->label ?: counter->name);
		put_total(data, counter);
	}
	list_end(&list, set->n_shown);
}

static void put_sets(struct data *data, const struct bctr_snapshot *sum,
		     const struct set *sets, size_t n)
{
	static const char *const keys[] = {
		[BCTR_CELL_NONE] = "groups",
		[BCTR_CELL_FAMILY] = "families",
		[BCTR_CELL_TYPE_PROFILE] = "type_profiles",
	};

	for (size_t kind = 0; kind < ARRAY_SIZE(keys); kind++) {
		struct list list;
		size_t all = 0;

		if (!keys[kind])
			continue;
		list = list_begin(data, keys[kind], MAX_SETS, 120 * KB);
		for (const struct set *set = sets; set < sets + n; set++) {
			if (set->items->counter->cell != kind || !set->n_shown)
				continue;
			all++;
			if (list_next(&list))
				put_set(data, sum, set);
		}
		list_end(&list, all);
	}
}

enum status put_shares(struct data *data, const struct bctr_snapshot *sum,
		       struct item *items, size_t n)
{
	struct set *sets = calloc(n + 1, sizeof(*sets));

	if (!sets)
		return fail("out of memory");
	put_sets(data, sum, sets, find_sets(items, n, sets));
	free(sets);
	return STATUS_OK;
}
