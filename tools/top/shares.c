// SPDX-License-Identifier: MIT
/* A counter's part of the rate of those that are like it. */
#include "tools/top/rows.h"

#include <stdlib.h>
#include <string.h>

/* Rows that share out one whole are equal. */
static int compare_wholes(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left;
	const struct row *b = *(struct row *const *)right;
	int order = section_of(a) - section_of(b) ?: strcmp(a->group, b->group);

	order = order ?: strcmp(a->unit, b->unit);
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
		bool is_known = section_of(all[i]) == SECTION_COUNTERS;
		double whole = 0;

		for (; end < rows->n && !compare_wholes(&all[i], &all[end]);
		     end++) {
			whole += all[end]->rate;
			is_known &= !(all[end]->marks & MARK_FILTERED);
		}
		for (; i < end; i++)
			all[i]->share = is_known && whole > 0 ?
						all[i]->rate / whole :
						-1;
	}
}
