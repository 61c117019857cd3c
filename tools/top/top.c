// SPDX-License-Identifier: MIT
#include "tools/top/top.h"
#include "tools/common/terminal.h"
#include "tools/top/output.h"
#include "tools/top/rows.h"
#include "tools/top/screen.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define TURN_MS 50
#define FRAME_MS 100
#define MAX_TOTALS 1000 /* counters, so that they stay in the scrollback */

enum status top_begin(void)
{
	enum status status = output_hold();

	if (status)
		return status;
	status = screen_open();
	if (status)
		output_release();
	return status;
}

static void renew_picture(struct top *top)
{
	uint64_t start = clock_ms(CLOCK_MONOTONIC), end;

	if (top->view.paused || !top->processes.changed ||
	    start < top->next_picture_ms)
		return;
	processes_picture(&top->processes, &top->view.picture);
	view_select(&top->view);
	/* However many counters there are, leave most time to reading. */
	end = clock_ms(CLOCK_MONOTONIC);
	top->next_picture_ms = end + 3 * (end - start);
}

bool top_turn(struct top *top)
{
	if (top->view.quit || screen_signal())
		return false;
	if (view_read_keys(&top->view) ||
	    clock_ms(CLOCK_MONOTONIC) >= top->next_frame_ms) {
		renew_picture(top);
		view_draw(&top->view);
		top->next_frame_ms = clock_ms(CLOCK_MONOTONIC) + FRAME_MS;
	}
	return !top->view.quit;
}

void top_wait(int fd)
{
	screen_wait(fd, TURN_MS);
}

static void print_row(const struct row *row, int width)
{
	printf("  %*s  ", width, total_cell(row).text);
	put_safe_text(stdout, row->title);
	if (row_note(row)[0])
		printf("  (%s)", row_note(row));
	if (row->why[0])
		fputs("  ", stdout);
	put_safe_text(stdout, row->why);
	putchar('\n');
}

static void print_totals(struct picture *picture)
{
	uint64_t unfinished = picture->n_running + picture->n_silent;
	uint64_t n_processes = unfinished + picture->n_ended;
	struct rows *rows = &picture->sums;
	size_t n = 0, n_counters = 0, width = 0;

	printf("Totals of %" PRIu64 " process%s", n_processes,
	       n_processes == 1 ? "" : "es");
	if (unfinished)
		printf(" (%" PRIu64 " as of the latest dump, not of exit)",
		       unfinished);
	puts(":");
	sort_rows(rows, rows->n, BY_TOTAL, false);
	for (; n < rows->n && n_counters < MAX_TOTALS; n++) {
		size_t length = strlen(total_cell(rows->all[n]).text);

		n_counters += rows->all[n]->kind == METRIC_COUNTER;
		width = MAX(width, length);
	}
	sort_rows(rows, n, BY_NAME, false);
	for (size_t i = 0; i < n; i++)
		print_row(rows->all[i], width);
	if (n < rows->n)
		printf("  and %zu smaller counters; benchctr stat and report can give them all\n",
		       rows->n - n);
	fflush(stdout);
	if (picture->n_runs > 1)
		report(SUMMED_RUNS, picture->n_runs);
	if (rows->out_of_memory)
		report("out of memory: these totals are low");
}

void top_end(struct top *top)
{
	screen_close();
	output_release();
	processes_picture(&top->processes, &top->view.picture);
	if (top->processes.n_dumps)
		print_totals(&top->view.picture);
	else if (top->processes.n_windows)
		report("there were only windows, which top leaves out; dumps on a timer come with BENCHCTR_INTERVAL=1s");
}
