// SPDX-License-Identifier: MIT
/*
 * The order of rows in text. They are dealt to their tables by hashing, so that
 * sorting a million of them compares numbers, and only tables compare names.
 */
#include "lib/base/error.h"
#include "lib/format/text.h"

#include <stdlib.h>
#include <string.h>

/* A distribution has too many buckets to read. Its summary stands for them. */
static bool is_listed_in_text(const struct bctr_counter *row)
{
	return is_shown(row) && row->cell != BCTR_CELL_DISTRIBUTION;
}

static int by_title(const void *left, const void *right)
{
	const struct bctr_counter *a = left, *b = right;

	return strcmp(a->group, b->group)	?:
		       strcmp(a->name, b->name) ?:
						  strcmp(a->label, b->label);
}

static int by_size(const void *left, const void *right)
{
	const struct text_row *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return a->counter < b->counter ? -1 : 1;
}

static int by_title_bucket(const void *left, const void *right)
{
	uint64_t a = ((const struct text_row *)left)->counter->key;
	uint64_t b = ((const struct text_row *)right)->counter->key;

	return a == b ? by_size(left, right) : a < b ? -1 : 1;
}

/*
 * A title's key is its number, and its total counts its rows. Each row that is
 * shown gets that number in `tables`.
 */
static int find_titles(const struct bctr_snapshot *part, struct table *titles,
		       size_t *tables)
{
	const struct table *counters = &part->counters;
	struct bctr_counter *title = NULL;

	for (size_t i = 0; i < counters->n; i++) {
		struct bctr_counter like =
			bctr_title_of(part, &counters->rows[i]);

		if (!is_listed_in_text(&counters->rows[i]))
			continue;
		like.key = titles->n;
		title = bctr_table_match(titles, &like, title ? title->key : 0) ?:
				bctr_table_append(titles, &like);
		if (!title)
			return -ENOMEM;
		title->total++;
		tables[i] = title->key;
	}
	return 0;
}

static int put_sorted(struct page *page, const struct table *counters,
		      struct table *titles, const size_t *tables)
{
	struct text_row *rows = calloc(counters->n + 1, sizeof(*rows));
	size_t *ends = calloc(titles->n + 1, sizeof(*ends));

	if (!rows || !ends) {
		free(rows);
		free(ends);
		return bctr_fail_memory("sorting counters");
	}
	for (size_t i = 1; i < titles->n; i++)
		ends[i] = ends[i - 1] + titles->rows[i - 1].total;
	for (size_t i = 0; i < counters->n; i++) {
		const struct bctr_counter *row = &counters->rows[i];

		if (is_listed_in_text(row))
			rows[ends[tables[i]]++] =
				(struct text_row){ weight(page, row), row };
	}
	qsort(titles->rows, titles->n, sizeof(*titles->rows), by_title);
	for (size_t i = 0; i < titles->n; i++) {
		const struct bctr_counter *title = &titles->rows[i];
		struct text_row *first = rows + ends[title->key] - title->total;

		qsort(first, title->total, sizeof(*first),
		      title->cell == BCTR_CELL_HISTOGRAM ? by_title_bucket :
							   by_size);
		bctr_text_put_table(page, title, first, title->total);
	}
	free(rows);
	free(ends);
	return 0;
}

int bctr_text_put_counters(struct page *page, const struct bctr_snapshot *part)
{
	const struct table *counters = &part->counters;
	size_t *tables = calloc(counters->n + 1, sizeof(*tables));
	struct table titles = { 0 };
	int err = tables ? find_titles(part, &titles, tables) :
			   bctr_fail_memory("sorting counters");

	page->part = part;
	if (!err && titles.n)
		err = put_sorted(page, counters, &titles, tables);
	bctr_table_free(&titles);
	free(tables);
	return err ?: bctr_text_put_summaries(page);
}
