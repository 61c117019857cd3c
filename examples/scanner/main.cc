// SPDX-License-Identifier: MIT
/*
 * The scanner's command line, files and threads. Nothing here counts or dumps:
 * the generated code does the one, and the library does the other.
 */
#include "compile.h"

#include <algorithm>
#include <atomic>
#include <benchctr/benchctr.h>
#include <charconv>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <future>
#include <getopt.h>
#include <thread>
#include <unistd.h>

namespace fs = std::filesystem;

static const char help[] =
	R"(Usage: scanner [-j THREADS] [--repeat N] [--profile MODE] -e PATTERN... PATH...
Compiles patterns to x86-64, and counts bytes, lines and matches in files.
Folders are searched as by `grep -r`.

  -e PATTERN   count its matches, as `LC_ALL=C grep -ao PATTERN | wc -l` does
  -j THREADS   scan on this many threads (default: one per processor)
  --repeat N   scan everything N times (default: 1)
  --profile MODE
               count the blocks and edges of each pattern's code. `edges`
               derives them from a few counters, and `blocks` counts directly.
  -h, --help   show this text

A pattern is made of characters, . for any byte, sets such as [a-z] and [^0-9],
a leading ^ and a trailing $. A backslash quotes one of . [ ] * ^ $ \

The totals go to standard output. To watch them grow, set BENCHCTR_INTERVAL=1s,
or set BENCHCTR_SIGNAL=USR1 and send that signal after the "ready" line.

Exit status: 0, 1 if something could not be read or written, 2 for bad usage.
)";

struct options {
	std::vector<std::string> patterns;
	std::vector<std::string> paths;
	size_t threads = std::max(1u, std::thread::hardware_concurrency());
	size_t repeat = 1;
	profile_mode mode = profile_mode::none;
};

static std::atomic<int> exit_status;

static void report(const std::string &subject, const std::string &problem)
{
	fprintf(stderr, "scanner: %s: %s\n", subject.c_str(), problem.c_str());
	exit_status = 1;
}

[[noreturn]] static void usage_error(const std::string &problem)
{
	if (!problem.empty())
		fprintf(stderr, "scanner: %s\n", problem.c_str());
	fputs("Try 'scanner --help'.\n", stderr);
	exit(2);
}

static size_t parse_count(const std::string &flag, const char *text, size_t max)
{
	const char *end = text + strlen(text);
	size_t count = 0;

	if (std::from_chars(text, end, count).ptr != end || !count ||
	    count > max)
		usage_error(flag + " takes a number from 1 to " +
			    std::to_string(max) + ", not '" + text + "'");
	return count;
}

static profile_mode parse_mode(const std::string &text)
{
	if (text != "edges" && text != "blocks")
		usage_error("--profile takes edges or blocks, not '" + text +
			    "'");
	return text == "edges" ? profile_mode::edges : profile_mode::blocks;
}

static options parse_options(int argc, char **argv)
{
	static const option long_flags[] = {
		{ "help", no_argument, nullptr, 'h' },
		{ "profile", required_argument, nullptr, 'p' },
		{ "repeat", required_argument, nullptr, 'r' },
		{},
	};
	options opts;
	auto &patterns = opts.patterns;
	int flag;

	while ((flag = getopt_long(argc, argv, "e:hj:", long_flags, nullptr)) !=
	       -1) {
		switch (flag) {
		case 'e':
			/* One name is one counter: a copy would double it. */
			if (!std::count(patterns.begin(), patterns.end(),
					optarg))
				patterns.emplace_back(optarg);
			break;
		case 'j':
			opts.threads = parse_count("-j", optarg, 1024);
			break;
		case 'r':
			opts.repeat = parse_count("--repeat", optarg, 1000000);
			break;
		case 'p':
			opts.mode = parse_mode(optarg);
			break;
		case 'h':
			fputs(help, stdout);
			exit(0);
		default:
			usage_error(""); /* getopt has said why */
		}
	}
	opts.paths.assign(argv + optind, argv + argc);
	if (patterns.empty())
		usage_error("give at least one -e PATTERN");
	if (opts.paths.empty())
		usage_error("give at least one file or folder");
	return opts;
}

