// SPDX-License-Identifier: MIT
/* Selecting counters and gauges by globs. */
#include "lib/base/buckets.h"
#include "lib/base/error.h"
#include "lib/base/glob.h"
#include "lib/base/parse.h"
#include "lib/base/utf8.h"
#include "lib/snapshot/snapshot.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILTER_BYTES 65536

/* The globs, each with its terminator, and then an empty one. */
struct filter {
	bool has_inclusions;
	char globs[];
};

int bctr_check_filter(const char *filter)
{
	struct span item;

	if (filter && strnlen(filter, MAX_FILTER_BYTES + 1) > MAX_FILTER_BYTES)
		return bctr_fail(E2BIG, "the filter is longer than %d bytes",
				 MAX_FILTER_BYTES);
	while (bctr_next_item(&filter, &item))
		if (item.length == 1 && item.start[0] == '-')
			return bctr_fail(
				EINVAL,
				"a '-' in the filter has no glob after it; use a list such as gc/*,-gc/debug*");
	return 0;
}

static struct filter *parse(const char *text)
{
	struct filter *filter = calloc(1, sizeof(*filter) + strlen(text) + 2);
	struct span item;
	char *end;

	if (!filter)
		return NULL;
	for (end = filter->globs; bctr_next_item(&text, &item); end++) {
		if (item.start[0] == '-') {
			*end++ = '-';
			item = bctr_trim(item.start + 1, item.length - 1);
		} else {
			filter->has_inclusions = true;
		}
		end = mempcpy(end, item.start, item.length);
	}
	return filter;
}

/* Part of a distribution would give wrong quantiles, so it stays whole. */
static bool selects(const struct filter *filter, const char *group,
		    const char *name, const char *label, enum bctr_cell cell)
{
	const bool is_part = is_summarized(cell) && cell != BCTR_CELL_HISTOGRAM;
	bool selected = !filter->has_inclusions;

	for (const char *glob = filter->globs; *glob;
	     glob += strlen(glob) + 1) {
		bool excludes = *glob == '-';

		if (!glob_selects(glob + excludes, group, name,
				  is_part ? NULL : label) &&
		    (excludes || !is_summarized(cell) ||
		     !glob_selects_figure(glob, group, name)))
			continue;
		if (excludes)
			return false;
		selected = true;
	}
	return selected;
}

