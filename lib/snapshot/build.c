// SPDX-License-Identifier: MIT
/* Snapshots made from the caller's data, or from another snapshot. */
#include "lib/base/buckets.h"
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/name.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/counter.h>
#include <string.h>

static int own_text(struct bctr_snapshot *snapshot, const char **text)
{
	if (!*text)
		return 0;
	*text = bctr_snapshot_keep(snapshot, *text);
	return *text ? 0 : -ENOMEM;
}

static int set_info(struct bctr_snapshot *snapshot,
		    const struct bctr_snapshot_info *info)
{
	snapshot->info = *info;
	return own_text(snapshot, &snapshot->info.window) ?:
		       own_text(snapshot, &snapshot->info.process);
}

static int read_info(struct bctr_snapshot_info *info,
		     const struct bctr_snapshot_info *given)
{
	int err = bctr_read_sized(info, given, process, "snapshot info");

	if (err)
		return err;
	if ((unsigned int)info->reason > BCTR_REASON_EXIT)
		return bctr_fail(EINVAL, "%d is not a reason for a dump",
				 (int)info->reason);
	/* Readers of CSV trim it, as editors leave blanks at a line's end. */
	if (info->process && strchr(info->process, ' '))
		return bctr_fail(EINVAL,
				 "the process's identifier has a space");
	if (info->process)
		err = bctr_check_name(info->process, BCTR_MAX_NAME,
				      "the process's identifier");
	if (err || !info->window)
		return err;
	return bctr_check_name(info->window, BCTR_MAX_NAME,
			       "the window's name");
}

int bctr_snapshot_new(const struct bctr_snapshot_info *given,
		      struct bctr_snapshot **result)
{
	struct bctr_snapshot *snapshot = NULL;
	struct bctr_snapshot_info info;
	int err = read_info(&info, given);

	if (!err) {
		snapshot = bctr_snapshot_alloc();
		err = snapshot ? set_info(snapshot, &info) : -ENOMEM;
	}
	return bctr_snapshot_finish(snapshot, err, result);
}

static int already_there(const char *what, const char *group, const char *name)
{
	return bctr_fail(EEXIST,
			 "the snapshot has the %s \"%.40s/%.60s\" already",
			 what, group, name);
}

static int check_cell(struct bctr_counter *row)
{
	if ((unsigned int)row->cell > BCTR_CELL_SUM)
		return bctr_fail(EINVAL, "%d is not a kind of cell",
				 (int)row->cell);
	if (!row->label) {
		if (row->cell || row->key ||
		    row->flags &
			    (BCTR_COUNTER_OVERFLOW | BCTR_COUNTER_CALLBACK))
			return bctr_fail(EINVAL, "a cell needs a label");
		return 0;
	}
	row->cell = row->cell ?: BCTR_CELL_FAMILY;
	if (is_bucket(row->cell) && !is_bucket_key(row->cell, row->key))
		return bctr_fail(
			EINVAL, "a bucket's key is its lowest value: %s",
			row->cell == BCTR_CELL_HISTOGRAM ?
				"0 or a power of two" :
				"a number below 64, times a power of two");
	if (row->cell == BCTR_CELL_SUM &&
	    strcmp(row->label, BCTR_SUM_LABEL) != 0)
		return bctr_fail(EINVAL, "a sum's label is " BCTR_SUM_LABEL);
	return bctr_check_name(row->label, BCTR_MAX_NAME, "the label");
}

int bctr_snapshot_add_counter(struct bctr_snapshot *snapshot,
			      const struct bctr_counter *given)
{
	struct bctr_counter row;
	int err;

	if (!snapshot)
		return bctr_fail_null("the snapshot");
	err = bctr_read_sized(&row, given, id, "counter") ?:
		      bctr_snapshot_complete(snapshot);
	if (!err)
		err = bctr_check_flags(
			row.flags,
			BCTR_COUNTER_INEXACT | BCTR_COUNTER_OVERFLOW |
				BCTR_COUNTER_RELEASED | BCTR_COUNTER_CALLBACK,
			row.reserved, "counter");
	if (!err)
		err = bctr_check_pair(row.group, row.name) ?: check_cell(&row);
	if (!err && row.file)
		err = bctr_check_name(row.file, BCTR_MAX_NAME, "the file");
	if (err)
		return err;
	if (bctr_table_find(table_for(snapshot, &row), &row))
		return already_there(row.label ? "same cell of" : "counter",
				     row.group, row.name);
	row.id = 0;
	snapshot->owns_names = true;
	return bctr_snapshot_copy_row(snapshot, snapshot, &row) ? 0 : -ENOMEM;
}

static int index_gauges(struct bctr_snapshot *snapshot)
{
	struct table *names = &snapshot->gauge_names;

	/* If a filter has removed any of them, the last one has moved. */
	if (names->n > snapshot->n_gauges ||
	    (names->n && names->rows[names->n - 1].name !=
				 snapshot->gauges[names->n - 1].name))
		bctr_table_truncate(names, 0);
	while (names->n < snapshot->n_gauges) {
		const struct bctr_gauge *gauge = &snapshot->gauges[names->n];
		const struct bctr_counter row = { .group = gauge->group,
						  .name = gauge->name };

		if (!bctr_table_append(names, &row))
			return -ENOMEM;
	}
	return 0;
}

