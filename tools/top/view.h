/* SPDX-License-Identifier: MIT */
/* What the user has chosen to see: which rows, in which order, from where. */
#ifndef TOOLS_TOP_VIEW_H
#define TOOLS_TOP_VIEW_H

#include "tools/top/processes.h"

#include <wchar.h>

#define MAX_FILTER 256

enum order {
	BY_RATE,
	BY_TOTAL,
	BY_NAME,
	N_ORDERS,
};

extern const char *const order_names[N_ORDERS];

enum page {
	PAGE_TABLE,
	PAGE_OUTPUT,
	PAGE_HELP,
};

struct view {
	struct picture picture;
	const char *source; /* the command or the file */
	const char *waiting; /* says why there is no dump yet */
	const char *state; /* of the source, or NULL */

	enum page page;
	enum order order;
	bool reversed;
	enum bctr_rank by; /* 0 for the sums, and in the view by thread */
	bool by_thread;
	bool latest; /* statistics are of the latest intervals alone */
	bool paused;
	bool editing; /* keys go to the filter */
	bool quit;
	char filter[MAX_FILTER];

	/* Set by view_select(). They are the first of view_rows(). */
	size_t n_shown;
	size_t n_distributions; /* among those, at their start */
	int total_width;

	/* The keys move these freely, and drawing brings them into range. */
	long first_row;
	long first_column;
	long page_rows;
};

struct rows *view_rows(struct view *view);

/* Filters and sorts. Call it when the picture or a choice has changed. */
void view_select(struct view *view);

/* Puts the first `n` rows in order, section by section. */
void sort_rows(struct rows *rows, size_t n, enum order order, bool reversed);

/* Obeys the keys that are waiting. False if there were none. */
bool view_read_keys(struct view *view);

void view_draw(struct view *view);

/* Fills the lines from `top` to before `bottom`, with a heading if it fits. */
void draw_table(struct view *view, int top, int bottom);

/* print.c. On standard output: the selected rows, and all totals. */
void print_table(struct view *view);
void print_totals(struct view *view);

/* What those two need in the picture. */
unsigned int printed_ranks(const struct view *view);

#endif
