// SPDX-License-Identifier: MIT
#include "tools/top/rows.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int row_compare_keys(const struct row *a, const struct row *b)
{
	int order = section_of(a) - section_of(b);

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
			     .is_distribution = key->is_distribution,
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

void rows_add_row(struct rows *rows, const struct row *part)
{
	struct row *row = find_or_insert(rows, part);

	if (!row || !value_set_add(&row->values, &part->values) ||
	    !value_set_add(&row->latest_values, &part->latest_values)) {
		rows->out_of_memory = true;
		return;
	}
	if (!row->unit[0])
		memcpy(row->unit, part->unit, sizeof(row->unit));
	/* A gauge sums those that run, or else keeps the last value seen. */
	if (row->kind == METRIC_GAUGE && !(row->marks & MARK_RUNNING))
		row->total = part->total;
	else if (row->kind != METRIC_GAUGE || part->marks & MARK_RUNNING)
		row->total += part->total;
	row->rate += part->rate;
	row->marks |= part->marks;
}

void rows_add_rows(struct rows *rows, const struct rows *more)
{
	for (size_t i = 0; i < more->n; i++)
		rows_add_row(rows, more->all[i]);
	rows->out_of_memory |= more->out_of_memory;
}

static void free_row(void *entry)
{
	struct row *row = entry;

	value_set_clear(&row->values);
	value_set_clear(&row->latest_values);
	free(row);
}

void rows_clear(struct rows *rows)
{
	tdestroy(rows->index, free_row);
	free(rows->all);
	*rows = (struct rows){ 0 };
}
