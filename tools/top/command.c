// SPDX-License-Identifier: MIT
/* benchctr top: reads the flags, and picks the source of dumps. */
#include "tools/common/values.h"
#include "tools/top/clock.h"
#include "tools/top/top.h"

#include <elf.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
	"Usage: benchctr top [OPTION]... -- COMMAND [ARGUMENT]...\n"
	"       benchctr top [OPTION]... FILE\n"
	"Shows live rates, summed over processes: of a command that links libbenchctr, or\n"
	"from a growing file of JSON or CSV dumps. - is standard input. At the end it\n"
	"prints the command's output and the totals.\n"
	"\n"
	"  -s, --sort KEY       rate (the default), total or name\n"
	"  -f, --filter GLOBS   start with this filter: gc/*,-gc/debug*. Part of a name\n"
	"                       will do too. Each one adds to the list.\n"
	"  -t, --by-thread      start in the view by thread\n"
	"With a command:\n"
	"  -e, --events LIST    events to count too: instructions,task-clock\n"
	"  -I, --interval TIME  between dumps (default 1s)\n"
	"      --no-threads     leave threads out of dumps, if there are thousands\n"
	"\n"
	"Keys: q quits and ends the command, s sorts, r reverses, / filters, t shows\n"
	"threads, p pauses, o shows the output, the arrows scroll, and ? explains.\n"
	"\n"
	"Exit status: the command's; else 0, 1 for no dump or bad input, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  benchctr top -e task-clock -- ./runtime benchmark.js\n";

enum flag {
	FLAG_NO_THREADS = 256,
};

static const struct option flags[] = {
	{ "help", no_argument, NULL, 'h' },
	{ "sort", required_argument, NULL, 's' },
	{ "filter", required_argument, NULL, 'f' },
	{ "by-thread", no_argument, NULL, 't' },
	{ "events", required_argument, NULL, 'e' },
	{ "interval", required_argument, NULL, 'I' },
	{ "no-threads", no_argument, NULL, FLAG_NO_THREADS },
	{ 0 },
};

struct request {
	struct launch_options launch;
	char *events;
	const char *path;
	bool help;
};

static enum status set_order(struct view *view, const char *name)
{
	for (view->order = 0; view->order < N_ORDERS; view->order++)
		if (!strcmp(name, order_names[view->order]))
			return STATUS_OK;
	return fail_usage("--sort: \"%s\" is not rate, total or name", name);
}

static enum status set_interval(uint64_t *ns, const char *text)
{
	enum status status = parse_time("interval", text, ns);

	if (!status && *ns < NS_PER_MS)
		return fail_usage("--interval: the least is 1ms");
	return status;
}

static enum status add_to_filter(struct view *view, const char *more)
{
	size_t used = strlen(view->filter), room = MAX_FILTER - used;

	if ((size_t)snprintf(view->filter + used, room, "%s%s", used ? "," : "",
			     more) < room)
		return STATUS_OK;
	return fail_usage("--filter: the limit is %d bytes", MAX_FILTER - 1);
}

static enum status apply_flag(struct request *request, struct view *view,
			      int flag, const char *value)
{
	switch (flag) {
	case 'h':
		request->help = true;
		return STATUS_OK;
	case 's':
		return set_order(view, value);
	case 'f':
		return add_to_filter(view, value);
	case 't':
		view->by_thread = true;
		return STATUS_OK;
	case 'e':
		return add_events(&request->events, value);
	case 'I':
		return set_interval(&request->launch.interval_ns, value);
	case FLAG_NO_THREADS:
		request->launch.threads = false;
		return STATUS_OK;
	default:
		return fail_usage("see benchctr top --help");
	}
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

static enum status parse_arguments(struct request *request, struct view *view,
				   int argc, char **argv)
{
	struct launch_options *launch = &request->launch;
	enum status status = STATUS_OK;
	int flag, n = 1;

	/* Ours end at "--". */
	while (n < argc && strcmp(argv[n], "--") != 0)
		n++;
	while (!status &&
	       (flag = getopt_long(n, argv, "hs:f:te:I:", flags, NULL)) != -1)
		status = apply_flag(request, view, flag, optarg);
	if (status || request->help)
		return status;
	launch->events = request->events;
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
			"top takes one file, or -- and a command; see benchctr top --help");
	if (launch->events || launch->interval_ns || !launch->threads)
		return fail_usage(
			"--events, --interval and --no-threads are for a command, which comes after --");
	request->path = argv[optind];
	return STATUS_OK;
}

enum status command_top(int argc, char **argv)
{
	struct request request = { .launch.threads = true };
	struct top top = { 0 };
	int status = parse_arguments(&request, &top.view, argc, argv);
	const char *interval = getenv("BENCHCTR_INTERVAL");

	if (!status && request.help)
		fputs(help, stdout);
	if (status || request.help) {
		free(request.events);
		return status;
	}
	if (!request.launch.interval_ns && (!interval || !interval[0]))
		request.launch.interval_ns = (uint64_t)MS_PER_S * NS_PER_MS;
	status = request.path ? watch_file(&top, request.path) :
				watch_command(&top, &request.launch);
	picture_clear(&top.view.picture);
	processes_clear(&top.processes);
	free(request.events);
	return status;
}
