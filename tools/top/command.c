// SPDX-License-Identifier: MIT
/* benchctr top: reads the flags, and picks the source of dumps. */
#include "../values.h"
#include "clock.h"
#include "top.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: benchctr top [OPTION]... -- COMMAND [ARGUMENT]...\n"
	"       benchctr top [OPTION]... FILE\n"
	"Shows live rates, summed over processes: of a command that links libbenchctr, or\n"
	"from a growing file of JSON or CSV dumps. - is standard input. At the end it\n"
	"prints the command's output and the totals.\n"
	"\n"
	"  -s, --sort KEY       rate (the default), total or name\n"
	"  -f, --filter TEXT    start with this filter: part of a name, or a glob\n"
	"  -t, --threads        start in the view by thread\n"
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
	{ "threads", no_argument, NULL, 't' },
	{ "events", required_argument, NULL, 'e' },
	{ "interval", required_argument, NULL, 'I' },
	{ "no-threads", no_argument, NULL, FLAG_NO_THREADS },
	{ 0 },
};

struct request {
	struct launch_options launch;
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
		if (snprintf(view->filter, MAX_FILTER, "%s", value) <
		    MAX_FILTER)
			return STATUS_OK;
		return fail_usage("--filter: the limit is %d bytes",
				  MAX_FILTER - 1);
	case 't':
		view->by_thread = true;
		return STATUS_OK;
	case 'e':
		request->launch.events = value;
		return STATUS_OK;
	case 'I':
		return set_interval(&request->launch.interval_ns, value);
	case FLAG_NO_THREADS:
		request->launch.threads = false;
		return STATUS_OK;
	default:
		return fail_usage("see benchctr top --help");
	}
}

static enum status parse_arguments(struct request *request, struct view *view,
				   int argc, char **argv)
{
	static char name[] = "benchctr";
	struct launch_options *launch = &request->launch;
	enum status status = STATUS_OK;
	int flag, n = 1;

	/* Ours end at "--". */
	while (n < argc && strcmp(argv[n], "--") != 0)
		n++;
	/* getopt starts its own messages with this. */
	argv[0] = name;
	while (!status &&
	       (flag = getopt_long(n, argv, "hs:f:te:I:", flags, NULL)) != -1)
		status = apply_flag(request, view, flag, optarg);
	if (status || request->help)
		return status;
	if (optind == n && n + 1 < argc) {
		launch->argv = argv + n + 1;
		return STATUS_OK;
	}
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

	if (status)
		return status;
	if (request.help) {
		fputs(help, stdout);
		return STATUS_OK;
	}
	if (!request.launch.interval_ns && (!interval || !interval[0]))
		request.launch.interval_ns = (uint64_t)MS_PER_S * NS_PER_MS;
	status = request.path ? watch_file(&top, request.path) :
				watch_command(&top, &request.launch);
	picture_clear(&top.view.picture);
	processes_clear(&top.processes);
	return status;
}
