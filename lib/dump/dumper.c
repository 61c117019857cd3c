// SPDX-License-Identifier: MIT
/* Starting dumpers, and releasing them. */
#include "lib/dump/dumper.h"
#include "lib/base/sized.h"
#include "lib/core/hooks.h"
#include "lib/core/process.h"
#include "lib/core/root.h"
#include "lib/dump/keep.h"
#include "lib/pmu/pmu.h"

#include <stdlib.h>
#include <string.h>

struct bctr_dumper bctr_dumpers[BCTR_MAX_DUMPERS];
pthread_mutex_t bctr_dump_lock = PTHREAD_MUTEX_INITIALIZER;
struct condition bctr_dump_answered;

int bctr_read_dump_options(struct bctr_dump_options *options,
			   const struct bctr_dump_options *given)
{
	const uint32_t known = BCTR_DUMP_THREADS | BCTR_DUMP_CHILDREN |
			       BCTR_DUMP_NO_LAST;
	int err = bctr_read_sized(options, given, max_rows, "dump options") ?:
			  bctr_check_flags(options->flags, known, 0,
					   "dump options");

	if (err)
		return err;
	if ((options->interval_ns && options->interval_ns < MIN_INTERVAL_NS) ||
	    options->interval_ns > INT64_MAX)
		return bctr_fail(EINVAL,
				 "an interval of %" PRIu64
				 " ns is not from 1 ms to 2^63 ns",
				 options->interval_ns);
	return bctr_check_filter(options->filter);
}

void bctr_dumper_forget_history(struct bctr_dumper *dumper)
{
	bctr_dumper_forget_windows(dumper);
	bctr_snapshot_free(dumper->last);
	dumper->last = NULL;
	dumper->seq = 0;
	dumper->error = 0;
	dumper->answered = dumper->asked;
}

void bctr_dumper_release(struct bctr_dumper *dumper)
{
	atomic_store(&dumper->listening, false);
	bctr_callback_listeners--;
	bctr_signal_release(dumper);
	bctr_dumper_forget_history(dumper);
	bctr_output_free(&dumper->output);
	free(dumper->filter);
	dumper->filter = NULL;
	dumper->state = DUMPER_FREE;
}

static bool needs_thread(const struct bctr_dumper *dumper)
{
	const struct output *output = &dumper->output;

	if (output->is_watched && is_kept())
		return dumper->options.signal || events_in_use() ||
		       bctr_has_callbacks();
	/* A store cannot stand in for a file that is scraped. */
	return dumper->forks == bctr_process.forks || output->per_process ||
	       dumper->options.flags & BCTR_DUMP_CHILDREN ||
	       (output->format->replaces_file && dumper->options.interval_ns);
}

int bctr_dumper_spawn_if_needed(struct bctr_dumper *dumper)
{
	return dumper->state == DUMPER_IDLE && needs_thread(dumper) ?
		       bctr_dumper_spawn(dumper) :
		       0;
}

static void needs_sampling(void)
{
	pthread_mutex_lock(&bctr_dump_lock);
	for_each_dumper(dumper)
		if (dumper->output.is_watched)
			bctr_dumper_spawn_if_needed(dumper);
	pthread_mutex_unlock(&bctr_dump_lock);
}

HOOK_INTO_CORE(.needs_sampling = needs_sampling)

/* Expects bctr_dump_lock. */
static int set_up(struct bctr_dumper *dumper,
		  const struct bctr_dump_options *options)
{
	int err;

	dumper->options = *options;
	dumper->options.output = dumper->options.filter = NULL;
	dumper->filter = options->filter ? strdup(options->filter) : NULL;
	if (options->filter && !dumper->filter)
		return bctr_fail_memory("the filter");
	bctr_dumper_forget_history(dumper);
	atomic_store(&dumper->pending, 0);
	/* After `pending` is cleared. Pairs with trigger(). */
	store_release(&dumper->listening, true);
	err = bctr_signal_claim(dumper);
	if (err)
		return err;
	if (!(options->flags & BCTR_DUMP_NO_LAST))
		bctr_output_keep(&dumper->output, options->filter);
	bctr_announce_store(dumper);
	dumper->forks = bctr_process.forks;
	dumper->state = DUMPER_IDLE;
	/* So that an abrupt ending leaves word of what is missing. */
	if (dumper->output.keep_error && !dumper->output.format->replaces_file)
		dumper->pending |= 1u << BCTR_REASON_REQUEST;
	err = bctr_dumper_spawn_if_needed(dumper);
	if (!err || !dumper->output.is_from_environment)
		return err;
	/* No one can try again, and the last dump needs no thread. */
	if (options->interval_ns || options->signal)
		bctr_warn("no dumps until exit");
	return 0;
}

/* Expects bctr_dump_lock. */
static int start_in_free_place(struct output *output,
			       const struct bctr_dump_options *options,
			       struct bctr_dumper **result)
{
	for_each_dumper(dumper) {
		int err;

		if (dumper->state != DUMPER_FREE)
			continue;
		bctr_callback_listeners++;
		dumper->output = *output;
		output->pattern = NULL;
		err = set_up(dumper, options);
		output->keep_error = dumper->output.keep_error;
		if (err) {
			bctr_keep_finished(&dumper->output);
			bctr_dumper_release(dumper);
		} else if (result) {
			*result = dumper;
		}
		return err;
	}
	return bctr_fail(ENOSPC, "all %d dumpers are in use", BCTR_MAX_DUMPERS);
}

int bctr_dumper_start_on(struct output *output,
			 const struct bctr_dump_options *options,
			 struct bctr_dumper **result)
{
	int err = bctr_dumpers_hook_fork(), cancel = forbid_cancel();

	pthread_mutex_lock(&bctr_dump_lock);
	err = err ?: start_in_free_place(output, options, result);
	pthread_mutex_unlock(&bctr_dump_lock);
	if (!err && bctr_has_callbacks())
		bctr_callbacks_hook_main_thread();
	if (!err && output->keep_error)
		bctr_dump_flush();
	bctr_output_free(output);
	restore_cancel(cancel);
	return err;
}

int bctr_dumper_start(const struct bctr_dump_options *given,
		      struct bctr_dumper **result)
{
	struct bctr_dump_options options;
	struct output output;
	int err;

	if (result)
		*result = NULL;
	bctr_first_use();
	err = bctr_read_dump_options(&options, given);
	err = err ?: bctr_output_init(&output, options.output, options.format);
	return err ?: bctr_dumper_start_on(&output, &options, result);
}

/* After atexit() handlers and static destructors, which may still count. */
__attribute__((destructor(101))) static void on_process_exit(void)
{
	bctr_dumpers_at_exit();
}
