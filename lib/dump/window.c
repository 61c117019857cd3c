// SPDX-License-Identifier: MIT
/* Windows: a baseline with a name, whose result every dumper gets. */
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/dump/dumper.h"

#include <benchctr/counter.h>
#include <stdlib.h>
#include <string.h>

struct bctr_window {
	struct bctr_baseline *baseline;
	char name[];
};

/* Whether a dumper that has all these flags will write what windows count. */
static bool is_wanted(uint32_t flags)
{
	bool wanted = false;

	pthread_mutex_lock(&bctr_dump_lock);
	for_each_dumper(dumper)
		wanted |= dumper->state == DUMPER_RUNNING &&
			  !dumper->output.format->replaces_file &&
			  (dumper->options.flags & flags) == flags;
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
	options.flags = is_wanted(BCTR_DUMP_THREADS) ? BCTR_SNAPSHOT_THREADS :
						       0;
	err = bctr_baseline_new(&options, &window->baseline);
	if (err)
		free(window);
	else
		*result = window;
	return err;
}

static int measure_window(const struct bctr_window *window,
			  struct reading *reading)
{
	int err = bctr_baseline_end(window->baseline, reading);
	struct bctr_snapshot *rest = reading->rest;

	if (err)
		return err;
	rest->info.reason = BCTR_REASON_WINDOW;
	rest->info.window = bctr_snapshot_keep(rest, window->name);
	return rest->info.window ? 0 : -ENOMEM;
}

/* No one will see its counts, but the gauges' peaks show later. */
static void discard_window(const struct bctr_window *window)
{
	int cancel = forbid_cancel();

	bctr_baseline_free(window->baseline);
	if (bctr_has_callbacks())
		bctr_callbacks_ask_only(CALLBACK_GAUGE);
	restore_cancel(cancel);
}

static int tell_dumpers(const struct reading *reading)
{
	int err = 0;

	pthread_mutex_lock(&bctr_dump_lock);
	for_each_dumper(dumper)
		if (dumper->state == DUMPER_RUNNING)
			err = bctr_dumper_push_window(dumper, reading) ?: err;
	pthread_mutex_unlock(&bctr_dump_lock);
	return err;
}

int bctr_window_end(struct bctr_window *window, struct bctr_snapshot **result)
{
	struct reading reading = { 0 };
	int err = 0;

	if (result)
		*result = NULL;
	if (!window)
		return bctr_fail_null("the window");
	if (result || is_wanted(0))
		err = measure_window(window, &reading);
	else
		discard_window(window);
	free(window);
	if (!err) {
		err = tell_dumpers(&reading);
		if (result)
			err = bctr_reading_finish(&reading, NULL, result) ?:
									    err;
	}
	bctr_reading_free(&reading);
	return err;
}
