// SPDX-License-Identifier: MIT
#include "tools/top/top.h"
#include "tools/top/output.h"
#include "tools/top/rows.h"
#include "tools/top/screen.h"

#include <sys/param.h>
#include <unistd.h>

#define TURN_MS 50
#define FRAME_MS 100

enum status top_begin(struct top *top)
{
	enum status status;

	top->next_reading_ms = clock_ms(CLOCK_MONOTONIC) + top->period_ms;
	top->is_plain = !isatty(STDOUT_FILENO);
	if (top->is_plain) {
		screen_handle_signals();
		return STATUS_OK;
	}
	status = output_hold();
	if (status)
		return status;
	status = screen_open();
	if (status)
		output_release();
	return status;
}

bool top_wants_reading(struct top *top)
{
	uint64_t now = clock_ms(CLOCK_MONOTONIC);

	if (now < top->next_reading_ms)
		return false;
	top->next_reading_ms = now + top->period_ms;
	top->has_new_reading = true;
	return true;
}

enum status top_take(void *context, struct bctr_snapshot *dump)
{
	struct top *top = context;

	if (bctr_snapshot_get_info(dump)->reason == BCTR_REASON_REQUEST)
		top->processes.reading_ms = top->period_ms;
	processes_add(&top->processes, dump);
	return STATUS_OK;
}

static void renew_picture(struct top *top)
{
	uint64_t start = clock_ms(CLOCK_MONOTONIC), end;

	if (top->view.picture.ranks & 1u << top->view.by &&
	    (top->view.paused || !top->processes.changed ||
	     start < top->next_picture_ms))
		return;
	processes_picture(&top->processes, &top->view.picture,
			  1u << top->view.by);
	view_select(&top->view);
	/* However many counters there are, leave most time to reading. */
	end = clock_ms(CLOCK_MONOTONIC);
	top->next_picture_ms = end + 3 * (end - start);
}

bool top_turn(struct top *top)
{
	if (top->view.quit || screen_signal())
		return false;
	if (top->is_plain) {
		if (top->has_new_reading && top->processes.changed &&
		    top->processes.n_dumps) {
			processes_picture(&top->processes, &top->view.picture,
					  printed_ranks(&top->view));
			print_table(&top->view);
		}
		top->has_new_reading = false;
		return !ferror(stdout);
	}
	if (view_read_keys(&top->view) ||
	    clock_ms(CLOCK_MONOTONIC) >= top->next_frame_ms) {
		renew_picture(top);
		view_draw(&top->view);
		top->next_frame_ms = clock_ms(CLOCK_MONOTONIC) + FRAME_MS;
	}
	return !top->view.quit;
}

void top_wait(const struct top *top, int fd)
{
	uint64_t now = clock_ms(CLOCK_MONOTONIC);

	screen_wait(fd, top->next_reading_ms > now ?
				MIN(top->next_reading_ms - now, TURN_MS) :
				TURN_MS);
}

void top_end(struct top *top)
{
	if (!top->is_plain) {
		screen_close();
		output_release();
	}
	processes_picture(&top->processes, &top->view.picture,
			  printed_ranks(&top->view));
	if (top->processes.n_dumps)
		print_totals(&top->view);
	else if (top->processes.n_windows)
		report("there were only windows, which top leaves out; dumps on a timer come with BENCHCTR_INTERVAL=1s");
}
