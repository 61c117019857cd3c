/* SPDX-License-Identifier: MIT */
/* Reads a subcommand's flags by a table. A bad one is reported here. */
#ifndef TOOLS_COMMON_FLAGS_H
#define TOOLS_COMMON_FLAGS_H

#include "tools/common/command.h"

#include <getopt.h>

struct flag;
typedef enum status flag_taker(const struct flag *flag, const char *value);

struct flag {
	const char *name;
	flag_taker *take; /* NULL if it has no value */
	void *to;
	bool *given; /* set unless NULL */
	uint64_t max;
	char letter;
};

struct usage {
	const char *command;
	const char *help;
	bool flags_first; /* the first operand ends them */
};

/*
 * The table ends with zeros. The operands then start at argv[optind]. After
 * --help it gives STATUS_ANSWERED.
 */
enum status parse_flags(const struct usage *usage, const struct flag *flags,
			int argc, char **argv);

/* To a const char *. */
flag_taker take_text;

/* To a uint64_t: from 1 to `max`; 4096, 64k, 16M or 1G; ns, from 1.5s or 0. */
flag_taker take_count, take_size, take_time;

/* To a char *, a list that each use adds to. The caller frees it. */
flag_taker take_events, take_filter;

/*
 * Cuts a filter after its first glob, which loses the blanks round it. *list is
 * NULL after the last.
 */
char *next_glob(char **list);

#endif
