// SPDX-License-Identifier: MIT
/* benchctr dump: one reading of a process, or of its core file. */
#include "tools/common/formats.h"
#include "tools/common/merge.h"
#include "tools/common/outside.h"
#include "tools/common/result.h"

#include <stdlib.h>

static const char help[] =
	"Usage: benchctr dump [OPTION]... PID\n"
	"       benchctr dump [OPTION]... --core FILE\n"
	"Writes the totals so far of a process that links benchctr, with no setting in it\n"
	"and without stopping it. One that has ended is read from its store, if it left\n"
	"one, or from its core file.\n"
	"\n"
	"  --core FILE        read this core file\n"
	"  -o, --output FILE  where to write; the default is standard output\n"
	"  --format NAME      text, csv, json, prometheus or graal; the default goes by\n"
	"                     the output's extension, and else is text\n"
	"  --filter GLOBS     take only these counters, such as 'gc/*,-gc/debug*'\n"
	"                     A cell is group/name[label]. Each one adds to the list.\n"
	"  --rows N           rows of each group in text, or all (default: 40)\n"
	"  --by WHAT          in place of the sums, rank by scope, cell, block or line\n"
	"  --by-thread        add the view by thread\n"
	"\n"
	"Exit status: 0, 1 if it cannot be read or has no counters, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  benchctr dump --format json \"$(pgrep -o runtime)\"\n";

struct job {
	uint64_t pid;
	char *core, *filter;
	const char *path;
	enum bctr_rank by;
	bool by_thread;
	struct bctr_write_options options;

	struct result_file output;
	struct merge *merge; /* a process for each copy of the library */
};

static enum status parse_arguments(struct job *job, int argc, char **argv)
{
	const struct usage usage = { "dump", help, false };
	const struct flag flags[] = {
		{ "core", take_text, .to = &job->core },
		{ "output", take_text, &job->path, .letter = 'o' },
		{ "format", take_format, &job->options.format,
		  .max = BCTR_FORMAT_GRAAL },
		{ "filter", take_filter, .to = &job->filter },
		{ "rows", take_rows, .to = &job->options.max_rows },
		{ "by", take_rank, .to = &job->by },
		{ "by-thread", .given = &job->by_thread },
		{ 0 },
	};
	const struct flag pid = { "pid", .to = &job->pid, .max = INT32_MAX };
	enum status status = parse_flags(&usage, flags, argc, argv);

	if (status)
		return status;
	if (argc - optind != !job->core)
		return fail_usage(
			"dump takes one pid, as benchctr ps lists them, or --core FILE");
	if (!job->core && take_count(&pid, argv[optind]))
		return STATUS_USAGE;
	status = default_rows(&job->options.max_rows);
	return status ?:
		       settle_format(job->path, BCTR_FORMAT_GRAAL, &job->options.format) ?:
		       check_rank(job->by, job->options.format, job->by_thread);
}

static enum status take_reading(void *context, struct bctr_snapshot *reading)
{
	struct job *job = context;

	if (!bctr_snapshot_filter(reading, job->filter))
		return merge_add(job->merge, reading);
	bctr_snapshot_free(reading);
	return fail("--filter: %s", bctr_last_error());
}

static enum status put_dump(void *context, const struct bctr_snapshot *dump)
{
	struct job *job = context;
	struct bctr_snapshot *ranking;
	enum status status = rank(dump, job->by, 0, &ranking);

	if (!status && bctr_snapshot_write(ranking ?: dump, job->output.stream,
					   &job->options))
		status = fail("%s: %s", job->output.name, bctr_last_error());
	job->options.flags = BCTR_WRITE_NO_HEADER;
	bctr_snapshot_free(ranking);
	return status;
}

static enum status read_and_write(struct job *job)
{
	uint32_t flags = job->by_thread ? BCTR_OUTSIDE_THREADS : 0;
	const struct taker to = { take_reading, job };
	struct bctr_snapshot *sum;
	enum status status;

	if (outside_status(job->core ? outside_core(job->core, flags, to) :
				       outside_process(job->pid, flags, to)))
		return STATUS_FAILED;
	/* Prometheus takes each metric only once. */
	if (job->options.format != BCTR_FORMAT_PROMETHEUS ||
	    merge_counts(job->merge).processes == 1)
		return merge_each(job->merge, put_dump, job);
	status = merge_finish(job->merge, 1, BCTR_REASON_REQUEST, &sum) ?:
			 put_dump(job, sum);
	bctr_snapshot_free(sum);
	return status;
}

enum status command_dump(int argc, char **argv)
{
	struct job job = { .options.size = sizeof(job.options) };
	const struct merge_options options = { .keeps_all = true };
	enum status status = parse_arguments(&job, argc, argv);

	if (!status) {
		job.merge = merge_new(&options);
		status = result_open(&job.output, job.path, &job.core,
				     !!job.core);
		status = status		   ?:
				 job.merge ? read_and_write(&job) :
					     STATUS_FAILED;
		status = result_close(&job.output, status);
	}
	merge_free(job.merge);
	free(job.filter);
	return status;
}
