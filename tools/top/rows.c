// SPDX-License-Identifier: MIT
#include "tools/top/rows.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int row_compare_keys(const struct row *a, const struct row *b)
{
	/* Events are shown first. */
	int order = COMPARE(b->kind, a->kind);

	order = order ?: strverscmp(a->group, b->group);
	order = order ?: strverscmp(a->name, b->name);
	order = order ?: strverscmp(a->label, b->label);
	order = order ?: COMPARE(a->pid, b->pid);
	order = order ?: COMPARE(a->tid, b->tid);
	return order ?: strcmp(a->thread, b->thread);
}

static int compare_in_index(const void *a, const void *b)
{
	return row_compare_keys(a, b);
}

static const char *keep(char **end, const char *text)
{
	const char *copy = *end;

	*end = stpcpy(*end, text) + 1;
	return copy;
}

/* A row at zero, in one allocation with its strings. */
static struct row *new_row(const struct row *key)
{
	size_t names = strlen(key->group) + strlen(key->name) +
		       strlen(key->label) + sizeof("/[]");
	struct row *row = malloc(sizeof(*row) + 2 * names +
				 strlen(key->thread) + strlen(key->why) + 2);
	char *end;

	if (!row)
		return NULL;
	*row = (struct row){ .kind = key->kind,
			     .pid = key->pid,
			     .tid = key->tid };
	end = (char *)(row + 1);
	row->group = keep(&end, key->group);
	row->name = keep(&end, key->name);
	row->label = keep(&end, key->label);
	row->thread = keep(&end, key->thread);
	row->why = keep(&end, key->why);
	row->title = end;
	snprintf(end, names, key->label[0] ? "%s%s%s[%s]" : "%s%s%s%s",
		 key->group, key->group[0] ? "/" : "", key->name, key->label);
	return row;
}

static struct row *find_or_insert(struct rows *rows, const struct row *key)
{
	struct row **found = tfind(key, &rows->index, compare_in_index), *row;

	if (found)
		return *found;
	if (rows->n == rows->room) {
		size_t room = 2 * rows->room ?: 64;
		struct row **larger =
			reallocarray(rows->all, room, sizeof(struct row *));

		if (!larger)
			return NULL;
		rows->all = larger;
		rows->room = room;
	}
	row = new_row(key);
	if (!row || !tsearch(row, &rows->index, compare_in_index)) {
		free(row);
		return NULL;
	}
	rows->all[rows->n++] = row;
	return row;
}

static void add(struct rows *rows, const struct row *part)
{
	struct row *row = find_or_insert(rows, part);

	if (!row) {
		rows->out_of_memory = true;
		return;
	}
	/* A gauge sums those that run, or else keeps the last value seen. */
	if (row->kind == METRIC_GAUGE && !(row->marks & MARK_RUNNING))
		row->total = part->total;
	else if (row->kind != METRIC_GAUGE || part->marks & MARK_RUNNING)
		row->total += part->total;
	row->rate += part->rate;
	row->marks |= part->marks;
}

static void add_snapshot(struct rows *rows, const struct bctr_snapshot *from,
			 int32_t pid, struct weight weight)
{
	static const unsigned int marks[] = {
		[BCTR_EVENT_OK] = MARK_COUNTED,
		[BCTR_EVENT_SCALED] = MARK_COUNTED | MARK_SCALED,
		[BCTR_EVENT_PARTIAL] = MARK_COUNTED | MARK_PARTIAL,
		[BCTR_EVENT_UNAVAILABLE] = MARK_UNAVAILABLE,
	};
	const struct bctr_thread_info *thread =
		bctr_snapshot_get_thread_info(from);

	for_each_metric(metric, from) {
		struct row part = {
			.kind = metric.key.kind,
			.group = metric.key.group,
			.name = metric.key.name,
			.label = metric.key.label,
			.thread = thread ? thread->name : "",
			.pid = pid,
			.tid = thread ? thread->tid : 0,
			.total = metric.total,
			.rate = (double)metric.delta * weight.per_second,
			.marks = marks[metric.status],
			.why = metric.why ?: "",
		};

		if (weight.running)
			part.marks |= MARK_RUNNING;
		if (metric.flags & BCTR_COUNTER_INEXACT)
			part.marks |= MARK_INEXACT;
		if (!(metric.flags & BCTR_COUNTER_RELEASED))
			part.marks |= MARK_UNRELEASED;
		add(rows, &part);
	}
}

void rows_add_dump(struct rows *rows, const struct bctr_snapshot *dump,
		   struct weight weight)
{
	add_snapshot(rows, dump, 0, weight);
}

void rows_add_threads(struct rows *rows, const struct bctr_snapshot *dump,
		      struct weight weight)
{
	int32_t pid = bctr_snapshot_get_info(dump)->pid;
	const struct bctr_snapshot *share;

	for (size_t i = 0; (share = bctr_snapshot_thread(dump, i)); i++)
		add_snapshot(rows, share, pid, weight);
}

void rows_add_ranking(struct rows *rows, const struct bctr_snapshot *dump,
		      enum bctr_rank by, struct weight weight)
{
	struct bctr_snapshot *ranking;

	if (bctr_snapshot_rank(dump, by, 0, &ranking))
		rows->out_of_memory = true;
	else
		add_snapshot(rows, ranking, 0, weight);
	bctr_snapshot_free(ranking);
}

void rows_add_apart(struct rows *rows, const struct bctr_snapshot *snapshot)
{
	uint64_t interval_ns = bctr_snapshot_get_info(snapshot)->interval_ns;

	add_snapshot(rows, snapshot, -1,
		     (struct weight){ interval_ns ? 1e9 / interval_ns : 0,
				      true });
}

void rows_add_rows(struct rows *rows, const struct rows *more)
{
	for (size_t i = 0; i < more->n; i++)
		add(rows, more->all[i]);
	rows->out_of_memory |= more->out_of_memory;
}

/* Rows that share out one whole are equal. */
static int compare_wholes(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left;
	const struct row *b = *(struct row *const *)right;
	int order = COMPARE(a->kind, b->kind) ?: strcmp(a->group, b->group);

	return order ?:
		       strcmp(a->label[0] ? a->name : "",
			      b->label[0] ? b->name : "");
}

void rows_find_shares(struct rows *rows)
{
	struct row **all = rows->all;

	if (rows->n)
		qsort(all, rows->n, sizeof(struct row *), compare_wholes);
	for (size_t i = 0, end = 0; i < rows->n;) {
		double whole = 0;

		while (end < rows->n && !compare_wholes(&all[i], &all[end]))
			whole += all[end++]->rate;
		for (; i < end; i++)
			all[i]->share = all[i]->kind == METRIC_COUNTER &&
							whole > 0 ?
						all[i]->rate / whole :
						-1;
	}
}

void rows_clear(struct rows *rows)
{
	tdestroy(rows->index, free);
	free(rows->all);
	*rows = (struct rows){ 0 };
}