static std::vector<program> compile_all(const options &opts)
{
	std::vector<program> programs = { compile_line_counter() };

	for (const std::string &source : opts.patterns) {
		try {
			programs.push_back(compile_matcher(
				parse_pattern(source), opts.mode));
		} catch (const std::exception &error) {
			usage_error("pattern '" + source +
				    "': " + error.what());
		}
	}
	return programs;
}

/* Like grep -r, this skips the links, pipes and devices in a folder. */
static void list_files(const fs::path &path, std::vector<std::string> &files)
{
	std::error_code error;

	if (!fs::is_directory(path, error)) {
		files.push_back(
			path); /* if it is missing, open() will say so */
		return;
	}
	for (fs::directory_iterator entry(path, error), end;
	     !error && entry != end; entry.increment(error)) {
		std::error_code unknown;
		fs::file_status kind = entry->symlink_status(unknown);

		if (unknown || fs::is_directory(kind) ||
		    fs::is_regular_file(kind))
			list_files(entry->path(), files);
	}
	if (error)
		report(path, error.message());
}

/*
 * Feeds whole lines to the programs, with the newlines that scan_fn asks for.
 */
static void scan_file(const std::string &path,
		      const std::vector<program> &programs)
{
	std::string text = "\n";
	auto scan_up_to = [&](size_t end) {
		for (const program &prog : programs)
			prog.scan(&text[1], &text[end]);
		text.erase(1, end - 1);
	};
	int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
	char chunk[65536];
	ssize_t n;

	if (fd < 0)
		return report(path, strerror(errno));

	while ((n = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0) {
		text.append(chunk, n);
		if (memchr(chunk, '\n', n))
			scan_up_to(text.rfind('\n') + 1);
	}
	if (n < 0)
		report(path, strerror(errno));
	close(fd);

	/* What is left is a last line with no newline of its own. */
	text += '\n';
	scan_up_to(text.size() - 1);
}

static void scan_all(const options &opts, const std::vector<std::string> &files,
		     const std::vector<program> &programs)
{
	const size_t jobs = files.size() * opts.repeat;
	std::atomic<size_t> next_job(0);
	auto work = [&] {
		for (size_t job = next_job++; job < jobs; job = next_job++)
			scan_file(files[job % files.size()], programs);
	};
	std::vector<std::future<void>> workers(opts.threads);

	for (auto &worker : workers)
		worker = std::async(std::launch::async, work);
	for (auto &worker : workers)
		worker.get();
}

static void print_profile(const bctr_snapshot *scope)
{
	const bctr_counter *row;

	printf("Profile of %s\n", bctr_snapshot_get_scope_info(scope)->name);
	for (size_t i = 0; (row = bctr_snapshot_counter(scope, i)); i++)
		printf("%12s %s %s\n", std::to_string(row->total).c_str(),
		       row->name, row->label ? row->label : "");
}

/* The workers have finished, so these are exact. */
static void print_totals()
{
	bctr_snapshot *snapshot;
	const bctr_counter *counter;

	if (bctr_snapshot_take(nullptr, &snapshot) < 0)
		throw std::runtime_error(bctr_last_error());
	for (size_t i = 0; (counter = bctr_snapshot_counter(snapshot, i)); i++)
		printf("%12s %s/%s\n", std::to_string(counter->total).c_str(),
		       counter->group, counter->name);
	for (size_t i = 0; bctr_snapshot_scope(snapshot, i); i++)
		print_profile(bctr_snapshot_scope(snapshot, i));
	bctr_snapshot_free(snapshot);
	if (fflush(stdout))
		report("standard output", strerror(errno));
}

int main(int argc, char **argv)
{
	try {
		const options opts = parse_options(argc, argv);
		const std::vector<program> programs = compile_all(opts);
		std::vector<std::string> files;

		/* The library's first use has installed any signal handler. */
		fprintf(stderr, "scanner: ready, pid %d\n", getpid());

		for (const std::string &path : opts.paths)
			list_files(path, files);
		scan_all(opts, files, programs);
		print_totals();
	} catch (const std::exception &error) {
		report("cannot go on", error.what());
	}
	return exit_status;
}
