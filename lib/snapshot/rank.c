// SPDX-License-Identifier: MIT
/*
 * The rows of all scopes, as one list. A scope with a profile has several rows
 * for what ran once, so of those only its blocks count.
 */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/profile/shape.h"
#include "lib/snapshot/rank_name.h"

#include <stdlib.h>
#include <string.h>

#define NO_LINE_NAME "(no line)"

struct ranker {
	struct bctr_snapshot *ranking;
	enum bctr_rank by;
	bool is_stable;
	struct rank_name name;
};

static bool is_block(const struct bctr_counter *row)
{
	return row->label && !strcmp(row->name, "blocks");
}

static bool repeats_blocks(const struct bctr_counter *row)
{
	return row->label ? !strcmp(row->name, "edges") ||
				    !strcmp(row->name, PROBES_NAME) :
			    !strcmp(row->name, "entries");
}

bool bctr_has_profile(const struct bctr_snapshot *share)
{
	for (size_t i = 0; i < share->counters.n; i++)
		if (is_block(&share->counters.rows[i]))
			return true;
	return false;
}

static int add_ranked(struct bctr_snapshot *to, const struct bctr_counter *part,
		      bool takes_most)
{
	struct bctr_counter *sum = bctr_table_find(&to->counters, part);

	if (!sum)
		return bctr_snapshot_copy_row(to, to, part) ? 0 : -ENOMEM;
	sum->total = takes_most ? max_u64(sum->total, part->total) :
				  sum->total + part->total;
	sum->delta = takes_most ? max_u64(sum->delta, part->delta) :
				  sum->delta + part->delta;
	sum->flags |= part->flags & BCTR_COUNTER_INEXACT;
	sum->flags &= part->flags | ~BCTR_COUNTER_RELEASED;
	return 0;
}

/* What one row of a scope adds. ranker->name holds what goes before its own. */
static struct bctr_counter part_of(struct ranker *ranker,
				   const struct bctr_scope_info *scope,
				   const struct bctr_counter *row)
{
	bool is_own_place = ranker->by != BCTR_RANK_SCOPES &&
			    (row->file || row->line || is_block(row));
	const char *file = is_own_place ? row->file : scope->file;
	uint32_t line = is_own_place ? row->line : scope->line;
	struct rank_name *name = &ranker->name;
	BCTR_SIZED(bctr_counter, part, .group = scope->group,
		   .name = name->text, .total = row->total, .delta = row->delta,
		   .flags = row->flags & BCTR_COUNTER_INEXACT);

	if (ranker->by == BCTR_RANK_LINES) {
		if (line)
			bctr_name_place(name, file, line);
		else
			name->length =
				stpcpy(name->text, NO_LINE_NAME) - name->text;
		return part;
	}
	if (ranker->by != BCTR_RANK_SCOPES)
		bctr_name_cell(name, row, ranker->is_stable);
	if (!ranker->is_stable)
		bctr_name_place(name, file, line);
	if (scope->id && scope->flags & BCTR_SCOPE_INFO_RELEASED)
		part.flags |= BCTR_COUNTER_RELEASED;
	return part;
}

/* A scope's nanoseconds are not added to its counts, but have their own row. */
static int keep_apart(struct ranker *ranker, const struct bctr_counter *part,
		      const char *unit)
{
	BCTR_SIZED(bctr_description, about, .group = part->group,
		   .name = part->name, .unit = unit);

	if (!unit[0])
		return 0;
	if (ranker->by == BCTR_RANK_SCOPES || ranker->by == BCTR_RANK_LINES)
		bctr_name_unit(&ranker->name, unit);
	return bctr_snapshot_add_description(ranker->ranking, &about);
}

static int add_ranked_rows(struct ranker *ranker,
			   const struct bctr_snapshot *share,
			   struct bctr_snapshot *to, bool is_profile)
{
	bool of_lines = is_profile && ranker->by == BCTR_RANK_LINES;
	size_t start;
	int err = 0;

