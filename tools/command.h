/* SPDX-License-Identifier: MIT */
/* What subcommands share. A new one needs a line here and in main.c. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

enum status {
	STATUS_OK = 0,
	STATUS_FAILED = 1,
	STATUS_USAGE = 2,
	STATUS_TIMEOUT = 124, /* as from timeout(1) */
};

/* argv[0] is the subcommand's name. */
enum status command_run(int argc, char **argv);

/* Prints one line on standard error. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Likewise, and gives the status to exit with. */
#define fail(...) (report(__VA_ARGS__), STATUS_FAILED)
#define fail_usage(...) (report(__VA_ARGS__), STATUS_USAGE)

#endif
