// SPDX-License-Identifier: MIT
#include "tools/common/sum.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct row {
	struct metric
		sum; /* modulo 2^64, with the worst status; it owns `why` */
	uint64_t parts; /* that counted it */
	int64_t peak; /* the highest of any one part */
};

static enum status add_to_row(struct sum *all, const struct metric *metric)
{
	struct row *row = by_name_get(&all->rows, &metric->key, sizeof(*row));
	struct metric *sum;
	bool explains;

	if (!row)
		return STATUS_FAILED;
	sum = &row->sum;
	explains = metric->why && (!sum->why || metric->status > sum->status);
	if (!row->parts) {
		sum->cell = metric->cell;
		sum->cell_key = metric->cell_key;
		sum->flags = metric->flags;
		row->peak = INT64_MIN;
	}
	/* Only a true peak, or a sum of debts would seem to have had one. */
	if (metric->below_peak)
		row->peak = MAX(row->peak,
				(int64_t)(metric->total + metric->below_peak));
	sum->age_ns = MAX(sum->age_ns, metric->age_ns);
	row->parts += metric->status != BCTR_EVENT_UNAVAILABLE;
	sum->total += metric->total;
	sum->static_count += metric->static_count;
	sum->flags |= metric->flags & BCTR_COUNTER_INEXACT;
	sum->status = MAX(sum->status, metric->status);
	if (!explains)
		return STATUS_OK;
	free((char *)sum->why);
	sum->why = strdup(metric->why);
	return sum->why ? STATUS_OK : fail("out of memory");
}

static void add_info(struct sum *sum, const struct bctr_snapshot_info *info)
{
	uint64_t end_ns = info->time_ms * NS_PER_MS;

	if (end_ns > info->elapsed_ns)
		sum->start_ns = MIN(sum->start_ns ?: UINT64_MAX,
				    end_ns - info->elapsed_ns);
	sum->time_ms = MAX(sum->time_ms, info->time_ms);
	sum->longest_ns = MAX(sum->longest_ns, info->elapsed_ns);
	sum->refused += info->refused;
	sum->parts++;
}

enum status sum_add(struct sum *sum, const struct bctr_snapshot *part)
{
	add_info(sum, bctr_snapshot_get_info(part));
	for_each_metric(metric, part)
		if (add_to_row(sum, &metric))
			return STATUS_FAILED;
	for_each_note(note, part) {
		if (sum->omits_endings && !strcmp(note->name, BCTR_NOTE_ENDING))
			continue;
		if (notes_add(&sum->notes, note->name, note->text))
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

/* Cells go by index or bucket, and the overflow cell last, as in any dump. */
static int by_name(const void *left, const void *right)
{
	const struct metric *a = *(void *const *)left,
			    *b = *(void *const *)right;
	struct metric_key family = a->key;
	int order;

	family.label = b->key.label;
	order = compare_keys(&family, &b->key) ?:
			(int)(a->flags & BCTR_COUNTER_OVERFLOW) -
				(int)(b->flags & BCTR_COUNTER_OVERFLOW);
	if (!order && a->cell_key != b->cell_key)
		return a->cell_key < b->cell_key ? -1 : 1;
	return order ?: strcmp(a->key.label, b->key.label);
}

static int put_row(const struct sum *sum, const struct row *row,
		   struct bctr_snapshot *snapshot)
{
	struct metric metric = row->sum;

	metric.delta = metric.total;
	if (row->peak > (int64_t)metric.total)
		metric.below_peak = row->peak - metric.total;
	if (metric.key.kind == METRIC_EVENT && row->parts &&
	    row->parts < sum->parts) {
		if (metric.status != BCTR_EVENT_UNAVAILABLE || !metric.why)
			metric.why = "some processes did not count it";
		metric.status = BCTR_EVENT_PARTIAL;
	}
	return add_metric(snapshot, &metric);
}

enum status sum_build(struct sum *sum, uint64_t seq, enum bctr_reason reason,
		      struct bctr_snapshot **snapshot)
{
	uint64_t span = sum->start_ns ?
				sum->time_ms * NS_PER_MS - sum->start_ns :
				sum->longest_ns;
	const struct bctr_snapshot_info info = {
		.size = sizeof(info),
		.seq = seq,
		.reason = reason,
		.time_ms = sum->time_ms,
		.elapsed_ns = span,
		.interval_ns = span,
		.refused = sum->refused,
	};
	int err = bctr_snapshot_new(&info, snapshot);

	if (sum->rows.n)
		qsort(sum->rows.entries, sum->rows.n, sizeof(void *), by_name);
	for (size_t i = 0; !err && i < sum->rows.n; i++)
		err = put_row(sum, sum->rows.entries[i], *snapshot);
	if (!err && !notes_attach(&sum->notes, *snapshot))
		return STATUS_OK;
	bctr_snapshot_free(*snapshot);
	*snapshot = NULL;
	return err ? fail("%s", bctr_last_error()) : STATUS_FAILED;
}

void sum_clear(struct sum *sum)
{
	for (size_t i = 0; i < sum->rows.n; i++)
		free((char *)((struct metric *)sum->rows.entries[i])->why);
	by_name_clear(&sum->rows);
	notes_clear(&sum->notes);
	*sum = (struct sum){ 0 };
}
