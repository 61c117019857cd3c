// SPDX-License-Identifier: MIT
/* Turns what a dump holds into rows. */
#include "lib/base/buckets.h"
#include "lib/base/units.h"
#include "tools/top/rows.h"

#include <string.h>

struct adding {
	struct rows *rows;
	const struct bctr_snapshot *from;
	struct row common; /* what all of its rows start as */
	double per_second;
};

static struct row named_row(const struct adding *adding, struct metric_key key,
			    const char *unit)
{
	const struct bctr_description *description =
		key.label[0] ?
			NULL :
			bctr_snapshot_find_description(adding->from, key.group,
						       key.name);
	struct row row = adding->common;

	row.kind = key.kind;
	row.group = key.group;
	row.name = key.name;
	row.label = key.label;
	row.why = description ? description->text : "";
	memcpy(row.unit, unit, strnlen(unit, BCTR_MAX_UNIT));
	return row;
}

static const char *unit_of_metric(const struct bctr_snapshot *from,
				  const struct metric *metric)
{
	if (metric->key.kind == METRIC_EVENT)
		return event_unit(metric->key.name);
	if (is_bucket(metric->cell))
		return "";
	return bctr_snapshot_unit(from, metric->key.group, metric->key.name);
}

static void add_metric_row(const struct adding *adding,
			   const struct metric *metric)
{
	static const unsigned int marks[] = {
		[BCTR_EVENT_OK] = MARK_COUNTED,
		[BCTR_EVENT_SCALED] = MARK_COUNTED | MARK_SCALED,
		[BCTR_EVENT_PARTIAL] = MARK_COUNTED | MARK_PARTIAL,
		[BCTR_EVENT_UNAVAILABLE] = MARK_UNAVAILABLE,
	};
	struct row part = named_row(adding, metric->key,
				    unit_of_metric(adding->from, metric));

	part.total = metric->total;
	part.rate = (double)metric->delta * adding->per_second;
	part.marks |= marks[metric->status];
	part.why = metric->why ?: part.why;
	if (metric->flags & BCTR_COUNTER_INEXACT)
		part.marks |= MARK_INEXACT;
	if (metric->flags & BCTR_COUNTER_RELEASED)
		part.marks &= ~MARK_UNRELEASED;
	rows_add_row(adding->rows, &part);
}

static int add_distribution(const struct bctr_summary *summary, void *context)
{
	const struct adding *adding = context;
	const struct metric_key key = { METRIC_COUNTER, summary->group,
					summary->name, "" };
	struct row part = named_row(adding, key, summary->unit);
	struct value_set *values = &part.values;
	bool has_room;

	part.is_distribution = true;
	part.marks |= MARK_COUNTED;
	if (summary->flags & BCTR_SUMMARY_INEXACT)
		part.marks |= MARK_INEXACT;
	if (summary->flags & BCTR_SUMMARY_DELTAS) {
		part.rate = (double)summary->count * adding->per_second;
		values = &part.latest_values;
	} else {
		part.total = summary->count;
	}
	has_room = value_set_add_summary(values, summary);
	rows_add_row(adding->rows, &part);
	value_set_clear(values);
	return !has_room;
}

/* `from` is the dump itself, one of its threads or a ranking of it. */
static void add_snapshot(struct rows *rows, const struct bctr_snapshot *dump,
			 const struct bctr_snapshot *from, int32_t pid,
			 struct weight weight)
{
	const struct bctr_thread_info *thread =
		bctr_snapshot_get_thread_info(from);
	struct adding adding = {
		.rows = rows,
		.from = from,
		.common = { .thread = thread ? thread->name : "",
			    .pid = pid,
			    .tid = thread ? thread->tid : 0,
			    .marks = MARK_UNRELEASED },
		.per_second = weight.per_second,
	};

	if (weight.running)
		adding.common.marks |= MARK_RUNNING;
	if (bctr_snapshot_find_note(dump, BCTR_NOTE_FILTER))
		adding.common.marks |= MARK_FILTERED;
	for_each_metric(metric, from)
		if (stands_alone(metric.cell))
			add_metric_row(&adding, &metric);
	if (bctr_snapshot_summarize(from, 0, add_distribution, &adding) ||
	    (weight.per_second > 0 &&
	     bctr_snapshot_summarize(from, BCTR_SUMMARY_DELTAS,
				     add_distribution, &adding)))
		rows->out_of_memory = true;
}

void rows_add_dump(struct rows *rows, const struct bctr_snapshot *dump,
		   struct weight weight)
{
	add_snapshot(rows, dump, dump, 0, weight);
}

void rows_add_threads(struct rows *rows, const struct bctr_snapshot *dump,
		      struct weight weight)
{
	int32_t pid = bctr_snapshot_get_info(dump)->pid;
	const struct bctr_snapshot *share;

	for (size_t i = 0; (share = bctr_snapshot_thread(dump, i)); i++)
		add_snapshot(rows, dump, share, pid, weight);
}

void rows_add_ranking(struct rows *rows, const struct bctr_snapshot *dump,
		      enum bctr_rank by, struct weight weight)
{
	struct bctr_snapshot *ranking;

	if (bctr_snapshot_rank(dump, by, 0, &ranking))
		rows->out_of_memory = true;
	else
		add_snapshot(rows, dump, ranking, 0, weight);
	bctr_snapshot_free(ranking);
}

void rows_add_apart(struct rows *rows, const struct bctr_snapshot *snapshot)
{
	uint64_t interval_ns = bctr_snapshot_get_info(snapshot)->interval_ns;

	add_snapshot(rows, snapshot, snapshot, -1,
		     (struct weight){ interval_ns ? 1e9 / interval_ns : 0,
				      true });
}
