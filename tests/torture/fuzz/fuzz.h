/* SPDX-License-Identifier: MIT */
/* The targets of libFuzzer, and what they share. */
#ifndef TESTS_TORTURE_FUZZ_FUZZ_H
#define TESTS_TORTURE_FUZZ_FUZZ_H

#include "tools/common/command.h"

#include <benchctr/benchctr.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct input {
	const char *data;
	size_t size;
	uint32_t hash; /* for choose() */
};

#define FOR_EACH_TARGET(X) \
	X(programs)        \
	X(elf)             \
	X(dumps) X(models) X(logs) X(filters) X(settings) X(stores) X(stubs)
#define DECLARE_TARGET(name) void fuzz_##name(struct input *input);
FOR_EACH_TARGET(DECLARE_TARGET)

/* Ends this process cleanly after the current input. */
void stop_fuzzing(void);

_Noreturn void broken(const char *file, int line, const char *claim);
#define REQUIRE(claim) ((claim) ? (void)0 : broken(__FILE__, __LINE__, #claim))

/* Below n. It goes by the hash, so that a seed can be a plain file. */
uint32_t choose(struct input *input, uint32_t n);

/* The next bytes as a little-endian number, with zeros past the end. */
uint64_t take(struct input *input, size_t n_bytes);

/* The text before the next `end`. The caller frees it. */
char *take_until(struct input *input, char end);

/* Passes on the result of a library call, which must explain any error. */
#define EXPLAINED(call) (bctr_set_error(NULL), explained(call))
int explained(int result);

/* Likewise for a part of the command, which explains through report(). */
#define REPORTED(call) (last_report[0] = '\0', reported(call))
extern char last_report[4096];
enum status reported(enum status status);

/* The path of a file in memory. A slot's next use replaces its file. */
enum file_slot {
	FILE_INPUT,
	FILE_OTHER,
	N_FILE_SLOTS
};
const char *as_file(enum file_slot slot, const char *data, size_t size);

/* Gives a subcommand's output, which the caller frees, or NULL if it failed. */
char *run_command(enum status (*command)(int, char **),
		  const char *const *argv);
#define RUN(name, ...)              \
	run_command(command_##name, \
		    (const char *[]){ #name, __VA_ARGS__, NULL })

/* UTF-8, with no control character but the ends of lines, and tabs. */
bool is_plain_text(const char *text);
bool is_json_lines(const char *text);

/* Loads a program in several ways, which must agree. It never runs one. */
struct bctr_jit_options;
struct bctr_program;
typedef int (*loader)(const void *, size_t, const struct bctr_jit_options *,
		      struct bctr_program **);
void check_loads(loader load, const void *bytes, size_t size,
		 struct input *input);

#endif
