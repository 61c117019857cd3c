// SPDX-License-Identifier: MIT
#include "tools/report/convert.h"
#include "tools/common/merge.h"
#include "tools/common/result.h"
#include "tools/read/reader.h"
#include "tools/read/seen.h"
#include "tools/report/html.h"
#include "tools/report/pprof.h"
#include "tools/report/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct job {
	const struct conversion *conversion;
	struct result_file output;
	struct html *html;
	struct trace trace;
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

enum status apply_filter(struct bctr_snapshot *snapshot, const char *filter)
{
	if (bctr_snapshot_filter(snapshot, filter))
		return fail("--filter: %s", bctr_last_error());
	return STATUS_OK;
}

/* The filter comes last, after any sum, so that shares are of the whole. */
static enum status put_dump(struct job *job, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct bctr_snapshot *ranking;
	enum status status;
	struct bctr_write_options options = {
		.size = sizeof(options),
		.format = job->conversion->format,
		.max_rows = job->conversion->max_rows,
	};

	if (job->html)
		return html_add_dump(job->html, dump);
	if (apply_filter(dump, job->conversion->filter))
		return STATUS_FAILED;
	if (options.format == FORMAT_TRACE)
		return trace_add(&job->trace, dump);
	if (options.format == FORMAT_PPROF)
		return pprof_write(dump, &job->output);
	/* It cannot mark a window, whose deltas would then count twice. */
	if (options.format == BCTR_FORMAT_GRAAL &&
	    info->reason == BCTR_REASON_WINDOW)
		return STATUS_OK;
	if (!needs_header(job, info))
		options.flags = BCTR_WRITE_NO_HEADER;
	job->written++;
	status = rank(dump, job->conversion->by, 0, &ranking);
	if (!status &&
	    bctr_snapshot_write(ranking ?: dump, job->output.stream, &options))
		status = fail("%s: %s", job->output.name, bctr_last_error());
	bctr_snapshot_free(ranking);
	return status;
}

static enum status put_copy(void *job, const struct bctr_snapshot *dump)
{
	struct bctr_snapshot *copy;
	enum status status;

	if (bctr_snapshot_copy(dump, &copy))
		return fail("%s", bctr_last_error());
	status = put_dump(job, copy);
	bctr_snapshot_free(copy);
	return status;
}

static void put_profile(void *context, const struct members *profile)
{
	struct job *job = context;

	job->profiles++;
	html_add_profile(job->html, profile);
}

static enum status take_dump(void *context, struct bctr_snapshot *dump)
{
	struct job *job = context;
	enum status status;

	if (job->merge)
		return merge_add(job->merge, dump);
	status = put_dump(job, dump);
	bctr_snapshot_free(dump);
	return status;
}

static enum status take_file(struct job *job, const char *path)
{
	struct reader reader;
	enum status status = reader_open(&reader, path);

	if (job->html)
		reader.on_profile = (struct profile_hook){ put_profile, job };
	status = status ?: reader_each(&reader, take_dump, job);
	job->cut_dumps += reader.lines.cut_dumps;
	reader_close(&reader);
	return status;
}

static enum status put_merged(struct job *job)
{
	uint64_t processes = merge_counts(job->merge).processes;
	uint64_t running = merge_counts(job->merge).running;
	struct bctr_snapshot *sum;
	enum status status;

	if (!processes)
		return job->profiles ?
			       STATUS_OK :
			       fail("there are only windows, and no dump with a process's totals");
	if (processes == 1 && !job->conversion->merge)
		return merge_each(job->merge, put_copy, job);
	if (running)
		report("warning: %" PRIu64 " of %" PRIu64
		       " processes have no exit dump, and count up to their last one",
		       running, processes);
	if (merge_counts(job->merge).runs > 1)
		report(SUMMED_RUNS, merge_counts(job->merge).runs);
	status =
		merge_sum(job->merge, 1, sum_reason(running || job->cut_dumps), &sum) ?:
			put_dump(job, sum);
	bctr_snapshot_free(sum);
	return status;
}

static enum status run_job(struct job *job)
{
	const struct conversion *conversion = job->conversion;

	job->trace.data.out = job->output.stream;
	if (conversion->format == FORMAT_PPROF &&
	    isatty(fileno(job->output.stream)))
		return fail_usage(
			"a profile for pprof is binary; give -o FILE");
	/* These take the present state, and each metric only once. */
	if (conversion->merge || conversion->format == BCTR_FORMAT_PROMETHEUS ||
	    conversion->format == FORMAT_PPROF) {
		job->merge = merge_new(NULL);
		if (!job->merge)
			return STATUS_FAILED;
	}
	if (conversion->format == FORMAT_HTML) {
		job->html = html_begin(conversion);
		if (!job->html)
			return STATUS_FAILED;
	}
	for (size_t i = 0; i < conversion->n_files; i++)
		if (take_file(job, conversion->files[i]))
			return STATUS_FAILED;
	if (job->merge && put_merged(job))
		return STATUS_FAILED;
	return job->html ? html_finish(job->html, job->output.stream) :
			   STATUS_OK;
}

enum status convert(const struct conversion *conversion)
{
	enum status status;
	struct job *job;

	if (conversion->format == FORMAT_HTML && !html_begin)
		return fail(
			"configure left the web page out of this build, and said why");
	if (conversion->format == FORMAT_PPROF && !pprof_write)
		return fail(
			"configure left pprof's format out of this build, and said why");
	job = calloc(1, sizeof(*job));
	if (!job)
		return fail("out of memory");
	job->conversion = conversion;
	status = result_open(&job->output, conversion->output,
			     conversion->files, conversion->n_files);
	status = status ?: run_job(job);
	trace_end(&job->trace);
	status = result_close(&job->output, status);
	if (job->html)
		html_free(job->html);
	merge_free(job->merge);
	free(job);
	return status;
}