	ranker->name.length = 0;
	if (ranker->by != BCTR_RANK_LINES)
		bctr_name_scope(&ranker->name, share);
	start = ranker->name.length;
	for (size_t i = 0; !err && i < share->counters.n; i++) {
		const struct bctr_counter *row = &share->counters.rows[i];
		struct bctr_counter part;

		if (of_lines || ranker->by == BCTR_RANK_BLOCKS ?
			    !is_block(row) :
			    is_profile && repeats_blocks(row))
			continue;
		ranker->name.length = start;
		ranker->name.text[start] = '\0';
		part = part_of(ranker, &share->scope, row);
		err = keep_apart(ranker, &part,
				 bctr_snapshot_unit(share, row->group,
						    row->name));
		err = err ?: add_ranked(to, &part, of_lines && row->line);
	}
	return err;
}

/* In one function, a line ran as often as its hottest block. */
static int add_lines(struct ranker *ranker, const struct bctr_snapshot *share)
{
	struct bctr_snapshot *lines = bctr_snapshot_alloc();
	int err;

	if (!lines)
		return -ENOMEM;
	lines->owns_names = true;
	err = add_ranked_rows(ranker, share, lines, true);
	for (size_t i = 0; !err && i < lines->counters.n; i++)
		err = add_ranked(ranker->ranking, &lines->counters.rows[i],
				 false);
	bctr_snapshot_free(lines);
	return err;
}

static int by_heat(const void *left, const void *right)
{
	const struct bctr_counter *a = left, *b = right;

	if (a->total != b->total)
		return a->total > b->total ? -1 : 1;
	return strcmp(a->name, b->name) ?: strcmp(a->group, b->group);
}

static int fill_ranking(struct ranker *ranker,
			const struct bctr_snapshot *snapshot)
{
	struct table *rows = &ranker->ranking->counters;
	int err = 0;

	ranker->ranking->owns_names = true;
	for (size_t i = 0; !err && i < snapshot->n_scopes; i++) {
		const struct bctr_snapshot *share = snapshot->scopes[i];
		bool is_profile = bctr_has_profile(share);

		err = is_profile && ranker->by == BCTR_RANK_LINES ?
			      add_lines(ranker, share) :
			      add_ranked_rows(ranker, share, ranker->ranking,
					      is_profile);
	}
	for (size_t i = 0; !err && i < snapshot->left_out.n; i++) {
		struct bctr_counter title = snapshot->left_out.rows[i];

		if (strcmp(title.name, SCOPES_TITLE) != 0 ||
		    ranker->by == BCTR_RANK_BLOCKS)
			continue;
		title.name = "";
		title.cell = BCTR_CELL_NONE;
		err = bctr_snapshot_leave_out(ranker->ranking, &title);
	}
	for (size_t i = 0; !err && i < snapshot->n_notes; i++)
		err = bctr_snapshot_add_note(ranker->ranking,
					     snapshot->notes[i].name,
					     snapshot->notes[i].text);
	if (rows->n)
		qsort(rows->rows, rows->n, sizeof(*rows->rows), by_heat);
	/* Its index is of the old order. */
	bctr_table_truncate(rows, rows->n);
	return err;
}

int bctr_snapshot_rank(const struct bctr_snapshot *snapshot, enum bctr_rank by,
		       uint32_t flags, struct bctr_snapshot **result)
{
	struct ranker ranker = { .by = by,
				 .is_stable = flags & BCTR_RANK_STABLE };
	int err = snapshot ? bctr_check_flags(flags, BCTR_RANK_STABLE, 0,
					      "a ranking") :
			     bctr_fail_null("the snapshot");

	if (!err && (by < BCTR_RANK_SCOPES || by > BCTR_RANK_LINES))
		err = bctr_fail(EINVAL, "%d is not something to rank by",
				(int)by);
	err = err ?: bctr_snapshot_new(&snapshot->info, &ranker.ranking);
	err = err ?: fill_ranking(&ranker, snapshot);
	return bctr_snapshot_finish(ranker.ranking, err, result);
}
