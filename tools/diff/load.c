// SPDX-License-Identifier: MIT
/* Reads one side of a comparison: a sample of each number from each run. */
#include "lib/base/caveats.h"
#include "tools/common/addresses.h"
#include "tools/common/formats.h"
#include "tools/common/identity.h"
#include "tools/common/merge.h"
#include "tools/common/notes.h"
#include "tools/common/terminal.h"
#include "tools/diff/diff.h"
#include "tools/read/reader.h"

#include <inttypes.h>

struct loader {
	struct diff *diff;
	enum side side;
	struct reader reader;
	struct identities repeated; /* those that have given a repeat */
	struct merge
		*merge; /* processes; or sums of a run that has not ended */
	struct notes notes;
	bool has_processes;
	bool has_sums;
};

/*
 * A filter never drops events, but a threshold must be able to leave out noisy
 * ones. So each is tried as a counter of the group "events".
 */
static int selects_event(const char *filter, const char *name)
{
	const struct bctr_snapshot_info info = { .size = sizeof(info) };
	const struct bctr_counter counter = { .size = sizeof(counter),
					      .group = EVENTS_GROUP,
					      .name = name };
	struct bctr_snapshot *probe;
	int result = bctr_snapshot_new(&info, &probe);

	result = result ?: bctr_snapshot_add_counter(probe, &counter);
	result = result ?: bctr_snapshot_filter(probe, filter);
	result = result ?: !!bctr_snapshot_counter(probe, 0);
	bctr_snapshot_free(probe);
	if (result < 0)
		report("%s", bctr_last_error());
	return result;
}

static enum status note(struct loader *loader, const struct metric *metric)
{
	static const enum quality qualities[] = {
		[BCTR_EVENT_OK] = QUALITY_OK,
		[BCTR_EVENT_SCALED] = QUALITY_SCALED,
		[BCTR_EVENT_PARTIAL] = QUALITY_PARTIAL,
		[BCTR_EVENT_UNAVAILABLE] = QUALITY_UNAVAILABLE,
	};
	enum quality quality = metric->flags & BCTR_COUNTER_INEXACT ?
				       QUALITY_INEXACT :
				       qualities[metric->status];
	struct diff *diff = loader->diff;
	struct change *change;

	if (metric->key.kind == METRIC_EVENT) {
		int selected = selects_event(diff->filter, metric->key.name);

		if (selected <= 0)
			return selected ? STATUS_FAILED : STATUS_OK;
	}
	change = by_name_get(&diff->changes, &metric->key, sizeof(*change));
	if (!change)
		return STATUS_FAILED;
	if (quality > change->quality[loader->side])
		change->quality[loader->side] = quality;
	if (quality != QUALITY_UNAVAILABLE)
		samples_add(&change->samples[loader->side],
			    metric_value(metric), 1);
	return STATUS_OK;
}

static enum status note_run(struct loader *loader,
			    const struct bctr_snapshot *run)
{
	if (++loader->diff->inputs[loader->side].runs > MAX_SAMPLES)
		return fail_line(&loader->reader.lines,
				 "more than the limit of %u repeats",
				 MAX_SAMPLES);
	loader->diff->inputs[loader->side].refused +=
		bctr_snapshot_get_info(run)->refused;
	for_each_metric(metric, run)
		if (note(loader, &metric))
			return STATUS_FAILED;
	return STATUS_OK;
}

static enum status note_ranking(struct loader *loader,
				const struct bctr_snapshot *run)
{
	struct diff *diff = loader->diff;
	const struct bctr_snapshot *share;
	struct bctr_snapshot *ranking;
	enum status status;

	for (size_t i = 0;
	     diff->filter && (share = bctr_snapshot_scope(run, i)); i++)
		for_each_metric(row, share)
			if (!by_name_get(&diff->ranked, &row.key,
					 sizeof(row.key)))
				return STATUS_FAILED;
	status = rank(run, diff->by, BCTR_RANK_STABLE, &ranking) ?:
			 note_run(loader, ranking);
	bctr_snapshot_free(ranking);
	return status;
}

/* The filter comes last, so that it sees the names that the result has. */
static enum status add_run(void *context, const struct bctr_snapshot *run)
{
	struct loader *loader = context;
	struct bctr_snapshot *copy = NULL;
	enum status status = notes_gather(&loader->notes, run);

