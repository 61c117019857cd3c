// SPDX-License-Identifier: MIT
/* benchctr run: reads the flags, loads the program, and hands it to threads. */
#include "tools/common/values.h"
#include "tools/run/clang.h"
#include "tools/run/dumps.h"
#include "tools/run/profile.h"
#include "tools/run/workers.h"

#include <benchctr/benchctr.h>
#include <elf.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_THREADS 10000

static const char help[] =
	"Usage: benchctr run [OPTION]... FILE\n"
	"Runs FILE, which is C (named *.c) or an object from clang -target bpf, and\n"
	"prints each thread's result. The program is trusted: this is not a sandbox.\n"
	"\n"
	"  --raw             FILE is an array of eBPF instructions\n"
	"  --entry NAME      the function to call (entry, or the only global one)\n"
	"  --mem FILE        each run gets a fresh copy of this, and its length\n"
	"  --mem-size BYTES  or of this many zeros: 4096, 64k, 16M\n"
	"  --threads N       run on N threads at once (1)\n"
	"  --repeat N        run N times on each (1)\n"
	"  --timeout TIME    cancel the runs after 500ms, 2s, 1m\n"
	"  --poll STRATEGY   uncovered (the default), back-edge, path or none\n"
	"  --list-polls      list the polled edges on standard error\n"
	"  --perf-map        name the functions for perf, in /tmp/perf-PID.map\n"
	"  --profile MODE    count blocks and edges: none (the default), blocks, or\n"
	"                    edges, which gives the same counts for less\n"
	"  --profile-output FILE\n"
	"                    *.json, *.dot, or else text; - for standard output\n"
	"                    (standard error). Alone, it means --profile edges.\n"
	"\n"
	"Dumps. Each flag overrides its BENCHCTR_* variable:\n"
	"  --output PATH     - for standard output (standard error)\n"
	"  --format NAME     text, csv, json, prometheus or graal\n"
	"  --interval TIME   dump on a timer, as well as at the end\n"
	"  --signal NAME     dump on this signal: USR1\n"
	"  --filter LIST     only these counters: 'sort/*,-sort/swaps'\n"
	"  --rows N          rows of each group in text, or all (40)\n"
	"  --by-thread       add the view by thread (BENCHCTR_THREADS)\n"
	"  --events LIST     count perf events too: instructions,task-clock\n"
	"\n"
	"C is compiled by $CLANG, or else by clang-19 or clang.\n"
	"Exit status: 0, 1 if refused or failed, 2 for usage, 124 for a time-out.\n"
	"\n"
	"Example:\n"
	"  benchctr run --mem-size 1M --repeat 100 --interval 1s examples/bpf/sort.c\n";

struct request {
	const char *path;
	const char *memory_path;
	bool has_memory_size;
	bool has_profile_mode;
	bool raw;
	bool list_polls;
	bool perf_map;
	bool help;
	struct bctr_jit_options options;
	struct job job;
	struct profile_output profile;
};

enum flag {
	FLAG_HELP = 'h',
	FLAG_RAW = 256,
	FLAG_ENTRY,
	FLAG_MEM,
	FLAG_MEM_SIZE,
	FLAG_THREADS,
	FLAG_REPEAT,
	FLAG_TIMEOUT,
	FLAG_POLL,
	FLAG_LIST_POLLS,
	FLAG_PERF_MAP,
	FLAG_PROFILE,
	FLAG_PROFILE_OUTPUT,
	/* getopt finds an abbreviation ambiguous only if the values differ. */
	FLAG_DUMP,
};

