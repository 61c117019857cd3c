// SPDX-License-Identifier: MIT
#include "tools/common/sum.h"
#include "tools/common/level.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct row {
	/* Modulo 2^64, with the worst status. It owns `why` and its file. */
	struct metric sum;
	uint64_t parts; /* that counted it */
	struct level level[]; /* one, for a gauge */
};

/* A sum has only the place that all of its parts agree on. */
static void narrow(struct place *sum, const struct place *part)
{
	if (sum->line != part->line ||
	    strcmp(sum->file ?: "", part->file ?: "") != 0) {
		free((char *)sum->file);
		sum->file = NULL;
		sum->line = 0;
	}
	if (sum->code != part->code || sum->code_size != part->code_size)
		sum->code = sum->code_size = 0;
}

static enum status add_to_row(struct by_name *rows, const struct metric *metric,
			      const struct bctr_snapshot *part)
{
	bool is_gauge = metric->key.kind == METRIC_GAUGE;
	struct row *row = by_name_get(
		rows, &metric->key,
		sizeof(*row) + (is_gauge ? sizeof(struct level) : 0));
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
		sum->place = metric->place;
		if (sum->place.file)
			sum->place.file = strdup(sum->place.file);
		if (metric->place.file && !sum->place.file)
			return fail("out of memory");
	}
	narrow(&sum->place, &metric->place);
	if (is_gauge)
		level_add(row->level, metric, part);
	row->parts += metric->status != BCTR_EVENT_UNAVAILABLE;
	sum->total += metric->total;
	sum->static_count += metric->static_count;
	sum->flags |= metric->flags &
		      (BCTR_COUNTER_INEXACT | BCTR_COUNTER_CALLBACK);
	sum->status = MAX(sum->status, metric->status);
	if (!explains)
		return STATUS_OK;
	free((char *)sum->why);
	sum->why = strdup(metric->why);
	return sum->why ? STATUS_OK : fail("out of memory");
}

enum status sum_add_rows(struct by_name *rows, const struct bctr_snapshot *part)
{
	for_each_metric(metric, part)
		if (add_to_row(rows, &metric, part))
			return STATUS_FAILED;
	return STATUS_OK;
}

static enum status add_renamed_rows(struct sum *sum,
				    const struct bctr_snapshot *part)
{
	if (cell_names_learn(&sum->cell_names, part))
		return STATUS_FAILED;
	for_each_metric(metric, part) {
		cell_names_apply(&sum->cell_names, part, &metric);
		if (add_to_row(&sum->rows, &metric, part))
			return STATUS_FAILED;
	}
	return STATUS_OK;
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
	sum->cpu_ns += info->cpu_ns;
	sum->peak_bytes = MAX(sum->peak_bytes, info->peak_bytes);
	sum->parts++;
}

static int keep_descriptions(struct sum *sum, const struct bctr_snapshot *part)
{
	int err = 0;

	if (!sum->descriptions && bctr_snapshot_description(part, 0))
		err = bctr_snapshot_new(NULL, &sum->descriptions);
	return err ?: add_descriptions(sum->descriptions, part);
}

enum status sum_add(struct sum *sum, const struct bctr_snapshot *part)
{
	add_info(sum, bctr_snapshot_get_info(part));
	sum->lacks_usage |= !bctr_snapshot_get_info(part)->peak_bytes &&
			    bctr_snapshot_counter(part, 0);
	if (keep_descriptions(sum, part))
		return fail("%s", bctr_last_error());
	if (add_renamed_rows(sum, part) || sum_add_scopes(&sum->scopes, part))
		return STATUS_FAILED;
	sum->goes_on |= !is_exit(part);
	return notes_gather(&sum->notes, part);
}

static int comes_last(const struct metric *cell)
{
	return cell->flags & BCTR_COUNTER_OVERFLOW ||
	       cell->cell == BCTR_CELL_SUM;
}

/* Cells go by index or bucket, as in any dump. */
static int by_name(const void *left, const void *right)
{
	const struct metric *a = *(void *const *)left,
			    *b = *(void *const *)right;
	struct metric_key family = a->key;
	int order;

	family.label = b->key.label;
	order = compare_keys(&family, &b->key) ?: comes_last(a) - comes_last(b);
	if (!order && a->cell_key != b->cell_key)
		return a->cell_key < b->cell_key ? -1 : 1;
	return order ?: strcmp(a->key.label, b->key.label);
}

static int put_row(uint64_t parts, bool is_over, const struct row *row,
		   struct bctr_snapshot *snapshot)
{
	struct metric metric = row->sum;

	if (metric.key.kind == METRIC_GAUGE)
		level_get(row->level, is_over, &metric);
	metric.delta = metric.total;
	if (metric.key.kind == METRIC_EVENT && row->parts &&
	    row->parts < parts) {
		if (metric.status != BCTR_EVENT_UNAVAILABLE || !metric.why)
			metric.why = "some processes did not count it";
		metric.status = BCTR_EVENT_PARTIAL;
	}
	return add_metric(snapshot, &metric);
}

int sum_put_rows(struct by_name *rows, uint64_t parts, bool is_over,
		 struct bctr_snapshot *to)
{
	int err = 0;

	if (rows->n)
		qsort(rows->entries, rows->n, sizeof(void *), by_name);
	for (size_t i = 0; !err && i < rows->n; i++)
		err = put_row(parts, is_over, rows->entries[i], to);
	return err;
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
		.cpu_ns = sum->lacks_usage ? 0 : sum->cpu_ns,
		.peak_bytes = sum->lacks_usage ? 0 : sum->peak_bytes,
	};
	int err = bctr_snapshot_new(&info, snapshot);

	err = err ?: add_descriptions(*snapshot, sum->descriptions);
	err = err   ?:
		      sum_put_rows(&sum->rows, sum->parts, !sum->goes_on,
				   *snapshot);
	err = err ?: sum_put_scopes(&sum->scopes, *snapshot);
	if (!err && !notes_attach(&sum->notes, *snapshot))
		return STATUS_OK;
	bctr_snapshot_free(*snapshot);
	*snapshot = NULL;
	return err ? fail("%s", bctr_last_error()) : STATUS_FAILED;
}

void sum_clear_rows(struct by_name *rows)
{
	for (size_t i = 0; i < rows->n; i++) {
		const struct metric *sum = rows->entries[i];

		free((char *)sum->why);
		free((char *)sum->place.file);
	}
	by_name_clear(rows);
}

void sum_clear(struct sum *sum)
{
	sum_clear_rows(&sum->rows);
	sum_clear_scopes(&sum->scopes);
	cell_names_clear(&sum->cell_names);
	notes_clear(&sum->notes);
	bctr_snapshot_free(sum->descriptions);
	*sum = (struct sum){ 0 };
}
