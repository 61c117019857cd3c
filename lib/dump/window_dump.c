// SPDX-License-Identifier: MIT
/*
 * What a window's dump holds: the rows that moved within it. In a format that
 * is read back it also has those that have changed since the window before, so
 * that a reader can tell all totals at its end.
 */
#include "lib/core/descriptions.h"
#include "lib/dump/dumper.h"

#include <stdlib.h>
#include <string.h>

static void keep_moved_rows(struct table *table)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->n; i++)
		if (table->rows[i].delta)
			table->rows[kept++] = table->rows[i];
	bctr_table_truncate(table, kept);
}

/* Returns whether anything is left that has moved. */
static bool prune_share(struct bctr_snapshot *share)
{
	bool has_events = false;

	keep_moved_rows(&share->counters);
	keep_moved_rows(&share->sums);
	for (size_t i = 0; i < share->n_events; i++)
		has_events |= share->events[i].delta != 0;
	return share->counters.n || has_events;
}

static void keep_moved_shares(struct bctr_snapshot *snapshot)
{
	size_t kept = 0;

	for (size_t i = 0; i < snapshot->n_shares; i++) {
		if (prune_share(snapshot->shares[i]))
			snapshot->shares[kept++] = snapshot->shares[i];
		else
			bctr_snapshot_free(snapshot->shares[i]);
	}
	snapshot->n_shares = kept;
}

static void note_rows(struct totals *known, struct table *table)
{
	for (size_t i = 0; i < table->n; i++) {
		struct bctr_counter *row = &table->rows[i];

		if (!row->total && total_at(known, row->id))
			row->flags |= COUNTER_IS_NEWS;
		if (row->id < known->n)
			known->by_id[row->id] = row->total;
	}
}

/* Without memory it forgets, and the next window says all again. */
static void note_known(struct totals *known, const struct totals *now,
		       struct bctr_snapshot *snapshot)
{
	uint64_t *larger;

	note_rows(known, &snapshot->counters);
	note_rows(known, &snapshot->sums);
	if (now->n <= known->n)
		return;
	larger = realloc(known->by_id, now->n * sizeof(*larger));
	if (larger)
		known->by_id =
			memcpy(larger, now->by_id, now->n * sizeof(*larger));
	known->n = larger ? now->n : 0;
}

/* Units go with every window, as its numbers mean little without them. */
static int describe_window(struct bctr_snapshot *dump, const char *group,
			   const char *name, bool with_text)
{
	const struct bctr_description *whole = bctr_description_of(group, name);
	struct bctr_description about;

	if (!whole || !(with_text || whole->unit[0]))
		return 0;
	about = *whole;
	about.text = with_text ? about.text : "";
	return bctr_snapshot_put_description(dump, &about);
}

static int describe_rows(struct bctr_snapshot *dump, bool with_text)
{
	const struct bctr_counter *rows = dump->counters.rows;
	int err = 0;

	for (size_t i = 0; !err && i < dump->counters.n; i++)
		if (!i || rows[i].name != rows[i - 1].name)
			err = describe_window(dump, rows[i].group, rows[i].name,
					      with_text);
	for (size_t i = 0; !err && i < dump->n_gauges; i++)
		err = describe_window(dump, dump->gauges[i].group,
				      dump->gauges[i].name, with_text);
	return err;
}

int bctr_window_dump(struct bctr_dumper *dumper, const struct reading *reading,
		     struct bctr_snapshot **result)
{
	const struct format *format = dumper->output.format;
	bool is_read_back = format == &bctr_json_format ||
			    format == &bctr_csv_format;
	struct bctr_snapshot *dump;
	int err = bctr_snapshot_copy(reading->rest, &dump);

	if (err)
		return err;
	if (dumper->options.flags & BCTR_DUMP_THREADS)
		keep_moved_shares(dump);
	else
		bctr_snapshot_drop_shares(dump);
	err = bctr_snapshot_add_changes(dump, reading,
					is_read_back ? &dumper->known : NULL);
	err = err ?: describe_rows(dump, is_read_back && !dumper->known.n);
	if (!err && is_read_back)
		note_known(&dumper->known, &reading->now, dump);
	err = err ?: bctr_snapshot_filter(dump, dumper->filter);
	if (err)
		dumper->known.n = 0;
	return bctr_snapshot_finish(dump, err, result);
}
