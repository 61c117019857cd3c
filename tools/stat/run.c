// SPDX-License-Identifier: MIT
#include "tools/stat/run.h"
#include "lib/base/caveats.h"
#include "tools/common/terminal.h"

#include <sys/param.h>

static enum status add_threads(void *threads, const struct bctr_snapshot *dump)
{
	return threads_add(threads, dump);
}

enum status run_open(struct run *run, const struct arguments *args,
		     struct output *output)
{
	const struct merge_options options = { .windows = true,
					       .is_live = true,
					       .omits_endings = !args->pid,
					       .on_fold = add_threads,
					       .context = &run->threads };

	*run = (struct run){ .args = args,
			     .output = output,
			     .merge = merge_new(&options),
			     .start_ns = now_ns(),
			     .due_ns = args->print_ns };
	return run->merge ? STATUS_OK : STATUS_FAILED;
}

void run_close(struct run *run)
{
	bctr_snapshot_free(run->baseline);
	bctr_snapshot_free(run->printed);
	events_close(&run->events);
	merge_free(run->merge);
	threads_clear(&run->threads);
}

enum status run_take(void *context, struct bctr_snapshot *dump)
{
	struct run *run = context;

	run->progressed |= bctr_snapshot_get_info(dump)->reason !=
			   BCTR_REASON_WINDOW;
	return merge_add(run->merge, dump);
}

enum status run_set_baseline(struct run *run)
{
	struct by_name threads = { 0 };
	enum status status;

	run->start_ns = now_ns();
	status = merge_sum(run->merge, 0, BCTR_REASON_INTERVAL, &run->baseline);
	status = status ?: merge_each(run->merge, add_threads, &threads);
	status = status ?: threads_attach(&threads, run->baseline);
	threads_clear(&threads);
	return status;
}

uint64_t run_time_left(const struct run *run, uint64_t limit_ns)
{
	uint64_t at_ns = now_ns() - run->start_ns;

	if (!run->due_ns)
		return limit_ns;
	return MIN(run->due_ns - MIN(at_ns, run->due_ns), limit_ns);
}

static enum status subtract(struct bctr_snapshot *sum,
			    const struct bctr_snapshot *earlier)
{
	return outside_status(earlier ? bctr_snapshot_subtract(sum, earlier) :
					0);
}

enum status run_print_interval(struct run *run)
{
	uint64_t period = run->args->print_ns, at_ns = now_ns() - run->start_ns;
	bool is_due = period && run->progressed && at_ns >= run->due_ns;
	struct output *output = run->output;
	FILE *out = output->stream;
	struct bctr_snapshot *sum;
	enum status status;

	run->progressed = false;
	if (!is_due)
		return STATUS_OK;
	run->due_ns = (at_ns / period + 1) * period;
	if (merge_sum(run->merge, ++run->n_printed, BCTR_REASON_INTERVAL, &sum))
		return STATUS_FAILED;
	status = events_read(&run->events, sum);
	status = status ?: subtract(sum, run->printed ?: run->baseline);
	status = status ?: output_begin(output);
	bctr_snapshot_free(run->printed);
	run->printed = sum;
	if (status)
		return status;
	if (output->options.format == BCTR_FORMAT_TEXT)
		fprintf(out, "%sat %.3f s, deltas over %.3f s%s\n",
			colour(out, COLOUR_BOLD), (double)at_ns / NS_PER_S,
			(double)bctr_snapshot_get_info(sum)->interval_ns /
				NS_PER_S,
			colour(out, COLOUR_PLAIN));
	return output_dump(output, sum) ?: output_end(output);
}

enum status run_finish(struct run *run, bool is_cut_short,
		       struct bctr_snapshot **sum)
{
	bool is_text = run->output->options.format == BCTR_FORMAT_TEXT;
	struct bctr_snapshot *earlier = is_text	     ? run->baseline :
					run->printed ?:
						       run->baseline;
	uint64_t refused;

	is_cut_short |= merge_counts(run->merge).running > 0;
	if (merge_finish(run->merge, run->n_printed + 1,
			 sum_reason(is_cut_short), sum) ||
	    events_read(&run->events, *sum) || subtract(*sum, earlier) ||
	    threads_attach(&run->threads, *sum))
		return STATUS_FAILED;
	refused = bctr_snapshot_get_info(*sum)->refused;
	if (refused)
		report("warning: " REFUSED_CAVEAT, refused);
	/* Again, for the threads: intervals have none, but a baseline does. */
	return bctr_snapshot_thread(earlier, 0) ? subtract(*sum, earlier) :
						  STATUS_OK;
}