static int by_number(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static void leave_alone(void *key)
{
}

/* Parents stay, for the names of their children. Without memory, all do. */
static void drop_empty_scopes(struct bctr_snapshot *snapshot)
{
	size_t n = snapshot->n_scopes, kept = n;
	struct bctr_snapshot **scopes = snapshot->scopes;
	void *parents = NULL;

	for (size_t i = n; i--;) {
		struct bctr_snapshot *share = scopes[i];

		if (share->counters.n || errno == ENOMEM ||
		    (share->scope.id &&
		     tfind(&share->scope.id, &parents, by_number))) {
			tsearch(&share->scope.parent, &parents, by_number);
			scopes[--kept] = share;
		} else {
			bctr_snapshot_free_scope(snapshot, share);
		}
	}
	tdestroy(parents, leave_alone);
	snapshot->n_scopes = n - kept;
	if (n)
		memmove(scopes, scopes + kept,
			(n - kept) * sizeof(struct bctr_snapshot *));
}

int bctr_snapshot_leave_out(struct bctr_snapshot *snapshot,
			    const struct bctr_counter *title)
{
	struct table *table = &snapshot->left_out;
	struct bctr_counter *sum = bctr_table_match(table, title, table->n - 1);
	struct bctr_counter new = *title;

	if (sum) {
		sum->total += title->total;
		sum->delta += title->delta;
		sum->key += title->key;
		return 0;
	}
	new.group = bctr_snapshot_keep(snapshot, title->group);
	new.name = bctr_snapshot_keep(snapshot, title->name);
	new.label = bctr_snapshot_keep(snapshot, title->label);
	return new.group &&new.name &&new.label &&bctr_table_append(table,
								    &new) ?
		       0 :
		       -ENOMEM;
}

/* A ranking puts all rows of a group's scopes in one table for each unit. */
static struct bctr_counter title_in_whole(const struct bctr_snapshot *part,
					  const struct bctr_counter *row)
{
	struct bctr_counter title = bctr_title_of(part, row);

	if (part->scope.name)
		title.name = SCOPES_TITLE;
	return title;
}

/* So that shares stay shares of the whole. Without memory, the row stays. */
static bool leave_out(struct bctr_snapshot *snapshot,
		      const struct bctr_counter *row)
{
	struct bctr_counter title;

	if (row->cell == BCTR_CELL_SUM || !(row->total | row->delta))
		return true;
	title = title_in_whole(snapshot, row);
	snapshot = snapshot->scope.name ? snapshot->whole : snapshot;
	title.total = row->total;
	title.delta = row->delta;
	title.key = 1;
	if (!bctr_snapshot_leave_out(snapshot, &title))
		return true;
	errno = ENOMEM;
	return false;
}

static bool is_cut(const struct bctr_snapshot *snapshot,
		   const struct table *left_out)
{
	for (size_t i = 0; left_out->n && i < snapshot->counters.n; i++) {
		const struct bctr_counter title =
			title_in_whole(snapshot, &snapshot->counters.rows[i]);

		if (bctr_table_find(left_out, &title))
			return true;
	}
	for (size_t i = 0; left_out->n && i < snapshot->n_scopes; i++)
		if (is_cut(snapshot->scopes[i], left_out))
			return true;
	return false;
}

static int note_filter(struct bctr_snapshot *snapshot, const char *filter)
{
	char text[BCTR_MAX_NAME + 1];

	snprintf(text, sizeof(text), "%s", filter);
	make_printable(text);
	for (size_t i = 0; i < snapshot->n_notes; i++)
		if (!strcmp(snapshot->notes[i].text, text) &&
		    !strcmp(snapshot->notes[i].name, BCTR_NOTE_FILTER))
			return 0;
	return bctr_snapshot_add_note(snapshot, BCTR_NOTE_FILTER, text);
}

static void filter_rows(const struct filter *filter,
			struct bctr_snapshot *snapshot, struct table *table)
{
	/* A profile counts each run several times over, so it has no whole. */
	bool has_whole = !snapshot->scope.name || !bctr_has_profile(snapshot);
	struct bctr_counter *rows = table->rows;
	size_t kept = 0;

	for (size_t i = 0; i < table->n; i++)
		if (selects(filter, rows[i].group, rows[i].name, rows[i].label,
			    rows[i].cell) ||
		    (has_whole && !leave_out(snapshot, &rows[i])))
			rows[kept++] = rows[i];
	bctr_table_truncate(table, kept);
}

static void apply(const struct filter *filter, struct bctr_snapshot *snapshot)
{
	struct bctr_gauge *gauges = snapshot->gauges;
	size_t kept = 0;

	filter_rows(filter, snapshot, &snapshot->counters);
	filter_rows(filter, snapshot, &snapshot->sums);
	for (size_t i = 0; i < snapshot->n_gauges; i++)
		if (selects(filter, gauges[i].group, gauges[i].name, NULL,
			    BCTR_CELL_NONE))
			gauges[kept++] = gauges[i];
	snapshot->n_gauges = kept;

	if (snapshot->uncounted)
		apply(filter, snapshot->uncounted);
	for (size_t i = 0; i < snapshot->n_shares; i++)
		apply(filter, snapshot->shares[i]);
	for (size_t i = 0; i < snapshot->n_scopes; i++)
		apply(filter, snapshot->scopes[i]);
	drop_empty_scopes(snapshot);
}

int bctr_snapshot_filter(struct bctr_snapshot *snapshot, const char *text)
{
	int err = bctr_check_filter(text), saved_errno;
	struct filter *filter;

	if (!snapshot)
		return bctr_fail_null("the snapshot");
	if (err || !text)
		return err;
	filter = bctr_snapshot_complete(snapshot) ? NULL : parse(text);
	if (!filter)
		return bctr_fail_memory("the filter");
	saved_errno = errno;
	errno = 0;
	apply(filter, snapshot);
	if (errno == ENOMEM)
		err = bctr_fail_memory("the filter");
	else if (!snapshot->whole && text[0] &&
		 is_cut(snapshot, &snapshot->left_out))
		err = note_filter(snapshot, text);
	free(filter);
	errno = saved_errno;
	return err;
}
