// SPDX-License-Identifier: MIT
#include "tools/top/view.h"
#include "lib/base/glob.h"
#include "tools/common/flags.h"
#include "tools/top/rows.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define LARGEST_FIRST(a, b) (((a) < (b)) - ((a) > (b)))

const char *const order_names[N_ORDERS] = { "rate", "total", "name" };

struct sorting {
	enum order order;
	bool reversed;
};

static int compare_values(const struct row *a, const struct row *b,
			  enum order order)
{
	if (order == BY_NAME)
		return 0;
	if (a->kind == METRIC_GAUGE)
		return LARGEST_FIRST((int64_t)a->total, (int64_t)b->total);
	if (order == BY_RATE && a->rate != b->rate)
		return LARGEST_FIRST(a->rate, b->rate);
	return LARGEST_FIRST(a->total, b->total);
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct row *a = *(struct row *const *)left;
	const struct row *b = *(struct row *const *)right;
	const struct sorting *sorting = context;
	int order;

	if (section_of(a) != section_of(b))
		return row_compare_keys(a, b);
	order = compare_values(a, b, sorting->order) ?: row_compare_keys(a, b);
	return sorting->reversed ? -order : order;
}

void sort_rows(struct rows *rows, size_t n, enum order order, bool reversed)
{
	struct sorting sorting = { order, reversed };

	if (n)
		qsort_r(rows->all, n, sizeof(struct row *), compare_rows,
			&sorting);
}

static bool matches(const char *text, const char *filter)
{
	return strcasestr(text, filter) || !fnmatch(filter, text, FNM_CASEFOLD);
}

/* All that the glob selects elsewhere, and more, as it may be half typed. */
static bool selects(const struct view *view, const char *glob,
		    const struct row *row)
{
	char thread[128];

	if (matches(row->title, glob) ||
	    glob_selects(glob, row->group, row->name,
			 *row->label ? row->label : NULL) ||
	    (row->is_distribution &&
	     glob_selects_figure(glob, row->group, row->name)))
		return true;
	if (!view->by_thread)
		return false;
	snprintf(thread, sizeof(thread), "%d/%d %s", row->pid, row->tid,
		 row->thread);
	return matches(thread, glob);
}

static bool is_wanted(const struct view *view, const struct row *row)
{
	bool has_inclusions = false, included = false;
	char copy[MAX_FILTER], *rest = memcpy(copy, view->filter, MAX_FILTER);

	while (rest) {
		const char *glob = next_glob(&rest);
		bool excludes = *glob == '-';

		glob += excludes;
		glob += strspn(glob, " \t");
		if (!*glob)
			continue;
		has_inclusions |= !excludes;
		if (!selects(view, glob, row))
			continue;
		if (excludes)
			return false;
		included = true;
	}
	return included || !has_inclusions;
}

struct rows *view_rows(struct view *view)
{
	return view->by_thread ? &view->picture.threads :
				 &view->picture.by[view->by];
}

void view_select(struct view *view)
{
	struct rows *rows = view_rows(view);

	view->n_shown = view->n_distributions = 0;
	view->total_width = 0;
	for (size_t i = 0; i < rows->n; i++) {
		struct row *row = rows->all[i];
		int width;

		if (!is_wanted(view, row))
			continue;
		rows->all[i] = rows->all[view->n_shown];
		rows->all[view->n_shown++] = row;
		view->n_distributions += row->is_distribution;
		width = strlen(total_cell(row).text);
		view->total_width = MAX(view->total_width, width);
	}
	sort_rows(rows, view->n_shown, view->order, view->reversed);
}
