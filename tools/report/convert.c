// SPDX-License-Identifier: MIT
#include "tools/report/convert.h"
#include "tools/common/merge.h"
#include "tools/read/reader.h"
#include "tools/read/seen.h"
#include "tools/report/html.h"

#include <inttypes.h>

struct job {
	const struct conversion *conversion;
	const struct result_file *output;
	struct html *html;
	struct merge *merge; /* if only the end result is written */
	struct seen seen;
	uint64_t written;
	uint64_t cut_dumps;
	uint64_t profiles;
};

/* CSV has nothing but a header to keep a dump apart from a copy of it. */
static bool needs_header(struct job *job, const struct bctr_snapshot_info *info)
{
	if (!seen_before(&job->seen, info))
		return !job->written;
	job->seen.headers++;
	seen_before(&job->seen, info);
	return true;
}

static enum status put_dump(void *context, const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct job *job = context;
	struct bctr_write_options options = {
		.size = sizeof(options),
		.format = job->conversion->format,
		.max_rows = job->conversion->max_rows,
	};

	if (job->html)
		return html_add_dump(job->html, dump);
	/* It cannot mark a window, whose deltas would then count twice. */
	if (options.format == BCTR_FORMAT_GRAAL &&
	    info->reason == BCTR_REASON_WINDOW)
		return STATUS_OK;
	if (!needs_header(job, info))
		options.flags = BCTR_WRITE_NO_HEADER;
	job->written++;
	if (bctr_snapshot_write(dump, job->output->stream, &options))
		return fail("%s: %s", job->output->name, bctr_last_error());
	return STATUS_OK;
}

static void put_profile(void *context, const struct members *profile)
{
	struct job *job = context;

	job->profiles++;
	html_add_profile(job->html, profile);
}

static enum status take_dump(struct job *job, struct bctr_snapshot *dump)
{
	enum status status = STATUS_OK;

	if (bctr_snapshot_filter(dump, job->conversion->filter))
		status = fail("--filter: %s", bctr_last_error());
	else if (job->merge)
		return merge_add(job->merge, dump);
	status = status ?: put_dump(job, dump);
	bctr_snapshot_free(dump);
	return status;
}

static enum status take_file(struct job *job, const char *path)
{
	struct reader reader;
	enum status status = reader_open(&reader, path);

	if (job->html)
		reader.on_profile = (struct profile_hook){ put_profile, job };
	while (!status) {
		struct bctr_snapshot *dump;
		enum read_result result = reader_next(&reader, &dump);

		if (result == READ_END)
			break;
		status = result == READ_OK ? take_dump(job, dump) :
					     STATUS_FAILED;
	}
	status = status ?: reader_expect_some(&reader);
	job->cut_dumps += reader.lines.cut_dumps;
	reader_close(&reader);
	return status;
}

static enum status put_merged(struct job *job)
{
	uint64_t processes = merge_processes(job->merge);
	uint64_t running = merge_running(job->merge);
	struct bctr_snapshot *sum;
	enum status status;

	if (!processes)
		return job->profiles ?
			       STATUS_OK :
			       fail("there are only windows, and no dump with a process's totals");
	if (processes == 1 && !job->conversion->merge)
		return merge_each(job->merge, put_dump, job);
	if (running)
		report("warning: %" PRIu64 " of %" PRIu64
		       " processes have no exit dump, and count up to their last one",
		       running, processes);
	if (merge_runs(job->merge) > 1)
		report(SUMMED_RUNS, merge_runs(job->merge));
	status =
		merge_sum(job->merge, 1, sum_reason(running || job->cut_dumps), &sum) ?:
			put_dump(job, sum);
	bctr_snapshot_free(sum);
	return status;
}

enum status convert(const struct conversion *conversion,
		    const struct result_file *output)
{
	struct job job = { .conversion = conversion, .output = output };
	enum status status = STATUS_OK;

	/* Prometheus takes the present state, and each metric only once. */
	if (conversion->merge || conversion->format == BCTR_FORMAT_PROMETHEUS) {
		job.merge = merge_new(NULL);
		status = job.merge ? STATUS_OK : STATUS_FAILED;
	}
	if (!status && conversion->html) {
		job.html = html_begin(conversion->files, conversion->n_files);
		status = job.html ? STATUS_OK : STATUS_FAILED;
	}
	for (size_t i = 0; !status && i < conversion->n_files; i++)
		status = take_file(&job, conversion->files[i]);
	if (!status && job.merge)
		status = put_merged(&job);
	if (job.html) {
		status = status ?: html_finish(job.html, output->stream);
		html_free(job.html);
	}
	merge_free(job.merge);
	return status;
}