int bctr_snapshot_add_gauge(struct bctr_snapshot *snapshot,
			    const struct bctr_gauge *given)
{
	struct bctr_gauge gauge;
	int err;

	if (!snapshot)
		return bctr_fail_null("the snapshot");
	if (snapshot->thread.name)
		return bctr_fail(EINVAL, "a thread's share holds no gauges");
	err = bctr_read_sized(&gauge, given, value, "gauge") ?:
		      bctr_check_pair(gauge.group, gauge.name);
	if (err)
		return err;
	if (gauge.below_peak > (uint64_t)INT64_MAX - gauge.value)
		return bctr_fail(EINVAL, "the gauge's peak is past 2^63 - 1");
	err = index_gauges(snapshot);
	if (err)
		return err;
	if (bctr_table_find(&snapshot->gauge_names,
			    &(struct bctr_counter){ .group = gauge.group,
						    .name = gauge.name }))
		return already_there("gauge", gauge.group, gauge.name);
	return bctr_snapshot_append_gauge(snapshot, &gauge);
}

int bctr_snapshot_add_thread(struct bctr_snapshot *snapshot,
			     const struct bctr_thread_info *given,
			     struct bctr_snapshot **share)
{
	struct bctr_thread_info info;
	int err;

	if (!snapshot || !share)
		return bctr_fail_null(
			"the snapshot, or the place for its share,");
	*share = NULL;
	if (snapshot->thread.name)
		return bctr_fail(EINVAL, "a thread's share holds no threads");
	err = bctr_read_sized(&info, given, flags, "thread info") ?:
		      bctr_check_flags(info.flags, BCTR_THREAD_INFO_EXITED, 0,
				       "thread info");
	if (err)
		return err;
	/* The kernel allows a thread an empty name. */
	info.name = info.name ?: "";
	if (info.name[0])
		err = bctr_check_name(info.name, BCTR_MAX_NAME,
				      "the thread's name");
	if (err)
		return err;
	*share = bctr_snapshot_new_share(snapshot, &info);
	return *share ? 0 : -ENOMEM;
}

static int copy_contents(struct bctr_snapshot *to,
			 const struct bctr_snapshot *from)
{
	int err = bctr_snapshot_complete(from)	    ?:
			  set_info(to, &from->info) ?:
			  bctr_table_reserve(&to->counters, from->counters.n);

	to->by_thread = from->by_thread;
	to->taken = from->taken;
	to->forks = from->forks;
	to->serial = from->serial;
	for (size_t i = 0; !err && i < from->counters.n; i++)
		if (!bctr_snapshot_copy_row(to, from, &from->counters.rows[i]))
			err = -ENOMEM;
	for (size_t i = 0; !err && i < from->sums.n; i++)
		if (!bctr_snapshot_copy_row(to, from, &from->sums.rows[i]))
			err = -ENOMEM;
	for (size_t i = 0; !err && i < from->n_gauges; i++)
		err = bctr_snapshot_append_gauge(to, &from->gauges[i]);
	for (size_t i = 0; !err && i < from->n_events; i++)
		err = bctr_snapshot_append_event(to, &from->events[i]);
	for (size_t i = 0; !err && i < from->n_notes; i++)
		err = bctr_snapshot_add_note(to, from->notes[i].name,
					     from->notes[i].text);
	for (size_t i = 0; !err && i < from->described.n; i++)
		err = bctr_snapshot_add_description(to, &from->descriptions[i]);
	for (size_t i = 0; !err && i < from->left_out.n; i++)
		err = bctr_snapshot_leave_out(to, &from->left_out.rows[i]);
	if (!err && from->uncounted)
		err = bctr_snapshot_uncounted(to) ?
			      copy_contents(to->uncounted, from->uncounted) :
			      -ENOMEM;
	for (size_t i = 0; !err && i < from->n_scopes; i++) {
		struct bctr_snapshot *share;

		err = bctr_snapshot_add_scope(to, &from->scopes[i]->scope, &share) ?:
			      copy_contents(share, from->scopes[i]);
	}
	for (size_t i = 0; !err && i < from->n_shares; i++) {
		struct bctr_snapshot *share =
			bctr_snapshot_new_share(to, &from->shares[i]->thread);

		err = share ? copy_contents(share, from->shares[i]) : -ENOMEM;
	}
	return err;
}

int bctr_snapshot_copy(const struct bctr_snapshot *original,
		       struct bctr_snapshot **result)
{
	struct bctr_snapshot *copy;

	if (!original)
		return bctr_snapshot_finish(
			NULL, bctr_fail_null("the snapshot"), result);
	copy = bctr_snapshot_alloc();
	return bctr_snapshot_finish(
		copy, copy ? copy_contents(copy, original) : -ENOMEM, result);
}
