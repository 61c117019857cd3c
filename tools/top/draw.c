// SPDX-License-Identifier: MIT
/* Draws the screen: two lines of status, a page, and the line of keys. */
#include "tools/common/formats.h"
#include "tools/common/terminal.h"
#include "tools/top/output.h"
#include "tools/top/rows.h"
#include "tools/top/screen.h"
#include "tools/top/view.h"

#include <curses.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* The heights from which each line beside the page is shown. */
#define LINES_FOR_KEYS 3
#define LINES_FOR_TITLE 5
#define LINES_FOR_CHOICES 7
#define LINES_FOR_OUTPUT 10

static const char help[] =
	"q          quit, and end the command\n"
	"s          sort by rate, total or name\n"
	"r          reverse the order\n"
	"/          filter by text or glob; Enter keeps, Esc clears\n"
	"t          view by thread\n"
	"b          view by scope, cell, block or line, and back\n"
	"l          quantiles of the latest interval, or of all values\n"
	"p, Space   pause the screen; counting goes on\n"
	"o          the command's output, printed in full at the end\n"
	"Arrows     scroll; also PgUp, PgDn, Home, End, j, k, g, G\n"
	"Ctrl-L     redraw\n"
	"?          leave this page\n"
	"\n"
	"RATE/s     over each process's latest interval, summed\n"
	"SHARE      of the rate of the group in this unit, or of a cell's family\n"
	"~          scaled, partial or inexact";

static void draw_title(const struct view *view)
{
	const struct picture *picture = &view->picture;
	uint64_t now = clock_ms(CLOCK_REALTIME);
	struct pen pen = { 0 };

	put(&pen, STYLE_STRONG, "benchctr top  ");
	if (view->state)
		put_format(&pen, STYLE_WARNING, "%s  ", view->state);
	if (picture->out_of_memory || picture->threads.out_of_memory)
		put(&pen, STYLE_WARNING, "out of memory: sums are low  ");
	if (picture->lacks_counts)
		put(&pen, STYLE_WARNING, "counts are missing  ");
	if (picture->is_filtered)
		put(&pen, STYLE_WARNING, "filtered dumps: no shares  ");
	if (picture->n_runs > 1)
		put_format(&pen, STYLE_WARNING, "sum of %" PRIu64 " runs  ",
			   picture->n_runs);
	if (picture->n_running && !view->paused && picture->newest_ms &&
	    now > picture->overdue_ms)
		put_format(&pen, STYLE_WARNING, "last dump %s ago  ",
			   duration_cell((now - picture->newest_ms) / MS_PER_S)
				   .text);
	put(&pen, STYLE_PLAIN, view->source);
}

static void draw_choices(const struct view *view, int y)
{
	const struct picture *picture = &view->picture;
	long n = view->n_shown;
	struct pen pen = { .y = y };

	if (!picture->n_dumps)
		return;
	put_format(
		&pen, STYLE_PLAIN, "%s  %" PRIu64 " running",
		duration_cell(picture->longest_ns / NS_PER_MS / MS_PER_S).text,
		picture->n_running);
	if (picture->n_silent)
		put_format(&pen, STYLE_WARNING, ", %" PRIu64 " silent",
			   picture->n_silent);
	if (picture->n_ended)
		put_format(&pen, STYLE_PLAIN, ", %" PRIu64 " ended",
			   picture->n_ended);
	if (n)
		put_format(&pen, STYLE_PLAIN, "  rows %ld-%ld of %ld",
			   view->first_row + 1,
			   MIN(n, view->first_row + view->page_rows), n);
	put_format(&pen, STYLE_PLAIN, "  by %s%s", order_names[view->order],
		   view->reversed ? ", reversed" : "");
	if (view->by)
		put_format(&pen, STYLE_STRONG, "  each %s",
			   rank_words[view->by]);
	if (view->latest)
		put(&pen, STYLE_STRONG, "  latest quantiles");
	if (view->filter[0])
		put_format(&pen, STYLE_WARNING, "  filter: %s", view->filter);
}

static void draw_keys(const struct view *view, int y)
{
	static const char *const keys[][2] = {
		{ "q", "quit" },    { "?", "help" },   { "s", "sort" },
		{ "r", "reverse" }, { "/", "filter" }, { "t", "threads" },
		{ "p", "pause" },   { "o", "output" }, { "b", "scopes" },
	};
	struct pen pen = { .y = y };

	if (view->editing) {
		put(&pen, STYLE_STRONG, "/");
		pen.skip = (long)text_width(view->filter) + 2 - COLS;
		put(&pen, STYLE_PLAIN, view->filter);
		put(&pen, STYLE_BAR, " ");
		put(&pen, STYLE_FAINT, "  Enter keeps, Esc clears");
		return;
	}
	if (view->paused) {
		put(&pen, STYLE_WARNING, "PAUSED");
		put(&pen, STYLE_PLAIN, "  ");
	}
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		put(&pen, STYLE_STRONG, keys[i][0]);
		put_format(&pen, STYLE_PLAIN, " %s  ", keys[i][1]);
	}
}

static void draw_text(const char *text, enum style style, int top, int bottom)
{
	for (int y = top; *text && y < bottom; y++) {
		int length = strcspn(text, "\n");

		put_format(&(struct pen){ .y = y }, style, "%.*s", length,
			   text);
		text += length + (text[length] == '\n');
	}
}

static const char *explain_no_rows(struct view *view)
{
	if (!view->picture.n_dumps)
		return view->waiting;
	if (view_rows(view)->n)
		return "Nothing matches the filter. Esc clears it.";
	if (view->by_thread)
		return "No running process has a view by thread.\n"
		       "Dumps have one with BENCHCTR_THREADS=1. t goes back.";
	if (view->by)
		return "No scope has counted any of these. b goes on.";
	return "The dumps hold no counters so far.";
}

static void draw_page(struct view *view, int top, int bottom)
{
	if (view->page == PAGE_HELP) {
		draw_text(help, STYLE_PLAIN, top, bottom);
	} else if (view->page == PAGE_OUTPUT) {
		const char *tail = output_tail(bottom - top);

		draw_text(tail[0] ? tail : "No output so far. o goes back.",
			  STYLE_PLAIN, top, bottom);
	} else if (!view->n_shown) {
		draw_text(explain_no_rows(view), STYLE_PLAIN, top, bottom);
	} else {
		draw_table(view, top, bottom);
	}
}

void view_draw(struct view *view)
{
	const char *last_output = output_tail(1);
	int top, bottom;

	screen_start_frame();
	top = (LINES >= LINES_FOR_TITLE) + (LINES >= LINES_FOR_CHOICES);
	bottom = LINES;
	if (LINES >= LINES_FOR_KEYS || view->editing)
		draw_keys(view, --bottom);
	if (LINES >= LINES_FOR_OUTPUT && view->page == PAGE_TABLE &&
	    last_output[0])
		put_format(&(struct pen){ .y = --bottom }, STYLE_FAINT, "> %s",
			   last_output);
	draw_page(view, top, bottom);
	if (LINES >= LINES_FOR_TITLE)
		draw_title(view);
	/* After the page, which has settled the rows that are shown. */
	if (LINES >= LINES_FOR_CHOICES)
		draw_choices(view, 1);
	refresh();
}
