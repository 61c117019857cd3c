// SPDX-License-Identifier: MIT
#include "tools/common/result.h"
#include "tools/stat/stat.h"

enum status versus_open(struct versus *versus, const struct arguments *args)
{
	for (enum side side = OLD; side < SIDES; side++)
		quote_command(versus->names[side], args->commands[side]);
	versus->diff =
		diff_new(&args->diff, versus->names[OLD], versus->names[NEW]);
	return versus->diff ? STATUS_OK : STATUS_BAD_FILE;
}

enum status versus_add(struct versus *versus, enum side side,
		       const struct bctr_snapshot *run)
{
	versus->has_runs[side] = true;
	return diff_add_run(versus->diff, side, run);
}

static enum status write_table(struct diff *diff, const struct arguments *args)
{
	struct result_file file;
	enum status status = result_open(&file, args->dumps.output, NULL, 0);
	bool has_no_table = !status &&
			    diff_write(diff, file.stream, args->dumps.format);

	status = result_close(&file, has_no_table ? STATUS_FAILED : status);
	if (status && !has_no_table)
		return STATUS_BAD_FILE;
	return status ?: diff_conclude(diff);
}

int versus_finish(struct versus *versus, const struct arguments *args,
		  int status)
{
	if (versus->has_runs[OLD] && versus->has_runs[NEW]) {
		int verdict = write_table(versus->diff, args);

		status = status ?: verdict;
	}
	diff_free(versus->diff);
	return status;
}
