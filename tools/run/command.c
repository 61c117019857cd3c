// SPDX-License-Identifier: MIT
/* benchctr run: reads the flags, loads the program, and hands it to threads. */
#include "tools/common/formats.h"
#include "tools/run/run.h"

#include <benchctr/benchctr.h>
#include <elf.h>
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
	"  -I, --include-dir FOLDER\n"
	"                    look there for C's headers\n"
	"  -D, --define MACRO\n"
	"                    define NAME, or NAME=VALUE, for C\n"
	"  --mem FILE        each run gets a fresh copy of this, and its length\n"
	"  --mem-size BYTES  or of this many zeros: 4096, 64k, 16M\n"
	"  --threads N       run on N threads at once (1)\n"
	"  --repeat N        run N times on each (1)\n"
	"  --timeout TIME    cancel the runs after 500ms, 2s, 1m\n"
	"  --poll STRATEGY   uncovered (the default), back-edge, path or none\n"
	"  --list-polls      list the polled edges on standard error\n"
	"  --perf-map        show the functions in perf, with a map and a jitdump\n"
	"  --profile MODE    count blocks and edges: none (the default), blocks, or\n"
	"                    edges, which gives the same counts for less\n"
	"  --profile-output FILE\n"
	"                    *.json, *.dot, or else text; - for standard output\n"
	"                    (standard error). Alone, it means --profile edges.\n"
	"  --weights FILE    compile by an earlier run's JSON profile or dump, so that\n"
	"                    --profile edges costs less\n"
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

struct arguments {
	const char *path;
	const char *memory_path;
	struct c_flags c_flags;
	bool raw;
	bool list_polls;
	bool perf_map;
	struct bctr_jit_options options;
	struct job job;
	struct profile_output profile;
	const char *weights_path;
	struct bctr_snapshot *weights;
};

static enum status take_strategy(const struct flag *flag, const char *value)
{
	if (bctr_strategy_parse(value, flag->to))
		return fail_usage("--poll: %s", bctr_last_error());
	return STATUS_OK;
}

/* DOT passes for text here. */
static bool is_profile_format(enum bctr_format format)
{
	return format == BCTR_FORMAT_TEXT || format == BCTR_FORMAT_JSON;
}

static bool is_c(const struct arguments *args)
{
	const char *extension = strrchr(args->path, '.');

	return !args->raw && extension && !strcasecmp(extension, ".c");
}

static enum status parse_arguments(struct arguments *args, int argc,
				   char **argv)
{
	const struct usage usage = { "run", help, false };
	bool has_memory_size = false, has_profile_mode = false,
	     by_thread = false;
	struct job *job = &args->job;
	const struct flag flags[] = {
		{ "raw", .given = &args->raw },
		{ "entry", take_text, .to = &args->options.entry },
		{ "include-dir", take_c_flag, &args->c_flags, .letter = 'I' },
		{ "define", take_c_flag, &args->c_flags, .letter = 'D' },
		{ "mem", take_text, .to = &args->memory_path },
		{ "mem-size", take_size, &job->memory_size,
		  .given = &has_memory_size },
		{ "threads", take_count, &job->n_threads, .max = MAX_THREADS },
		{ "repeat", take_count, &job->n_repeats, .max = UINT64_MAX },
		{ "timeout", take_time, .to = &job->timeout_ns },
		{ "poll", take_strategy, .to = &args->options.strategy },
		{ "list-polls", .given = &args->list_polls },
		{ "perf-map", .given = &args->perf_map },
		{ "profile", take_profile_mode, &args->options.profile,
		  .given = &has_profile_mode },
		{ "profile-output", take_text, .to = &args->profile.path },
		{ "weights", take_text, .to = &args->weights_path },
		{ "output", .take = take_setting },
		{ "format", .take = take_setting },
		{ "interval", .take = take_setting },
		{ "signal", .take = take_setting },
		{ "filter", .take = take_setting },
		{ "rows", .take = take_setting },
		{ "by-thread", .given = &by_thread },
		{ "events", .take = take_setting },
		{ 0 },
	};
	enum status status = parse_flags(&usage, flags, argc, argv);

	if (!status && by_thread)
		status = set_variable("by-thread", "1");
	if (status)
		return status;
	if (args->profile.path && !*args->profile.path)
		return fail_usage("--profile-output: the path is empty");
	if (args->weights_path && !*args->weights_path)
		return fail_usage("--weights: the path is empty");
	if (argc - optind != 1)
		return fail_usage(
			"run takes one file, not %d; see benchctr run --help",
			argc - optind);
	if (args->memory_path && has_memory_size)
		return fail_usage("give --mem or --mem-size, not both");
	if (args->raw && args->options.entry)
		return fail_usage("--entry needs symbols, and --raw has none");
	if (args->profile.path && !has_profile_mode)
		args->options.profile = BCTR_PROFILE_EDGES;
	if (args->profile.path && !args->options.profile)
		return fail_usage(
			"--profile-output needs --profile blocks or edges");
	if (!is_profile_format(format_of_path(args->profile.path)))
		return fail_usage(
			"--profile-output: a profile cannot be written as %s, only as text, .json or .dot",
			format_name(format_of_path(args->profile.path)));
	args->path = argv[optind];
	if (args->c_flags.n_words && !is_c(args))
		return fail_usage("-I and -D are for C, and %s is not compiled",
				  args->path);
	args->options.name = args->path;
	return protect_input(&args->profile, args->path)		?:
		       protect_input(&args->profile, args->memory_path) ?:
		       protect_dumps(&args->profile)			?:
		       settle_dump_format();
}

