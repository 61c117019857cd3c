// SPDX-License-Identifier: MIT
/* Draws the rows. As the screen narrows, columns give way to the name. */
#include "tools/common/terminal.h"
#include "tools/top/rows.h"
#include "tools/top/screen.h"
#include "tools/top/view.h"

#include <curses.h>
#include <sys/param.h>

/* Widths, each with its margin. */
#define ROUNDED_WIDTH 8
#define SHARE_WIDTH 8
#define METER_WIDTH 12
#define THREAD_WIDTH 32
#define NARROW_THREAD_WIDTH 9
#define LEAST_NAME_WIDTH 24
#define LEAST_DISTRIBUTION_WIDTH 16
#define TINY_NAME_WIDTH 8

#define METER_STEPS (8 * (METER_WIDTH - 2))

/* Widths, of which 0 leaves a column out. */
struct columns {
	int rate;
	int total;
	int share;
	int meter;
	int statistics[N_STATISTICS];
	int thread;
	bool exact; /* totals have all their digits */
};

/* Takes `width` from the room, if the name would still have `least`. */
static int claim(int *room, int width, int least)
{
	if (*room - width < least)
		return 0;
	*room -= width;
	return width;
}

static struct columns lay_out(const struct view *view)
{
	int more = MAX(view->total_width + 2 - ROUNDED_WIDTH, 0), room = COLS;
	struct columns columns = { 0 };

	columns.rate = claim(&room, ROUNDED_WIDTH, TINY_NAME_WIDTH);
	if (view->by_thread)
		columns.thread =
			claim(&room, THREAD_WIDTH, LEAST_NAME_WIDTH + ROUNDED_WIDTH) ?:
				claim(&room, NARROW_THREAD_WIDTH,
				      TINY_NAME_WIDTH);
	columns.total = claim(&room, ROUNDED_WIDTH, LEAST_NAME_WIDTH);
	columns.exact = columns.total &&
			claim(&room, more, LEAST_NAME_WIDTH) == more;
	columns.total += columns.exact ? more : 0;
	columns.share = claim(&room, SHARE_WIDTH, LEAST_NAME_WIDTH);
	columns.meter = claim(&room, METER_WIDTH, LEAST_NAME_WIDTH * 3 / 2);
	/* With room for one number, it is the one that the order goes by. */
	if (!columns.total && view->order == BY_TOTAL) {
		columns.total = columns.rate;
		columns.rate = 0;
	}
	return columns;
}

/* They have no share, and their statistics matter more than a long name. */
static struct columns lay_out_distributions(const struct columns *usual)
{
	static const enum statistic by_worth[] = { STATISTIC_P99, STATISTIC_P50,
						   STATISTIC_MAX,
						   STATISTIC_MEAN,
						   STATISTIC_P90 };
	struct columns columns = { .thread = usual->thread };
	int room = COLS - columns.thread;

	if (room <
	    (N_STATISTICS + 2) * ROUNDED_WIDTH + LEAST_DISTRIBUTION_WIDTH)
		columns.thread = MIN(columns.thread, NARROW_THREAD_WIDTH);
	room = COLS - columns.thread;
	for (size_t i = 0; i < ARRAY_SIZE(by_worth); i++)
		columns.statistics[by_worth[i]] =
			claim(&room, ROUNDED_WIDTH,
			      i ? LEAST_DISTRIBUTION_WIDTH : TINY_NAME_WIDTH);
	columns.rate = claim(&room, ROUNDED_WIDTH, LEAST_DISTRIBUTION_WIDTH);
	columns.total = claim(&room, usual->total, LEAST_NAME_WIDTH);
	columns.exact = columns.total && usual->exact;
	columns.total =
		columns.total ?:
			claim(&room, ROUNDED_WIDTH, LEAST_DISTRIBUTION_WIDTH);
	return columns;
}

static void put_right(struct pen *pen, enum style style, int width,
		      const char *text)
{
	if (width)
		put_format(pen, style, "%*s ", width - 1, text);
}

static enum style heading_style(const struct view *view, enum order order)
{
	return view->order == order ? STYLE_CHOSEN : STYLE_BAR;
}

static void draw_heading(const struct view *view, const struct columns *columns,
			 int y)
{
	struct pen pen = { .y = y };

	put_right(&pen, heading_style(view, BY_RATE), columns->rate, "RATE/s");
	put_right(&pen, heading_style(view, BY_TOTAL), columns->total, "TOTAL");
	put_right(&pen, STYLE_BAR, columns->share, "SHARE");
	for (int i = 0; i < N_STATISTICS; i++)
		put_right(&pen, STYLE_BAR, columns->statistics[i],
			  statistic_headings[i]);
	put_until(&pen, STYLE_BAR, pen.x + columns->meter);
	if (columns->thread)
		put_format(&pen, STYLE_BAR, " %-*s", columns->thread - 1,
			   columns->thread == THREAD_WIDTH ? "PID/TID THREAD" :
							     "TID");
	put(&pen, heading_style(view, BY_NAME), " NAME ");
	put_until(&pen, STYLE_BAR, COLS);
}