static const struct option flags[] = {
	{ "help", no_argument, NULL, FLAG_HELP },
	{ "raw", no_argument, NULL, FLAG_RAW },
	{ "entry", required_argument, NULL, FLAG_ENTRY },
	{ "mem", required_argument, NULL, FLAG_MEM },
	{ "mem-size", required_argument, NULL, FLAG_MEM_SIZE },
	{ "threads", required_argument, NULL, FLAG_THREADS },
	{ "repeat", required_argument, NULL, FLAG_REPEAT },
	{ "timeout", required_argument, NULL, FLAG_TIMEOUT },
	{ "poll", required_argument, NULL, FLAG_POLL },
	{ "list-polls", no_argument, NULL, FLAG_LIST_POLLS },
	{ "perf-map", no_argument, NULL, FLAG_PERF_MAP },
	{ "profile", required_argument, NULL, FLAG_PROFILE },
	{ "profile-output", required_argument, NULL, FLAG_PROFILE_OUTPUT },
	{ "output", required_argument, NULL, FLAG_DUMP },
	{ "format", required_argument, NULL, FLAG_DUMP + 1 },
	{ "interval", required_argument, NULL, FLAG_DUMP + 2 },
	{ "signal", required_argument, NULL, FLAG_DUMP + 3 },
	{ "filter", required_argument, NULL, FLAG_DUMP + 4 },
	{ "rows", required_argument, NULL, FLAG_DUMP + 5 },
	{ "by-thread", no_argument, NULL, FLAG_DUMP + 6 },
	{ "events", required_argument, NULL, FLAG_DUMP + 7 },
	{ 0 },
};

static enum status apply_flag(struct request *request,
			      const struct option *flag, const char *value)
{
	struct job *job = &request->job;

	switch (flag->val) {
	case FLAG_RAW:
		request->raw = true;
		return STATUS_OK;
	case FLAG_ENTRY:
		request->options.entry = value;
		return STATUS_OK;
	case FLAG_MEM:
		request->memory_path = value;
		return STATUS_OK;
	case FLAG_MEM_SIZE:
		request->has_memory_size = true;
		return parse_size(flag->name, value, &job->memory_size);
	case FLAG_THREADS:
		return parse_count(flag->name, value, MAX_THREADS,
				   &job->n_threads);
	case FLAG_REPEAT:
		return parse_count(flag->name, value, UINT64_MAX,
				   &job->n_repeats);
	case FLAG_TIMEOUT:
		return parse_time(flag->name, value, &job->timeout_ns);
	case FLAG_POLL:
		if (bctr_strategy_parse(value, &request->options.strategy))
			return fail_usage("--poll: %s", bctr_last_error());
		return STATUS_OK;
	case FLAG_LIST_POLLS:
		request->list_polls = true;
		return STATUS_OK;
	case FLAG_PERF_MAP:
		request->perf_map = true;
		return STATUS_OK;
	case FLAG_PROFILE:
		request->has_profile_mode = true;
		return parse_profile_mode(value, &request->options.profile);
	case FLAG_PROFILE_OUTPUT:
		request->profile.path = value;
		return *value ? STATUS_OK :
				fail_usage(
					"--profile-output: the path is empty");
	default:
		return set_dump_flag(flag->name, flag->has_arg ? value : "1");
	}
}

/* DOT passes for text here. */
static bool is_profile_format(enum bctr_format format)
{
	return format == BCTR_FORMAT_TEXT || format == BCTR_FORMAT_JSON;
}

static enum status parse_arguments(struct request *request, int argc,
				   char **argv)
{
	int found, index = 0;

	while ((found = getopt_long(argc, argv, "h", flags, &index)) != -1) {
		enum status status;

		if (found == '?')
			return fail_usage("see benchctr run --help");
		request->help = found == FLAG_HELP;
		if (request->help)
			return STATUS_OK;
		status = apply_flag(request, &flags[index], optarg);
		if (status)
			return status;
	}
	if (argc - optind != 1)
		return fail_usage(
			"run takes one file, not %d; see benchctr run --help",
			argc - optind);
	if (request->memory_path && request->has_memory_size)
		return fail_usage("give --mem or --mem-size, not both");
	if (request->raw && request->options.entry)
		return fail_usage("--entry needs symbols, and --raw has none");
	if (request->profile.path && !request->has_profile_mode)
		request->options.profile = BCTR_PROFILE_EDGES;
	if (request->profile.path && !request->options.profile)
		return fail_usage(
			"--profile-output needs --profile blocks or edges");
	if (!is_profile_format(format_of_path(request->profile.path)))
		return fail_usage(
			"--profile-output: a profile cannot be written as %s, only as text, .json or .dot",
			format_name(format_of_path(request->profile.path)));
	request->path = argv[optind];
	request->options.name = request->path;
	return protect_input(&request->profile, request->path)		      ?:
		       protect_input(&request->profile, request->memory_path) ?:
		       protect_dumps(&request->profile)			      ?:
		       settle_dump_format();
}

