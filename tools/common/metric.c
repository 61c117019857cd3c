// SPDX-License-Identifier: MIT
#include "tools/common/metric.h"

/* The sums follow the counters, with this bit set in their index. */
#define IN_SUMS (1u << 31)

static const struct bctr_counter *
next_counter(const struct bctr_snapshot *snapshot, struct metric *metric)
{
	uint32_t i = metric->next - 1;
	const struct bctr_counter *counter =
		i & IN_SUMS ? bctr_snapshot_sum(snapshot, i - IN_SUMS) :
			      bctr_snapshot_counter(snapshot, i);

	if (counter || i & IN_SUMS)
		return counter;
	metric->next = IN_SUMS + 1;
	return bctr_snapshot_sum(snapshot, 0);
}

bool next_metric(const struct bctr_snapshot *snapshot, struct metric *metric)
{
	enum metric_kind kind = metric->key.kind;
	size_t i = metric->next;
	const struct bctr_counter *counter;
	const struct bctr_gauge *gauge;
	const struct bctr_event *event;

	*metric = (struct metric){ .key = { kind, "", "", "" }, .next = i + 1 };
	if (kind == METRIC_COUNTER &&
	    (counter = next_counter(snapshot, metric))) {
		metric->key.group = counter->group;
		metric->key.name = counter->name;
		metric->key.label = counter->label ?: "";
		metric->total = counter->total;
		metric->delta = counter->delta;
		metric->static_count = counter->static_count;
		metric->cell_key = counter->key;
		metric->cell = counter->cell;
		metric->flags = counter->flags;
		metric->place = (struct place){ counter->file, counter->line,
						counter->code,
						counter->code_size };
	} else if (kind == METRIC_GAUGE &&
		   (gauge = bctr_snapshot_gauge(snapshot, i))) {
		metric->key.group = gauge->group;
		metric->key.name = gauge->name;
		metric->total = gauge->value;
		metric->below_peak = gauge->below_peak;
		metric->age_ns = gauge->age_ns;
	} else if (kind == METRIC_EVENT &&
		   (event = bctr_snapshot_event(snapshot, i))) {
		bool counted = event->status != BCTR_EVENT_UNAVAILABLE;

		metric->key.name = event->name;
		metric->total = counted ? event->total : 0;
		metric->delta = counted ? event->delta : 0;
		metric->status = event->status;
		metric->why = event->why;
	} else {
		*metric = (struct metric){ .key.kind = kind + 1 };
		return kind < METRIC_EVENT && next_metric(snapshot, metric);
	}
	return true;
}

int add_metric(struct bctr_snapshot *to, const struct metric *metric)
{
	const struct metric_key *key = &metric->key;
	const struct bctr_counter counter = {
		.size = sizeof(counter),
		.group = key->group,
		.name = key->name,
		.label = metric->cell ? key->label : NULL,
		.total = metric->total,
		.delta = metric->delta,
		.static_count = metric->static_count,
		.flags = metric->flags,
		.key = metric->cell_key,
		.cell = metric->cell,
		.file = metric->place.file,
		.line = metric->place.line,
		.code = metric->place.code,
		.code_size = metric->place.code_size,
	};
	const struct bctr_gauge gauge = {
		sizeof(gauge),		key->group,	    key->name,
		(int64_t)metric->total, metric->below_peak, metric->age_ns
	};
	const struct bctr_event event = {
		.size = sizeof(event),
		.name = key->name,
		.total = metric->total,
		.delta = metric->delta,
		.status = metric->status,
		.why = metric->why,
	};

	if (key->kind == METRIC_COUNTER)
		return bctr_snapshot_add_counter(to, &counter);
	return key->kind == METRIC_GAUGE ? bctr_snapshot_add_gauge(to, &gauge) :
					   bctr_snapshot_add_event(to, &event);
}

int add_descriptions(struct bctr_snapshot *to, const struct bctr_snapshot *from)
{
	const struct bctr_description *about;
	int err = 0;

	for (size_t i = 0; !err && (about = bctr_snapshot_description(from, i));
	     i++)
		err = bctr_snapshot_add_description(to, about);
	return err;
}

int add_metrics(struct bctr_snapshot *to, const struct bctr_snapshot *from)
{
	int err = add_descriptions(to, from);

	for_each_metric(metric, from)
		err = err ?: add_metric(to, &metric);
	return err;
}

int replace_info(struct bctr_snapshot **snapshot,
		 const struct bctr_snapshot_info *info)
{
	struct bctr_snapshot *old = *snapshot, *new, *share;
	const struct bctr_snapshot *from;
	int err = bctr_snapshot_new(info, &new) ?: add_metrics(new, old);

	for_each_note(note, old)
		err = err   ?:
			      bctr_snapshot_add_note(new, note->name,
						     note->text);
	for (size_t i = 0; !err && (from = bctr_snapshot_thread(old, i)); i++) {
		const struct bctr_thread_info *thread =
			bctr_snapshot_get_thread_info(from);

		err = bctr_snapshot_add_thread(new, thread, &share);
		err = err ?: add_metrics(share, from);
	}
	for (size_t i = 0; !err && (from = bctr_snapshot_scope(old, i)); i++) {
		err = bctr_snapshot_add_scope(
			new, bctr_snapshot_get_scope_info(from), &share);
		err = err ?: add_metrics(share, from);
	}
	*snapshot = err ? old : new;
	bctr_snapshot_free(err ? new : old);
	return err;
}
