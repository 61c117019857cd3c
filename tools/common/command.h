/* SPDX-License-Identifier: MIT */
/* The subcommands, and what they share. */
#ifndef TOOLS_COMMON_COMMAND_H
#define TOOLS_COMMON_COMMAND_H

#include "lib/base/util.h"

#define MS_PER_S 1000
#define now_ns() clock_ns(CLOCK_MONOTONIC)
#define clock_ms(clock) (clock_ns(clock) / NS_PER_MS)

enum status {
	STATUS_ANSWERED = -1, /* --help: nothing is left to do */
	STATUS_OK = 0,
	STATUS_FAILED = 1,
	STATUS_USAGE = 2,
	STATUS_TIMEOUT = 124, /* as from timeout(1) */
};

/* Name, summary, and what configure must have found. */
#define FOR_EACH_COMMAND(X)                                                  \
	X(run, "compile a C or eBPF program, run it, and dump its counters", \
	  "the JIT")                                                         \
	X(stat, "run a program that links benchctr, and sum its counters",   \
	  "yajl and libcsv")                                                 \
	X(top, "watch the rates of a program, a process or a growing file",  \
	  "yajl, libcsv and ncurses")                                        \
	X(ps, "list the processes that count", "nothing")                    \
	X(dump, "write the totals of a running process, or of a core file",  \
	  "nothing")                                                         \
	X(diff, "compare two files of dumps", "yajl and libcsv")             \
	X(report, "convert and merge dumps, or make a web page of them",     \
	  "yajl and libcsv")                                                 \
	X(events, "list the events that this machine can count", "nothing")  \
	X(model, "work out a cost model's formulas for each dump in a file", \
	  "yajl, libcsv and muparser")

/*
 * Their own arguments start at argv[1]. They are weak, so one that configure
 * left out is NULL.
 */
#define DECLARE_COMMAND(name, summary, needs) \
	enum status command_##name(int argc, char **argv) __attribute__((weak));
FOR_EACH_COMMAND(DECLARE_COMMAND)

/* Prints one line on standard error. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Likewise, and gives the status to exit with. */
#define fail(...) (report(__VA_ARGS__), STATUS_FAILED)
#define fail_usage(...) (report(__VA_ARGS__), STATUS_USAGE)

#endif
