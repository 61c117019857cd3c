// SPDX-License-Identifier: MIT
/*
 * Writing the windows that are queued. Opening and locking a file takes longer
 * than many windows do, so a file gets them in batches. A stream gets one to a
 * write, as a pipe keeps only short writes in one piece.
 */
#include "lib/base/text_stream.h"
#include "lib/dump/keep.h"

#define BATCH_BYTES (64 * 1024)

/* From `window` on, up to `*end` at most. Returns the last, or NULL. */
static struct queued_window *format_batch(const struct bctr_dumper *dumper,
					  struct queued_window *window,
					  struct queued_window *const *end,
					  struct text *text)
{
	const struct bctr_write_options options = {
		.max_rows = dumper->options.max_rows,
	};
	FILE *memory = text_open(text);
	bool failed;

	if (!memory)
		return NULL;
	for (uint64_t seq = dumper->seq + 1;; seq++, window = window->next) {
		window->snapshot->info.seq = seq;
		failed = dumper->output.format->write(memory, window->snapshot,
						      &options);
		if (failed || &window->next == end || text->is_short ||
		    text->length >= BATCH_BYTES || !dumper->output.is_appended)
			break;
	}
	return fclose(memory) || failed ? NULL : window;
}

static int write_batch(struct bctr_dumper *dumper, struct queued_window *first,
		       struct queued_window *const *end,
		       struct queued_window **last)
{
	struct text text = { 0 };
	int err;

	*last = format_batch(dumper, first, end, &text);
	err = *last ? bctr_output_write(&dumper->output, &first->snapshot->info,
					text.bytes, text.length) :
		      bctr_fail_memory("a dump");
	free(text.bytes);
	if (err)
		return err;
	dumper->seq = (*last)->snapshot->info.seq;
	bctr_keep_dumped(&dumper->output, (*last)->snapshot);
	return 0;
}

int bctr_dumper_write_windows(struct bctr_dumper *dumper)
{
	struct queued_window **end, *last;
	int err = 0;

	pthread_mutex_lock(&bctr_dump_lock);
	end = dumper->windows_end;
	for (bool more = dumper->windows; more;) {
		struct queued_window *first = dumper->windows;

		pthread_mutex_unlock(&bctr_dump_lock);
		err = write_batch(dumper, first, end, &last);
		pthread_mutex_lock(&bctr_dump_lock);
		if (err)
			break;
		more = &last->next != end;
		for (first = last->next; dumper->windows != first;)
			bctr_dumper_pop_window(dumper);
	}
	pthread_mutex_unlock(&bctr_dump_lock);
	return err;
}
