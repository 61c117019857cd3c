// SPDX-License-Identifier: MIT
/* Windows: a baseline with a name, whose result every dumper gets. */
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/dump/dumper.h"

#include <benchctr/baseline.h>
#include <benchctr/counter.h>
#include <stdlib.h>
#include <string.h>

#define MAX_QUEUED_BYTES (64u << 20)
#define BYTES_PER_NAMED_ROW 160 /* a guess, with its strings */

struct bctr_window {
	struct bctr_baseline *baseline;
	char name[];
};

static bool any_dumper_wants_threads(void)
{
	bool wanted = false;

	pthread_mutex_lock(&bctr_dump_lock);
	for_each_dumper(dumper)
		wanted |= dumper->state == DUMPER_RUNNING &&
			  dumper->options.flags & BCTR_DUMP_THREADS;
	pthread_mutex_unlock(&bctr_dump_lock);
	return wanted;
}

int bctr_window_begin(const char *name, struct bctr_window **result)
{
	BCTR_SIZED(bctr_snapshot_options, options);
	struct bctr_window *window;
	int err;

	if (!result)
		return bctr_fail_null("the place for the window");
	*result = NULL;
	err = bctr_check_name(name, BCTR_MAX_NAME, "the window's name");
	if (err)
		return err;
	bctr_first_use();
	window = malloc(sizeof(*window) + strlen(name) + 1);
	if (!window)
		return bctr_fail_memory("a window");
	stpcpy(window->name, name);
	options.flags = any_dumper_wants_threads() ? BCTR_SNAPSHOT_THREADS : 0;
	err = bctr_baseline_new(&options, &window->baseline);
	if (err)
		free(window);
	else
		*result = window;
	return err;
}

static size_t bytes_held(const struct bctr_snapshot *snapshot)
{
	size_t bytes =
		sizeof(*snapshot) +
		snapshot->counters.room * sizeof(struct bctr_counter) +
		(snapshot->n_gauges + snapshot->n_events) * BYTES_PER_NAMED_ROW;

	for (size_t i = 0; i < snapshot->n_shares; i++)
		bytes += bytes_held(snapshot->shares[i]);
	return bytes;
}

/* Expects bctr_dump_lock. */
static int push_window(struct bctr_dumper *dumper,
		       const struct bctr_snapshot *snapshot)
{
	struct queued_window *window;
	int err;

	if (dumper->window_bytes >= MAX_QUEUED_BYTES)
		return bctr_fail(
			ENOBUFS,
			"an output is 64 MiB of windows behind, and misses \"%.60s\"",
			snapshot->info.window);
	window = calloc(1, sizeof(*window));
	if (!window)
		return bctr_fail_memory("a window");
	err = bctr_snapshot_copy(snapshot, &window->snapshot);
	if (!err && !(dumper->options.flags & BCTR_DUMP_THREADS))
		bctr_snapshot_drop_shares(window->snapshot);
	err = err ?: bctr_snapshot_filter(window->snapshot, dumper->filter);
	if (err) {
		bctr_snapshot_free(window->snapshot);
		free(window);
		return err;
	}
	window->bytes = bytes_held(window->snapshot);
	dumper->window_bytes += window->bytes;
	*dumper->windows_end = window;
	dumper->windows_end = &window->next;
	sem_post(&dumper->wake);
	return 0;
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

static int take_result(const struct bctr_window *window,
		       struct bctr_snapshot **result)
{
	struct bctr_snapshot *snapshot;
	int err = bctr_baseline_snapshot(window->baseline, &snapshot);

	if (!err) {
		snapshot->info.reason = BCTR_REASON_WINDOW;
		snapshot->info.window =
			bctr_snapshot_keep(snapshot, window->name);
		err = snapshot->info.window ? 0 : -ENOMEM;
	}
	return bctr_snapshot_finish(snapshot, err, result);
}

int bctr_window_end(struct bctr_window *window, struct bctr_snapshot **result)
{
	struct bctr_snapshot *snapshot;
	int err;

	if (!window)
		return bctr_snapshot_finish(NULL, bctr_fail_null("the window"),
					    result);
	err = take_result(window, &snapshot);
	bctr_baseline_free(window->baseline);
	free(window);

	pthread_mutex_lock(&bctr_dump_lock);
	for_each_dumper(dumper)
		if (snapshot && dumper->state == DUMPER_RUNNING)
			err = push_window(dumper, snapshot) ?: err;
	pthread_mutex_unlock(&bctr_dump_lock);
	if (result)
		*result = snapshot;
	else
		bctr_snapshot_free(snapshot);
	return err;
}