	if (bctr_snapshot_find_note(run, BCTR_NOTE_MISSING))
		loader->diff->inputs[loader->side].lacks_counts = true;
	if (!loader->diff->by)
		status = status ?: fold_addresses(run, &copy);
	if (status)
		return status;
	if ((!copy && bctr_snapshot_copy(run, &copy)) ||
	    bctr_snapshot_filter(copy, loader->diff->filter))
		status = fail("%s", bctr_last_error());
	else
		status = (loader->diff->by ? note_ranking : note_run)(loader,
								      copy);
	bctr_snapshot_free(copy);
	return status;
}

/* A second dumper's exit dump, or a copy of one, is not another repeat. */
static enum status add_run_once(struct loader *loader,
				const struct bctr_snapshot *run)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(run);
	const struct identity *newest = loader->repeated.newest;

	if (!identify(&loader->repeated, info, sizeof(struct identity)))
		return fail("out of memory");
	if (loader->repeated.newest != newest)
		return add_run(loader, run);
	return STATUS_OK;
}

static enum status take_dump(void *context, struct bctr_snapshot *dump)
{
	struct loader *loader = context;
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	bool repeats = loader->diff->each_process_repeats;
	enum status status = STATUS_OK;

	if (info->reason != BCTR_REASON_WINDOW) {
		loader->has_processes |= info->pid != 0;
		loader->has_sums |= !info->pid;
	}
	if (loader->has_processes && loader->has_sums && !repeats)
		status = fail_line(
			&loader->reader.lines,
			"the file mixes sums of whole runs (pid 0) with dumps of processes; split it, or give --separate-runs if each process is a run");
	else if (is_whole_run(dump) ||
		 (repeats && info->reason == BCTR_REASON_EXIT))
		status = add_run_once(loader, dump);
	if (!status)
		return merge_add(loader->merge, dump);
	bctr_snapshot_free(dump);
	return status;
}

static enum status finish(struct loader *loader)
{
	struct input *input = &loader->diff->inputs[loader->side];
	uint64_t running = merge_counts(loader->merge).running;
	struct bctr_snapshot *sum;
	enum status status;

	input->unfinished = running || loader->reader.lines.cut_dumps;
	if (input->runs) {
		if (running)
			report("%s: warning: %" PRIu64
			       " run(s) with no exit dump are left out",
			       input->name, running);
		return STATUS_OK;
	}
	if (loader->has_sums && !loader->has_processes) {
		report("%s: warning: %" PRIu64
		       " run(s) did not finish, and count up to their last dump",
		       input->name, running);
		return merge_each(loader->merge, add_run, loader);
	}
	input->processes = merge_counts(loader->merge).processes;
	if (!input->processes)
		return fail(
			"%s: only windows, and no dump with a process's totals",
			input->name);
	if (loader->diff->each_process_repeats)
		return fail(
			"%s: --separate-runs takes exit dumps, and there is none",
			input->name);
	if (running)
		report("%s: warning: %" PRIu64 " of %" PRIu64
		       " processes have no exit dump, and count up to their last one",
		       input->name, running, input->processes);
	input->processes = merge_true_processes(loader->merge);
	status = merge_sum(loader->merge, 1, BCTR_REASON_EXIT, &sum) ?:
			 add_run(loader, sum);
	bctr_snapshot_free(sum);
	return status;
}

static void report_notes(const struct notes *notes, const char *file)
{
	const struct bctr_note *note;
	char name[64], text[512];

	for (size_t i = 0; (note = notes_get(notes, i)); i++) {
		copy_safe_text(name, sizeof(name), note->name, SIZE_MAX);
		copy_safe_text(text, sizeof(text), note->text, SIZE_MAX);
		report("%s: %s: %s", file, name, text);
	}
}

enum status diff_load(struct diff *diff, enum side side, const char *path)
{
	struct loader loader = { .diff = diff, .side = side };
	enum status status = reader_open(&loader.reader, path);

	diff->inputs[side].name = loader.reader.lines.name;
	loader.merge = merge_new(NULL);
	if (!loader.merge)
		status = STATUS_FAILED;
	status = status ?: reader_each(&loader.reader, take_dump, &loader);
	status = status ?: finish(&loader);
	if (!status && diff->inputs[side].refused)
		report("%s: warning: " REFUSED_CAVEAT, diff->inputs[side].name,
		       diff->inputs[side].refused);
	report_notes(&loader.notes, diff->inputs[side].name);
	notes_clear(&loader.notes);
	identities_clear(&loader.repeated);
	merge_free(loader.merge);
	reader_close(&loader.reader);
	return status;
}
