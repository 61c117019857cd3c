// SPDX-License-Identifier: MIT
/* A dumper's windows, from their end until they are written. */
#include "lib/dump/dumper.h"

#include <stdlib.h>

#define MAX_QUEUED_BYTES (64u << 20)
#define URGENT_BYTES (1u << 20)
#define BYTES_PER_NAMED_ROW 160 /* a guess, with its strings */

static size_t bytes_held(const struct bctr_snapshot *snapshot)
{
	size_t bytes =
		sizeof(*snapshot) +
		(snapshot->counters.room + snapshot->sums.room) *
			sizeof(struct bctr_counter) +
		(snapshot->n_gauges + snapshot->n_events) * BYTES_PER_NAMED_ROW;

	for (size_t i = 0; i < snapshot->n_shares; i++)
		bytes += bytes_held(snapshot->shares[i]);
	return bytes;
}

static int append_window(struct bctr_dumper *dumper,
			 const struct reading *reading)
{
	struct queued_window *window;
	int err;

	if (dumper->window_bytes >= MAX_QUEUED_BYTES)
		return bctr_fail(
			ENOBUFS,
			"an output is 64 MiB of windows behind, and misses \"%.60s\"",
			reading->rest->info.window);
	window = calloc(1, sizeof(*window));
	err = window ? bctr_window_dump(dumper, reading, &window->snapshot) :
		       bctr_fail_memory("a window");
	if (err) {
		free(window);
		return err;
	}
	window->bytes = bytes_held(window->snapshot);
	dumper->window_bytes += window->bytes;
	*dumper->windows_end = window;
	dumper->windows_end = &window->next;
	return 0;
}

int bctr_dumper_push_window(struct bctr_dumper *dumper,
			    const struct reading *reading)
{
	int err = 0;

	if (dumper->output.format->replaces_file)
		dumper->owes_refresh = true;
	else if (reading->rest)
		err = append_window(dumper, reading);
	/* Waking a thread costs more than a window does. */
	if (!dumper->expects_windows || dumper->window_bytes > URGENT_BYTES)
		bctr_futex_raise(&dumper->wakes);
	dumper->expects_windows = true;
	return err;
}

void bctr_dumper_pop_window(struct bctr_dumper *dumper)
{
	struct queued_window *window = dumper->windows;

	dumper->windows = window->next;
	if (!dumper->windows)
		dumper->windows_end = &dumper->windows;
	dumper->window_bytes -= window->bytes;
	bctr_snapshot_free(window->snapshot);
	free(window);
}

void bctr_dumper_forget_windows(struct bctr_dumper *dumper)
{
	while (dumper->windows)
		bctr_dumper_pop_window(dumper);
	dumper->windows_end = &dumper->windows;
	free(dumper->known.by_id);
	dumper->known = (struct totals){ 0 };
	dumper->owes_refresh = false;
	dumper->expects_windows = false;
}