/* It is too early to ask the library whether perf's map is on. */
static bool shows_lines(const struct arguments *args)
{
	return args->options.profile || args->perf_map ||
	       getenv("BENCHCTR_PERF_MAP");
}

static enum status read_program(const struct arguments *args,
				struct bytes *code)
{
	const char *path = args->path;

	if (args->raw)
		return read_file(path, CONTENT_INSNS, code);
	if (is_c(args))
		return compile_c(path, &args->c_flags, shows_lines(args), code);
	if (read_file(path, CONTENT_ELF, code))
		return STATUS_FAILED;
	if (strncmp(code->data, ELFMAG, SELFMAG) != 0)
		return fail(
			"%s: not an ELF object; C must be named *.c, and bare instructions need --raw",
			path);
	return STATUS_OK;
}

static enum status take_weights(struct arguments *args)
{
	enum status status;

	if (!read_weights)
		return fail(
			"--weights: this benchctr was built without yajl and libcsv");
	status = read_weights(args->weights_path, &args->weights);
	args->options.weights = args->weights;
	return status;
}

static void report_fit(const struct arguments *args)
{
	const struct bctr_program_info *info = bctr_jit_info(args->job.program);

	if (info->n_partial_fits)
		report("%s: warning: its counts do not fit %u of the functions of %s, so the code may be slower",
		       args->weights_path, info->n_partial_fits, args->path);
	else if (!info->n_whole_fits)
		report("%s: warning: it has no counts of the blocks of %s; --profile-output FILE.json writes them",
		       args->weights_path, args->path);
}

/* The library starts here, so that no dump is due while clang works. */
static enum status load_program(struct arguments *args,
				const struct bytes *code)
{
	if (bctr_init(NULL))
		return fail("%s", bctr_last_error());
	if (args->perf_map && bctr_perf_map_enable())
		return fail("--perf-map: %s", bctr_last_error());
	if ((args->raw ? bctr_jit_load :
			 bctr_jit_load_elf)(code->data, code->length,
					    &args->options, &args->job.program))
		return fail("%s", bctr_last_error());
	if (args->weights)
		report_fit(args);
	if (args->options.profile &&
	    open_profile(&args->profile, args->job.program))
		return STATUS_FAILED;
	return dump_by_default(args->options.profile);
}

static void list_polls(const struct arguments *args)
{
	const struct bctr_program *program = args->job.program;
	const struct bctr_program_info *info = bctr_jit_info(program);
	const struct bctr_polled_edge *edge;

	fprintf(stderr, "strategy %s: polls %u, on entry %u, polled edges %u\n",
		bctr_strategy_name(args->options.strategy), info->n_polls,
		info->n_entry_polls, info->n_polled_edges);
	for (uint32_t i = 0; (edge = bctr_jit_polled_edge(program, i)); i++)
		fprintf(stderr, "  %s: %u -> %u\n", edge->function, edge->from,
			edge->to);
}

/* What was counted stands however the runs ended, and so it is written. */
static enum status write_counts(struct arguments *args)
{
	enum status status = STATUS_OK;

	/* The results come first, if the rest goes to the same place. */
	fflush(stdout);
	if (args->options.profile)
		status = write_profile(&args->profile, args->job.program);
	if (bctr_dumper_stop_all())
		return fail("the last dump was not written");
	return status;
}

static enum status carry_out(struct arguments *args, struct bytes *code,
			     struct bytes *memory)
{
	enum status status, written;
	bool still_running;

	if (args->memory_path) {
		if (read_file(args->memory_path, CONTENT_ANY, memory))
			return STATUS_FAILED;
		args->job.memory = memory->data;
		args->job.memory_size = memory->length;
	}
	if (args->weights_path && take_weights(args))
		return STATUS_FAILED;
	status = read_program(args, code) ?: load_program(args, code);
	if (status)
		return status;
	if (args->list_polls)
		list_polls(args);
	status = run_job(&args->job, &still_running);
	written = write_counts(args);
	if (still_running)
		_exit(status);
	return status ?: written;
}

enum status command_run(int argc, char **argv)
{
	struct arguments args = {
		.options = { .size = sizeof(args.options) },
		.job = { .n_threads = 1, .n_repeats = 1 },
	};
	enum status status = parse_arguments(&args, argc, argv);
	struct bytes code = { 0 }, memory = { 0 };

	if (!status)
		status = carry_out(&args, &code, &memory);
	free(args.c_flags.words);
	bctr_jit_free(args.job.program);
	bctr_snapshot_free(args.weights);
	free(code.data);
	free(memory.data);
	return status;
}