static void put_meter(struct pen *pen, double share)
{
	static const char *const eighths[] = { "",  "▏", "▎", "▍", "▌",
					       "▋", "▊", "▉", "█" };
	int end = pen->x + METER_WIDTH;

	for (int left = (int)(share * METER_STEPS + 0.5); left > 0; left -= 8)
		put(pen, STYLE_RATE, eighths[MIN(left, 8)]);
	put_until(pen, STYLE_PLAIN, end);
}

static void put_thread(struct pen *pen, const struct row *row, int width)
{
	char text[128], part[128];
	int end = pen->x + width;

	if (width == THREAD_WIDTH)
		snprintf(text, sizeof(text), " %d/%d %s", row->pid, row->tid,
			 row->thread);
	else
		snprintf(text, sizeof(text), " %d", row->tid);
	copy_safe_text(part, sizeof(part), text, width);
	put(pen, STYLE_PLAIN, part);
	put_until(pen, STYLE_PLAIN, end);
}

static void put_name(struct pen *pen, const struct row *row)
{
	const char *note = row_note(row);
	bool doubtful = row->kind != METRIC_GAUGE;

	if (row->group[0])
		put_format(pen, STYLE_NAME, "%s/", row->group);
	put(pen, row->kind == METRIC_EVENT ? STYLE_STRONG : STYLE_PLAIN,
	    row->name);
	if (row->label[0])
		put_format(pen, STYLE_STRONG, "[%s]", row->label);
	put(pen, STYLE_FAINT, row_state(row));
	if (row_unit(row)[0])
		put_format(pen, STYLE_FAINT, "  in %s", row_unit(row));
	if (note[0])
		put_format(pen, doubtful ? STYLE_WARNING : STYLE_FAINT,
			   "  (%s)", note);
	if (row->why[0])
		put_format(pen, STYLE_FAINT, "  %s", row->why);
}

static void draw_row(const struct view *view, const struct columns *columns,
		     const struct row *row, int y)
{
	const char *note = row_note(row);
	struct pen pen = { .y = y };
	bool doubtful = note[0] && row->kind != METRIC_GAUGE &&
			row->marks & MARK_COUNTED;

	put_right(&pen, STYLE_RATE, columns->rate, rate_cell(row).text);
	put_right(&pen, STYLE_PLAIN, columns->total,
		  (columns->exact ? total_cell : rounded_total_cell)(row).text);
	put_right(&pen, STYLE_PLAIN, columns->share, share_cell(row).text);
	for (int i = 0; i < N_STATISTICS; i++)
		put_right(&pen, STYLE_PLAIN, columns->statistics[i],
			  statistic_cell(row, i, view->latest).text);
	if (columns->meter)
		put_meter(&pen, row->share);
	if (columns->thread)
		put_thread(&pen, row, columns->thread);
	/* A long name can push its note out of sight, but not this. */
	put(&pen, STYLE_WARNING, doubtful ? "~" : " ");
	pen.skip = view->first_column;
	put_name(&pen, row);
}

void draw_table(struct view *view, int top, int bottom)
{
	const struct columns usual = lay_out(view);
	const struct columns of_distributions = lay_out_distributions(&usual);
	const struct columns *last = NULL;
	struct row **rows = view_rows(view)->all;
	long n = view->n_shown, widest = 0;
	long n_distributions = (long)view->n_distributions;
	int headings = 1 + (n_distributions && n_distributions < n);

	if (bottom - top <= headings)
		headings = 0;
	view->page_rows = bottom - top - headings;
	view->first_row = MAX(0, MIN(view->first_row, n - view->page_rows));
	for (long i = view->first_row;
	     i < n && i < view->first_row + view->page_rows; i++)
		widest = MAX(widest, (long)(text_width(rows[i]->title) +
					    text_width(rows[i]->why)));
	view->first_column = MAX(0, MIN(view->first_column, widest));
	for (long i = view->first_row;
	     i < n && i < view->first_row + view->page_rows; i++) {
		const struct columns *columns =
			i < n_distributions ? &of_distributions : &usual;

		if (headings && columns != last)
			draw_heading(view, columns, top++);
		draw_row(view, columns, rows[i], top++);
		last = columns;
	}
}
