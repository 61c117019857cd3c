// SPDX-License-Identifier: MIT
/* benchctr ps: the processes that count, from /proc and from the stores. */
#include "tools/common/by_name.h"
#include "tools/common/formats.h"
#include "tools/common/outside.h"
#include "tools/common/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM_WIDTH 16

static const char help[] =
	"Usage: benchctr ps [OPTION]...\n"
	"Lists the processes that count with benchctr, and those that have ended and whose\n"
	"store remains.\n"
	"\n"
	"  --format NAME  text (the default), or json or csv for a dump of each, with\n"
	"                 notes and no counters\n"
	"\n"
	"Exit status: 0, 1 for a failure, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  benchctr ps\n";

struct process {
	struct metric_key key; /* its identifier, as the group */
	struct bctr_snapshot *listed;
};

/* Its store's listing comes last, and replaces any other. */
static enum status take_listed(void *processes, struct bctr_snapshot *listed)
{
	const struct metric_key key = {
		.group = bctr_snapshot_get_info(listed)->process ?: "",
		.name = "",
		.label = ""
	};
	struct process *process =
		by_name_get(processes, &key, sizeof(*process));

	bctr_snapshot_free(process ? process->listed : listed);
	if (!process)
		return STATUS_FAILED;
	process->listed = listed;
	return STATUS_OK;
}

/* That other users' processes are closed to us is no news. */
static bool is_worth_a_warning(int32_t pid, int error)
{
	struct proc_entry entry;
	struct stat folder;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d", pid);
	return error != -ESRCH && error != -ENODATA && proc_read(pid, &entry) &&
	       !stat(path, &folder) &&
	       (error != -EACCES || folder.st_uid == geteuid());
}

static enum status find_all(struct by_name *processes)
{
	const struct taker to = { take_listed, processes };
	int32_t *pids = proc_list("/proc");
	size_t n_unread = 0;
	int result = 0;

	if (!pids)
		return fail("cannot list /proc: %s", strerror(errno));
	for (const int32_t *pid = pids; result <= 0 && *pid; pid++) {
		result = outside_process(*pid, BCTR_OUTSIDE_LIST, to);
		if (result < 0 && is_worth_a_warning(*pid, result) &&
		    !n_unread++)
			report("warning: %s", bctr_last_error());
	}
	free(pids);
	if (n_unread > 1)
		report("warning: %zu more could not be read, and are listed only if they have a store",
		       n_unread - 1);
	if (result <= 0)
		result = outside_stores(NULL, BCTR_OUTSIDE_LIST, to);
	if (result < 0)
		report("warning: a store is left out: %s", bctr_last_error());
	return result > 0 ? STATUS_FAILED : STATUS_OK;
}

static int by_pid(const void *left, const void *right)
{
	const struct process *a = *(void *const *)left,
			     *b = *(void *const *)right;
	int32_t a_pid = bctr_snapshot_get_info(a->listed)->pid;
	int32_t b_pid = bctr_snapshot_get_info(b->listed)->pid;

	return (a_pid > b_pid) - (a_pid < b_pid) ?: compare_keys(a, b);
}

static void print_row(const struct bctr_snapshot *listed)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(listed);
	const char *before = "";
	size_t width;

	printf("%7d  %-7s %9.1f  ", info->pid,
	       is_exit(listed) ? "ended" : "running",
	       (double)info->elapsed_ns / NS_PER_S);
	width = put_safe_text(
		stdout,
		bctr_snapshot_find_note(listed, BCTR_NOTE_PROGRAM) ?: "?");
	printf("%*s", (int)(PROGRAM_WIDTH + 1 - MIN(width, PROGRAM_WIDTH)), "");
	for_each_note(note, listed) {
		if (strcmp(note->name, BCTR_NOTE_OUTPUT) != 0)
			continue;
		fputs(before, stdout);
		put_safe_text(stdout, note->text);
		before = ", ";
	}
	puts(*before ? "" : "-");
}

static enum status print_all(struct by_name *processes, enum bctr_format format)
{
	struct bctr_write_options options = { .size = sizeof(options),
					      .format = format };

	if (processes->n)
		qsort(processes->entries, processes->n, sizeof(void *), by_pid);
	if (format == BCTR_FORMAT_TEXT)
		printf("%7s  %-7s %9s  %-*s OUTPUT\n", "PID", "STATE",
		       "SECONDS", PROGRAM_WIDTH, "PROGRAM");
	for (size_t i = 0; i < processes->n; i++) {
		const struct process *process = processes->entries[i];

		if (format == BCTR_FORMAT_TEXT)
			print_row(process->listed);
		else if (bctr_snapshot_write(process->listed, stdout, &options))
			return fail("standard output: %s", bctr_last_error());
		options.flags = BCTR_WRITE_NO_HEADER;
	}
	return STATUS_OK;
}

enum status command_ps(int argc, char **argv)
{
	enum bctr_format format = BCTR_FORMAT_TEXT;
	const struct usage usage = { "ps", help, false };
	const struct flag flags[] = {
		{ "format", take_format, &format, .max = BCTR_FORMAT_JSON },
		{ 0 },
	};
	enum status status = parse_flags(&usage, flags, argc, argv);
	struct by_name processes = { 0 };

	if (!status && optind < argc)
		status = fail_usage(
			"ps takes no operand; benchctr dump reads one process");
	status = status ?: find_all(&processes);
	status = status ?: print_all(&processes, format);
	for (size_t i = 0; i < processes.n; i++)
		bctr_snapshot_free(
			((struct process *)processes.entries[i])->listed);
	by_name_clear(&processes);
	return status;
}