static enum status read_program(const struct request *request,
				struct bytes *code)
{
	const char *path = request->path, *extension = strrchr(path, '.');

	if (request->raw)
		return read_file(path, CONTENT_INSNS, code);
	if (extension && !strcasecmp(extension, ".c"))
		return compile_c(path, code);
	if (read_file(path, CONTENT_ELF, code))
		return STATUS_FAILED;
	if (strncmp(code->data, ELFMAG, SELFMAG) != 0)
		return fail(
			"%s: not an ELF object; C must be named *.c, and bare instructions need --raw",
			path);
	return STATUS_OK;
}

/* The library starts here, so that no dump is due while clang works. */
static enum status load_program(struct request *request,
				const struct bytes *code)
{
	if (request->options.profile && hide_profile_counters())
		return STATUS_FAILED;
	if (bctr_init(NULL))
		return fail("%s", bctr_last_error());
	if (request->perf_map && bctr_perf_map_enable())
		return fail("--perf-map: %s", bctr_last_error());
	if ((request->raw ? bctr_jit_load : bctr_jit_load_elf)(
		    code->data, code->length, &request->options,
		    &request->job.program))
		return fail("%s", bctr_last_error());
	if (request->options.profile &&
	    open_profile(&request->profile, request->job.program))
		return STATUS_FAILED;
	return dump_by_default();
}

static void list_polls(const struct request *request)
{
	const struct bctr_program *program = request->job.program;
	const struct bctr_program_info *info = bctr_jit_info(program);
	const struct bctr_polled_edge *edge;

	fprintf(stderr, "strategy %s: polls %u, on entry %u, polled edges %u\n",
		bctr_strategy_name(request->options.strategy), info->n_polls,
		info->n_entry_polls, info->n_polled_edges);
	for (uint32_t i = 0; (edge = bctr_jit_polled_edge(program, i)); i++)
		fprintf(stderr, "  %s: %u -> %u\n", edge->function, edge->from,
			edge->to);
}

/* What was counted stands however the runs ended, and so it is written. */
static enum status write_counts(struct request *request)
{
	enum status status = STATUS_OK;

	/* The results come first, if the rest goes to the same place. */
	fflush(stdout);
	if (request->options.profile)
		status = write_profile(&request->profile, request->job.program);
	if (bctr_dumper_stop_all())
		return fail("the last dump was not written");
	return status;
}

static enum status carry_out(struct request *request, struct bytes *code,
			     struct bytes *memory)
{
	enum status status, written;
	bool still_running;

	if (request->memory_path) {
		if (read_file(request->memory_path, CONTENT_ANY, memory))
			return STATUS_FAILED;
		request->job.memory = memory->data;
		request->job.memory_size = memory->length;
	}
	status = read_program(request, code) ?: load_program(request, code);
	if (status)
		return status;
	if (request->list_polls)
		list_polls(request);
	status = run_job(&request->job, &still_running);
	written = write_counts(request);
	if (still_running)
		_exit(status);
	return status ?: written;
}

enum status command_run(int argc, char **argv)
{
	struct request request = {
		.options = { .size = sizeof(request.options) },
		.job = { .n_threads = 1, .n_repeats = 1 },
	};
	enum status status = parse_arguments(&request, argc, argv);
	struct bytes code = { 0 }, memory = { 0 };

	if (status)
		return status;
	if (request.help) {
		fputs(help, stdout);
		return STATUS_OK;
	}
	status = carry_out(&request, &code, &memory);
	bctr_jit_free(request.job.program);
	free(code.data);
	free(memory.data);
	return status;
}
