// SPDX-License-Identifier: MIT
#include "lib/base/units.h"
#include "tools/common/samples.h"
#include "tools/stat/stat.h"

#include <inttypes.h>
#include <math.h>

#define VALUE_WIDTH 11

static int add_values(const struct model_value *value, struct bctr_snapshot *to)
{
	int err = 0;

	for (; !err && value->name; value++) {
		char text[BCTR_MAX_NAME];

		snprintf(text, sizeof(text),
			 isnan(value->value) ? "%s=nan" : "%s=%.15g",
			 value->name, value->value);
		err = bctr_snapshot_add_note(to, NOTE_VALUE, text);
	}
	return err;
}

enum status describe_run(struct job *job, char *const *argv, const char *repeat,
			 const char *failure, struct bctr_snapshot *run)
{
	const struct model_value *values = NULL;
	int err = 0;

	if (labels_attach(job->args, argv, run))
		return STATUS_FAILED;
	if (job->model) {
		values = model_values(job->model, run);
		if (!values)
			return STATUS_FAILED;
	}
	if (*repeat)
		err = bctr_snapshot_add_note(run, NOTE_REPEAT, repeat);
	if (!err && *failure)
		err = bctr_snapshot_add_note(run, NOTE_FAILED, failure);
	return outside_status(err ?: values ? add_values(values, run) : 0);
}

static void put_cost(FILE *out, const struct measurement *run)
{
	char wall[AMOUNT_SIZE], cpu[AMOUNT_SIZE], peak[AMOUNT_SIZE];

	fprintf(out, "%" PRIu64 " %s, %s wall time, %s CPU time",
		run->processes, run->processes == 1 ? "process" : "processes",
		amount_text(wall, run->cost.wall_ns, "ns"),
		amount_text(cpu, run->cost.cpu_ns, "ns"));
	if (run->cost.peak_bytes)
		fprintf(out, ", %s peak memory",
			amount_text(peak, run->cost.peak_bytes, "bytes"));
	putc('\n', out);
}

static void put_values(FILE *out, const struct model_value *value)
{
	fprintf(out, "%*s  model\n", VALUE_WIDTH, "value");
	for (; value->name; value++) {
		char number[SAMPLE_TEXT];
		const char *text = sample_text(number, value->value);

		if (value->is_invariant)
			text = value->value != 0 ? "holds" : "broken";
		fprintf(out, "%*s    %s\n", VALUE_WIDTH,
			isnan(value->value) ? "-" : text, value->name);
	}
}

static enum status put_heading(struct job *job, const struct measurement *run)
{
	const struct model_value *values =
		job->model ? model_values(job->model, run->sum) : NULL;
	FILE *out = job->output.stream;

	if ((job->model && !values) || output_begin(&job->output))
		return STATUS_FAILED;
	labels_print(job->args, out);
	put_cost(out, run);
	if (values)
		put_values(out, values);
	return STATUS_OK;
}

enum status put_run(struct job *job, const struct measurement *run)
{
	struct output *output = &job->output;

	if (output->options.format == BCTR_FORMAT_TEXT && put_heading(job, run))
		return STATUS_FAILED;
	return output_dump(output, run->sum) ?: output_end(output);
}
