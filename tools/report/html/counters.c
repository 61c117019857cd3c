// SPDX-License-Identifier: MIT
#include "lib/base/buckets.h"
#include "tools/report/html/history.h"
#include "tools/report/html/shares.h"

#include <stdlib.h>
#include <sys/param.h>

#define MAX_ROWS 5000
#define MAX_CHARTED_ROWS 256
#define SPARE_STEPS 18000

struct items {
	const struct totals *totals;
	struct item *all;
	size_t n;
	struct bctr_counter *counts; /* the rows that stand for distributions */
	size_t n_counts;
};

void put_total(struct data *data, const struct bctr_counter *counter)
{
	put_count(data, "total", counter->total);
	if (counter->flags & BCTR_COUNTER_INEXACT)
		put_flag(data, "inexact", true);
}

void put_unit(struct data *data, const char *unit)
{
	if (*unit)
		put_text(data, "unit", unit);
}

static void put_about(struct data *data, const struct bctr_snapshot *sum,
		      const char *group, const char *name)
{
	const struct bctr_description *description =
		bctr_snapshot_find_description(sum, group, name);

	if (description && *description->text)
		put_text(data, "about", description->text);
}

void put_name(struct data *data, const struct bctr_snapshot *sum,
	      const char *group, const char *name)
{
	put_text(data, "group", group);
	put_text(data, "name", name);
	put_unit(data, bctr_snapshot_unit(sum, group, name));
	put_about(data, sum, group, name);
}

static void put_row(struct data *data, const struct bctr_snapshot *sum,
		    const struct item *item)
{
	const struct bctr_counter *counter = item->counter;
	/* These are the only one of their kind. */
	bool is_alone = counter->cell == BCTR_CELL_SUM ||
			counter->cell == BCTR_CELL_DISTRIBUTION;

	put_text(data, "group", counter->group);
	put_text(data, "name", counter->name);
	if (counter->label)
		put_text(data, "label", counter->label);
	else
		put_about(data, sum, counter->group, counter->name);
	put_unit(data, item->unit);
	put_total(data, counter);
	put_count(data, "static", counter->static_count);
	if (!is_alone)
		put_real(data, "share", item->share);
}

static enum status put_table(struct data *data, struct history *history,
			     struct items *items)
{
	struct list list = list_begin(data, "counters", MAX_ROWS, 1550 * KB);
	struct allowance allowance = { 0, SPARE_STEPS, list.max_end };
	size_t n = 0;

	for (size_t i = 0; i < items->n; i++)
		if (items->all[i].is_shown)
			items->all[n++] = items->all[i];
	qsort(items->all, n, sizeof(*items->all), by_item_total);
	allowance.charts = MIN(n, MAX_CHARTED_ROWS);
	for (size_t i = 0; i < n && list_next(&list); i++) {
		put_row(data, items->totals->whole, &items->all[i]);
		if (put_rates(data, history, items->all[i].counter,
			      allowance.charts ? &allowance : NULL))
			return STATUS_FAILED;
	}
	list_end(&list, n);
	return STATUS_OK;
}

static void add_item(struct items *items, const struct bctr_counter *row,
		     bool shown)
{
	const struct bctr_snapshot *sum = items->totals->whole;
	const char *unit = bctr_snapshot_unit(sum, row->group, row->name);

	items->all[items->n++] = (struct item){
		.counter = row,
		.unit = is_bucket(row->cell) ? "" : unit,
		.is_shown = shown,
	};
}

static int add_distribution(const struct bctr_summary *summary, void *arg)
{
	struct items *items = arg;
	struct bctr_counter *row;

	if (summary->cell != BCTR_CELL_DISTRIBUTION || !summary->n_buckets)
		return STATUS_OK;
	row = &items->counts[items->n_counts++];
	row->group = summary->buckets[0]->group;
	row->name = summary->buckets[0]->name;
	row->label = COUNT_LABEL;
	row->cell = summary->cell;
	row->total = summary->count;
	if (summary->flags & BCTR_SUMMARY_INEXACT)
		row->flags = BCTR_COUNTER_INEXACT;
	add_item(items, row, is_summary_shown(items->totals, summary));
	return STATUS_OK;
}

static enum status find_items(struct items *items)
{
	const struct totals *totals = items->totals;
	const struct bctr_counter *row;
	size_t n = 0, buckets = 0;

	for_each_metric(metric, totals->whole) {
		n++;
		buckets += metric.cell == BCTR_CELL_DISTRIBUTION;
	}
	items->all = calloc(n + 1, sizeof(*items->all));
	items->counts = calloc(buckets + 1, sizeof(*items->counts));
	if (!items->all || !items->counts)
		return fail("out of memory");
	for (size_t i = 0; (row = bctr_snapshot_counter(totals->whole, i)); i++)
		if (row->cell != BCTR_CELL_DISTRIBUTION)
			add_item(items, row, is_shown(totals, row));
	for (size_t i = 0; (row = bctr_snapshot_sum(totals->shown, i)); i++)
		add_item(items, row, true);
	return summarize(totals->whole, 0, add_distribution, items);
}

enum status put_counters(struct data *data, struct history *history,
			 const struct totals *totals)
{
	struct items items = { .totals = totals };
	enum status status = find_items(&items);

	status = status ?: put_shares(data, totals->whole, items.all, items.n);
	status = status ?: put_table(data, history, &items);
	free(items.counts);
	free(items.all);
	return status;
}
