// SPDX-License-Identifier: MIT
/*
 * The parts of a new snapshot that callbacks have a say in: labels and gauges.
 */
#include "lib/base/buckets.h"
#include "lib/base/error.h"
#include "lib/family/label.h"
#include "lib/gauge/gauge.h"
#include "lib/snapshot/snapshot.h"

/* `kept` is the id of the last row before it that stays, or 0. */
static int keep_uncounted(struct bctr_snapshot *snapshot,
			  struct bctr_counter row, bctr_id kept)
{
	const struct family *family = bctr_counter(row.id)->family;

	row.cell = family->kind;
	if (row.cell == BCTR_CELL_FAMILY)
		row.label = bctr_label_of(row.id);
	else if (is_bucket(row.cell) && row.id == family->first + family->n &&
		 kept < family->first)
		row.label = "0";
	if (!row.label)
		return 0;
	if (!bctr_snapshot_uncounted(snapshot))
		return -ENOMEM;
	return bctr_table_append(&snapshot->uncounted->counters, &row) ?
		       0 :
		       -ENOMEM;
}

/* Marks the cells that have counted, and drops the others. */
static int keep_counted_cells(struct bctr_snapshot *snapshot)
{
	struct bctr_counter *rows = snapshot->counters.rows;
	size_t kept = 0;
	int err = 0;

	/* Shares first: a total may be 0 where they are not. */
	for (size_t i = 0; i < snapshot->n_shares; i++)
		keep_counted_cells(snapshot->shares[i]);
	for (size_t i = 0; i < snapshot->counters.n; i++) {
		struct counter *counter = bctr_counter(rows[i].id);

		/* It stays if it returns to 0, as it has a delta. */
		if (counter->family && (rows[i].total || rows[i].static_count))
			store_relaxed(&counter->has_counted, true);
		if (counter->family && !load_relaxed(&counter->has_counted)) {
			if (!err && !snapshot->whole)
				err = keep_uncounted(snapshot, rows[i],
						     kept ? rows[kept - 1].id :
							    0);
			continue;
		}
		if (kept++ != i)
			rows[kept - 1] = rows[i];
	}
	bctr_table_truncate(&snapshot->counters, kept);
	return err;
}

int bctr_snapshot_label_cell(struct bctr_snapshot *snapshot,
			     struct bctr_counter *row, bool all_were_asked)
{
	char stand_in[LABEL_SIZE];
	int result = bctr_resolve_label(row->id, all_were_asked, stand_in);

	if (result < 0)
		return result;
	snapshot->owns_names |= result;
	row->label = result ? bctr_snapshot_keep(snapshot, stand_in) :
			      bctr_label_of(row->id);
	row->key = bctr_cell_key(row->id);
	row->cell = bctr_cell_kind(row->id);
	if (!result)
		row->flags |= label_flags(row->label);
	if (bctr_is_overflow(row->id))
		row->flags |= BCTR_COUNTER_OVERFLOW;
	return row->label ? 0 : -ENOMEM;
}

/* It also moves sums to their own table. */
static int label_snapshot_cells(struct bctr_snapshot *snapshot,
				bool all_were_asked)
{
	struct bctr_counter *rows = snapshot->counters.rows;
	size_t kept = 0;
	int err = 0;

	for (size_t i = 0; !err && i < snapshot->n_shares; i++)
		err = label_snapshot_cells(snapshot->shares[i], all_were_asked);
	for (size_t i = 0; !err && i < snapshot->counters.n; i++) {
		if (bctr_counter(rows[i].id)->family)
			err = bctr_snapshot_label_cell(snapshot, &rows[i],
						       all_were_asked);
		if (rows[i].cell == BCTR_CELL_SUM)
			err = bctr_table_append(&snapshot->sums, &rows[i]) ?
				      err :
				      -ENOMEM;
		else if (kept++ != i)
			rows[kept - 1] = rows[i];
	}
	bctr_table_truncate(&snapshot->counters, kept);
	return err;
}

int bctr_snapshot_add_gauges(struct bctr_snapshot *snapshot, enum asking asking,
			     uint64_t asked_ns)
{
	int err = 0;

	for (bctr_gauge_id id = 1; !err && id <= bctr_last_gauge(); id++) {
		struct gauge *gauge = bctr_gauge(id);
		struct bctr_gauge row = { .group = gauge->group,
					  .name = gauge->name };
		uint64_t sampled_ns;
		int64_t peak;

		/* Before the value is read. Pairs with note_level(). */
		if (!load_acquire(&gauge->has_value) ||
		    (asking == ASK_NONE && gauge->callback))
			continue;
		row.value = load_relaxed(&gauge->value);
		peak = load_relaxed(&gauge->peak);
		if (peak > row.value)
			row.below_peak = (uint64_t)peak - row.value;
		sampled_ns = load_relaxed(&gauge->sampled_ns);
		if (sampled_ns && sampled_ns < asked_ns)
			row.age_ns = asked_ns - sampled_ns;
		err = bctr_snapshot_append_gauge(snapshot, &row);
	}
	return err;
}

int bctr_snapshot_add_answers(struct bctr_snapshot *snapshot,
			      enum asking asking)
{
	uint64_t asked_ns = clock_ns(CLOCK_MONOTONIC);
	unsigned int lost = bctr_labels_lost;
	bool all_were_asked;

	if (keep_counted_cells(snapshot))
		return -ENOMEM;
	all_were_asked = asking == ASK_SAFELY ?
				 bctr_callbacks_ask_safely() :
				 asking == ASK_HERE && bctr_callbacks_ask();
	if (lost != bctr_labels_lost)
		return bctr_fail_memory("a label");
	return label_snapshot_cells(snapshot, all_were_asked) ?:
		       bctr_snapshot_add_gauges(snapshot, asking, asked_ns);
}
