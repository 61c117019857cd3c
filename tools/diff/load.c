// SPDX-License-Identifier: MIT
/* Finds the runs in a file of dumps. */
#include "tools/common/identity.h"
#include "tools/common/merge.h"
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
	bool has_processes;
	bool has_sums;
};

static enum status add_run(void *context, const struct bctr_snapshot *run)
{
	struct loader *loader = context;

	return diff_add_run(loader->diff, loader->side, run);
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
	bool repeats = loader->diff->options->each_process_repeats;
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
	if (loader->diff->options->each_process_repeats)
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

enum status diff_add_file(struct diff *diff, enum side side, const char *path)
{
	struct loader loader = { .diff = diff, .side = side };
	enum status status = reader_open(&loader.reader, path);

	diff->inputs[side].name = loader.reader.lines.name;
	loader.merge = merge_new(NULL);
	if (!loader.merge)
		status = STATUS_FAILED;
	status = status ?: reader_each(&loader.reader, take_dump, &loader);
	status = status ?: finish(&loader);
	identities_clear(&loader.repeated);
	merge_free(loader.merge);
	reader_close(&loader.reader);
	return status;
}
