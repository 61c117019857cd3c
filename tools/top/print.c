// SPDX-License-Identifier: MIT
/* Plain text: the tables where there is no terminal, and the last totals. */
#include "tools/common/formats.h"
#include "tools/common/terminal.h"
#include "tools/top/view.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define MAX_TOTALS 1000 /* counters, so that they stay in the scrollback */
#define MAX_RANKED 15
#define THREAD_WIDTH 32

static void print_name(const struct row *row)
{
	put_safe_text(stdout, row->title);
	fputs(row_state(row), stdout);
}

static void print_remarks(const struct row *row)
{
	if (row_unit(row)[0])
		fputs("  in ", stdout);
	put_safe_text(stdout, row_unit(row));
	if (row_note(row)[0])
		printf("  (%s)", row_note(row));
	if (row->why[0])
		fputs("  ", stdout);
	put_safe_text(stdout, row->why);
	putchar('\n');
}

static void print_thread(const struct row *row)
{
	size_t width = printf("%d/%d ", row->pid, row->tid);

	width += put_safe_text(stdout, row->thread);
	printf("%*s", (int)(THREAD_WIDTH - MIN(width, THREAD_WIDTH - 1)), "");
}

static void print_heading(const struct view *view, bool of_distributions,
			  int width)
{
	printf("%8s  %*s ", "RATE/s", width, "TOTAL");
	for (int i = 0; of_distributions && i < N_STATISTICS; i++)
		printf("%7s ", statistic_headings[i]);
	printf("%s %-*sNAME%s%s\n", of_distributions ? "" : "  SHARE ",
	       view->by_thread ? THREAD_WIDTH : 0,
	       view->by_thread ? "PID/TID THREAD" : "", view->by ? ", by " : "",
	       view->by ? rank_words[view->by] : "");
}

static void print_rows(struct view *view, size_t most)
{
	int width = MAX(view->total_width, (int)strlen("TOTAL"));

	print_heading(view, view->n_distributions, width);
	for (size_t i = 0; i < MIN(view->n_shown, most); i++) {
		const struct row *row = view_rows(view)->all[i];

		if (i && i == view->n_distributions)
			print_heading(view, false, width);
		printf("%8s  %*s ", rate_cell(row).text, width,
		       total_cell(row).text);
		for (int j = 0; row->is_distribution && j < N_STATISTICS; j++)
			printf("%7s ",
			       statistic_cell(row, j, view->latest).text);
		if (!row->is_distribution)
			printf("%7s ", share_cell(row).text);
		putchar(' ');
		if (view->by_thread)
			print_thread(row);
		print_name(row);
		print_remarks(row);
	}
	if (view->n_shown > most)
		printf("  and %zu more; benchctr stat and report can give them all\n",
		       view->n_shown - most);
}

unsigned int printed_ranks(const struct view *view)
{
	if (view->by || view->by_thread)
		return 1u << view->by;
	return 1u << BCTR_RANK_SCOPES | 1u << BCTR_RANK_CELLS;
}

static void print_rankings(const struct view *view)
{
	struct view ranked = *view;

	for (ranked.by = 1; ranked.by < N_RANKS; ranked.by++) {
		view_select(&ranked);
		if (ranked.n_shown && !view->by_thread)
			print_rows(&ranked, MAX_RANKED);
	}
}

void print_table(struct view *view)
{
	const struct picture *picture = &view->picture;

	view_select(view);
	printf("%s  %" PRIu64 " running, %" PRIu64 " ended\n",
	       duration_cell(picture->longest_ns / NS_PER_S).text,
	       picture->n_running + picture->n_silent, picture->n_ended);
	if (!view->by)
		print_rows(view, SIZE_MAX);
	print_rankings(view);
	notes_print(&picture->notes, stdout);
	putchar('\n');
	fflush(stdout);
}

static void print_total(const struct row *row, int width)
{
	printf("  %*s  ", width, exact_total_cell(row).text);
	print_name(row);
	if (has_scaled_cells(row))
		printf("  %s", total_cell(row).text);
	for (int i = 0; row->is_distribution && i < N_STATISTICS; i++)
		printf("  %s %s", statistic_names[i],
		       statistic_cell(row, i, false).text);
	print_remarks(row);
}

void print_totals(struct view *view)
{
	struct picture *picture = &view->picture;
	uint64_t unfinished = picture->n_running + picture->n_silent;
	uint64_t n_processes = unfinished + picture->n_ended;
	struct rows *rows = &picture->by[0];
	size_t n = 0, n_counters = 0, width = 0;

	printf("Totals of %" PRIu64 " process%s", n_processes,
	       n_processes == 1 ? "" : "es");
	if (unfinished)
		printf(" (%" PRIu64 " as of the latest dump, not of exit)",
		       unfinished);
	puts(":");
	sort_rows(rows, rows->n, BY_TOTAL, false);
	for (; n < rows->n && n_counters < MAX_TOTALS; n++) {
		size_t length = strlen(exact_total_cell(rows->all[n]).text);

		n_counters += section_of(rows->all[n]) == SECTION_COUNTERS;
		width = MAX(width, length);
	}
	sort_rows(rows, n, BY_NAME, false);
	for (size_t i = 0; i < n; i++)
		print_total(rows->all[i], (int)width);
	if (n < rows->n)
		printf("  and %zu smaller counters; benchctr stat and report can give them all\n",
		       rows->n - n);
	view->order = BY_TOTAL;
	view->reversed = false;
	view->filter[0] = '\0';
	print_rankings(view);
	notes_print(&picture->notes, stdout);
	fflush(stdout);
	if (picture->n_runs > 1)
		report(SUMMED_RUNS, picture->n_runs);
	if (picture->out_of_memory)
		report("out of memory: these totals are low");
}
