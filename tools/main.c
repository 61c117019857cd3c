// SPDX-License-Identifier: MIT
/* The benchctr command: picks a subcommand. */
#include "tools/common/command.h"

#include <benchctr/common.h>
#include <stdio.h>
#include <string.h>

#define LIST_COMMAND(name, summary, needs) \
	{ #name, summary, needs, command_##name },

static const struct command {
	const char *name;
	const char *summary;
	const char *needs;
	enum status (*main)(int argc, char **argv);
} commands[] = { FOR_EACH_COMMAND(LIST_COMMAND) };

static void print_help(FILE *stream)
{
	fputs("Usage: benchctr COMMAND [OPTION]... [FILE]\n"
	      "       benchctr --help | --version\n"
	      "\n"
	      "Commands, each with its own --help:\n",
	      stream);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(stream, "  %-8s%s%s\n", commands[i].name,
			commands[i].summary,
			commands[i].main ? "" : " (not built)");
	fputs("\n"
	      "Example:\n"
	      "  benchctr run --mem-size 1M --threads 2 examples/bpf/sort.c\n",
	      stream);
}

static enum status dispatch(int argc, char **argv)
{
	static char program[] = "benchctr";

	if (argc < 1) {
		print_help(stderr);
		return STATUS_USAGE;
	}
	if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h")) {
		print_help(stdout);
		return STATUS_OK;
	}
	if (!strcmp(argv[0], "--version")) {
		printf("benchctr %s\n", bctr_version());
		return STATUS_OK;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(argv[0], commands[i].name) != 0)
			continue;
		if (!commands[i].main)
			return fail(
				"configure left '%s' out of this build; it needs %s",
				argv[0], commands[i].needs);
		/* getopt starts its own messages with this. */
		argv[0] = program;
		return commands[i].main(argc, argv);
	}
	return fail_usage("no command '%s'; see benchctr --help", argv[0]);
}

int main(int argc, char **argv)
{
	enum status status = dispatch(argc - 1, argv + 1);

	if (status > STATUS_OK)
		return status;
	if (fflush(stdout) || ferror(stdout))
		return fail("cannot write to standard output");
	return STATUS_OK;
}
