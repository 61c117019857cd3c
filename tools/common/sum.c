// SPDX-License-Identifier: MIT
#include "tools/common/sum.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct row {
	struct tally_key key;
	uint64_t total; /* modulo 2^64; or a gauge's value */
	uint64_t parts; /* that counted it */

	uint64_t static_count;
	uint64_t cell_key;
	enum bctr_cell cell;
	uint32_t flags;

	enum bctr_event_status status; /* the worst of those that counted */
	char *why;
};

static struct row *get_row(struct sum *sum, enum tally_kind kind,
			   const char *group, const char *name,
			   const char *label)
{
	const struct tally_key key = { kind, group, name, label ?: "" };

	return tally_get(&sum->rows, &key, sizeof(struct row));
}

static enum status add_counter(struct sum *sum,
			       const struct bctr_counter *counter)
{
	struct row *row = get_row(sum, TALLY_COUNTER, counter->group,
				  counter->name, counter->label);

	if (!row)
		return STATUS_FAILED;
	if (!row->parts++) {
		row->cell = counter->cell;
		row->cell_key = counter->key;
		row->flags = counter->flags;
	}
	row->total += counter->total;
	row->static_count += counter->static_count;
	row->flags |= counter->flags & BCTR_COUNTER_INEXACT;
	return STATUS_OK;
}

static enum status add_gauge(struct sum *sum, const struct bctr_gauge *gauge)
{
	struct row *row =
		get_row(sum, TALLY_GAUGE, gauge->group, gauge->name, NULL);

	if (!row)
		return STATUS_FAILED;
	row->total += gauge->value;
	return STATUS_OK;
}

static enum status add_event(struct sum *sum, const struct bctr_event *event)
{
	struct row *row = get_row(sum, TALLY_EVENT, "", event->name, NULL);
	bool counted = event->status != BCTR_EVENT_UNAVAILABLE;
	bool explains;

	if (!row)
		return STATUS_FAILED;
	explains = !row->why || event->status > row->status;
	if (counted) {
		row->parts++;
		row->total += event->total;
	}
	row->status = MAX(row->status, event->status);
	if (!explains || !event->why)
		return STATUS_OK;
	free(row->why);
	row->why = strdup(event->why);
	return row->why ? STATUS_OK : fail("out of memory");
}

static void add_info(struct sum *sum, const struct bctr_snapshot_info *info)
{
	uint64_t now_ns = info->time_ms * NS_PER_MS;

	if (now_ns > info->elapsed_ns)
		sum->start_ns = MIN(sum->start_ns ?: UINT64_MAX,
				    now_ns - info->elapsed_ns);
	sum->time_ms = MAX(sum->time_ms, info->time_ms);
	sum->longest_ns = MAX(sum->longest_ns, info->elapsed_ns);
	sum->refused += info->refused;
	sum->parts++;
}

enum status sum_add(struct sum *sum, const struct bctr_snapshot *part)
{
	enum status status = STATUS_OK;

	add_info(sum, bctr_snapshot_get_info(part));
	for (size_t i = 0; !status && bctr_snapshot_counter(part, i); i++)
		status = add_counter(sum, bctr_snapshot_counter(part, i));
	for (size_t i = 0; !status && bctr_snapshot_gauge(part, i); i++)
		status = add_gauge(sum, bctr_snapshot_gauge(part, i));
	for (size_t i = 0; !status && bctr_snapshot_event(part, i); i++)
		status = add_event(sum, bctr_snapshot_event(part, i));
	return status;
}

/* Cells go by index or bucket, and the overflow cell last, as in any dump. */
static int by_name(const void *left, const void *right)
{
	const struct row *a = *(void *const *)left, *b = *(void *const *)right;
	struct tally_key family = a->key;
	int order;

	family.label = b->key.label;
	order = tally_compare(&family, &b->key) ?:
			(int)(a->flags & BCTR_COUNTER_OVERFLOW) -
				(int)(b->flags & BCTR_COUNTER_OVERFLOW);
	if (!order && a->cell_key != b->cell_key)
		return a->cell_key < b->cell_key ? -1 : 1;
	return order ?: strcmp(a->key.label, b->key.label);
}

static int put_event(const struct sum *sum, const struct row *row,
		     struct bctr_snapshot *snapshot)
{
	struct bctr_event event = {
		.size = sizeof(event),
		.name = row->key.name,
		.total = row->total,
		.delta = row->total,
		.status = row->status,
		.why = row->why,
	};

	if (row->parts && row->parts < sum->parts) {
		if (row->status != BCTR_EVENT_UNAVAILABLE || !row->why)
			event.why = "some processes did not count it";
		event.status = BCTR_EVENT_PARTIAL;
	}
	return bctr_snapshot_add_event(snapshot, &event);
}

static int put_row(const struct sum *sum, const struct row *row,
		   struct bctr_snapshot *snapshot)
{
	const struct bctr_gauge gauge = { sizeof(gauge), row->key.group,
					  row->key.name, (int64_t)row->total };
	const struct bctr_counter counter = {
		.size = sizeof(counter),
		.group = row->key.group,
		.name = row->key.name,
		.label = row->cell ? row->key.label : NULL,
		.total = row->total,
		.delta = row->total,
		.static_count = row->static_count,
		.flags = row->flags,
		.key = row->cell_key,
		.cell = row->cell,
	};

	if (row->key.kind == TALLY_COUNTER)
		return bctr_snapshot_add_counter(snapshot, &counter);
	if (row->key.kind == TALLY_GAUGE)
		return bctr_snapshot_add_gauge(snapshot, &gauge);
	return put_event(sum, row, snapshot);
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
	if (!err)
		return STATUS_OK;
	bctr_snapshot_free(*snapshot);
	*snapshot = NULL;
	return fail("%s", bctr_last_error());
}

void sum_clear(struct sum *sum)
{
	for (size_t i = 0; i < sum->rows.n; i++)
		free(((struct row *)sum->rows.entries[i])->why);
	tally_clear(&sum->rows);
	*sum = (struct sum){ 0 };
}
