// SPDX-License-Identifier: MIT
/* benchctr top: reads the flags, and picks the source of dumps. */
#include "tools/common/formats.h"
#include "tools/top/top.h"

#include <benchctr/dump.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
	"Usage: benchctr top [OPTION]... -- COMMAND [ARGUMENT]...\n"
	"       benchctr top [OPTION]... -p PID\n"
	"       benchctr top [OPTION]... FILE\n"
	"Shows live rates, summed over processes: of a command that links libbenchctr, of\n"
	"a running one and its children, or from a growing file of JSON or CSV dumps.\n"
	"- is standard input. At the end it prints the command's output and the totals.\n"
	"Redirected, it prints a plain table in each interval.\n"
	"\n"
	"  -p, --pid PID        watch this process, which quitting leaves running\n"
	"  -s, --sort KEY       rate (the default), total or name\n"
	"  -f, --filter GLOBS   start with this filter: gc/*,-gc/debug*. Part of a name\n"
	"                       will do too. Each one adds to the list.\n"
	"  -t, --by-thread      start in the view by thread\n"
	"  -b, --by WHAT        start in the view by scope, cell, block or line\n"
	"  -l, --latest         give quantiles of the latest interval, not of all values\n"
	"With a command or a pid:\n"
	"  -e, --events LIST    events to count too: instructions,task-clock\n"
	"  -I, --interval TIME  between readings (default 1s)\n"
	"      --no-threads     leave threads out, if there are thousands\n"
	"\n"
	"Keys: q quits and ends the command, s sorts, r reverses, / filters, t shows\n"
	"threads, b scopes, l the latest quantiles, p pauses, o shows the output, arrows\n"
	"scroll, and ? explains.\n"
	"\n"
	"Exit status: the command's; else 0, 1 for no dump or bad input, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  benchctr top -e task-clock -- ./runtime benchmark.js\n";

struct arguments {
	struct launch_options launch;
	char *events;
	const char *path;
	uint64_t pid;
};

static enum status take_order(const struct flag *flag, const char *value)
{
	enum order *order = flag->to;

	for (*order = 0; *order < N_ORDERS; ++*order)
		if (!strcmp(value, order_names[*order]))
			return STATUS_OK;
	return fail_usage("--sort: \"%s\" is not rate, total or name", value);
}

static enum status take_interval(const struct flag *flag, const char *value)
{
	enum status status = take_time(flag, value);

	if (!status && *(uint64_t *)flag->to < NS_PER_MS)
		return fail_usage("--interval: the least is 1ms");
	return status;
}

static enum status take_globs(const struct flag *flag, const char *value)
{
	char *filter = flag->to;
	size_t used = strlen(filter), room = MAX_FILTER - used;

	if ((size_t)snprintf(filter + used, room, "%s%s", used ? "," : "",
			     value) < room)
		return STATUS_OK;
	return fail_usage("--filter: the limit is %d bytes", MAX_FILTER - 1);
}

/* Not by its mode alone, as some file systems make every file executable. */
static bool is_program(const char *path)
{
	char start[SELFMAG] = { 0 };
	struct stat status;
	FILE *file;
	bool has_start;

	/* Reading a pipe would use up its dumps. */
	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	file = fopen(path, "re");
	if (!file)
		return false;
	has_start = fread(start, sizeof(start), 1, file);
	fclose(file);
	return has_start &&
	       (!memcmp(start, ELFMAG, SELFMAG) || !memcmp(start, "#!", 2));
}

static enum status parse_arguments(struct arguments *args, struct view *view,
				   int argc, char **argv)
{
	struct launch_options *launch = &args->launch;
	const struct usage usage = { "top", help, false };
	bool no_threads = false;
	const struct flag flags[] = {
		{ "pid", take_count, &args->pid, .max = INT32_MAX,
		  .letter = 'p' },
		{ "sort", take_order, &view->order, .letter = 's' },
		{ "filter", take_globs, view->filter, .letter = 'f' },
		{ "by-thread", .given = &view->by_thread, .letter = 't' },
		{ "by", take_rank, &view->by, .letter = 'b' },
		{ "latest", .given = &view->latest, .letter = 'l' },
		{ "events", take_events, &args->events, .letter = 'e' },
		{ "interval", take_interval, &launch->interval_ns,
		  .letter = 'I' },
		{ "no-threads", .given = &no_threads },
		{ 0 },
	};
	enum status status;
	int n = 1;

	/* Ours end at "--". */
	while (n < argc && strcmp(argv[n], "--") != 0)
		n++;
	status =
		parse_flags(&usage, flags, n, argv) ?:
			check_rank(view->by, BCTR_FORMAT_TEXT, view->by_thread);
	if (status)
		return status;
	launch->threads = !no_threads;
	launch->events = args->events;
	if (args->pid)
		return optind == argc ?
			       STATUS_OK :
			       fail_usage(
				       "top -p takes no file and no command");
	if (optind == n && n + 1 < argc) {
		launch->argv = argv + n + 1;
		return STATUS_OK;
	}
	if (optind < n && n == argc && is_program(argv[optind]))
		return fail_usage(
			"%s is a program, not a file of dumps; to run it, put -- before it: benchctr top -- %s",
			argv[optind], argv[optind]);
	if (optind != n - 1 || n != argc)
		return fail_usage(
			"top takes one file, or -- and a command, or -p PID; see benchctr top --help");
	if (launch->events || launch->interval_ns || !launch->threads)
		return fail_usage(
			"--events, --interval and --no-threads are for a command, which comes after --, or for -p");
	args->path = argv[optind];
	return STATUS_OK;
}

enum status command_top(int argc, char **argv)
{
	struct arguments args = { 0 };
	struct top top = { 0 };
	int status = parse_arguments(&args, &top.view, argc, argv);
	struct bctr_dump_options usual = { .size = sizeof(usual),
					   .interval_ns = NS_PER_S };

	/* The command inherits it, and its library complains if it is bad. */
	bctr_dump_options_set(&usual, "interval",
			      getenv("BENCHCTR_INTERVAL") ?: "");
	args.launch.interval_ns = args.launch.interval_ns ?: usual.interval_ns;
	top.period_ms = args.launch.interval_ns / NS_PER_MS ?: MS_PER_S;
	if (!status && args.pid)
		status = watch_process(&top, args.pid, &args.launch);
	else if (!status)
		status = args.path ? watch_file(&top, args.path) :
				     watch_command(&top, &args.launch);
	picture_clear(&top.view.picture);
	processes_clear(&top.processes);
	free(args.events);
	return status;
}
