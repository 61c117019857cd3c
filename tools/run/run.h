/* SPDX-License-Identifier: MIT */
/* The parts of benchctr run. Each reports its own failures. */
#ifndef TOOLS_RUN_RUN_H
#define TOOLS_RUN_RUN_H

#include "tools/common/flags.h"

#include <benchctr/jit.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/types.h>

/* file.c. Reads whole files, up to a limit. */

/* A NUL follows the data. The caller frees it, after a failure too. */
struct bytes {
	char *data;
	size_t length;
};

enum content {
	CONTENT_ANY,
	CONTENT_INSNS,
	CONTENT_ELF, /* what does not begin as that is left unread */
};

enum status read_file(const char *path, enum content content,
		      struct bytes *bytes);
enum status read_to_end(int fd, const char *name, enum content content,
			struct bytes *bytes);

/* child.c. Starts clang. */

struct child {
	FILE *input, *errors; /* NULL for our own */
	pid_t pid;
	int output;
};

/* Returns an errno, and reports nothing. */
int start_child(const char *const *argv, struct child *child);

/* Reads all that it writes, and tells whether it succeeded. */
bool finish_child(const struct child *child, struct bytes *output);

/* clang.c. Compiles C to a BPF object. */

/* The words of -I and -D, in their order. The caller frees the array. */
struct c_flags {
	const char **words;
	size_t n_words;
};

/* To a struct c_flags. The flag's letter is clang's. */
flag_taker take_c_flag;

/* clang's own messages go to standard error. */
enum status compile_c(const char *path, const struct c_flags *flags,
		      bool with_lines, struct bytes *object);

/* copies.c. Writes LLVM's IR again, with calls for long copies and fills. */

void call_for_long_copies(char *ir, FILE *to);

/* dumps.c. Dump flags. Each takes the place of its BENCHCTR_* variable. */

/* `flag` is without its dashes. Call these before the library's first use. */
enum status set_variable(const char *flag, const char *value);
flag_taker take_setting;

/* After the last flag: the format goes by the extension, if none is set. */
enum status settle_dump_format(void);

/* The file that this process will dump to. False if there is none. */
bool get_dump_path(char path[PATH_MAX]);

/*
 * Arranges a last dump on standard error, if the program has counters of its
 * own and no dumps were asked for.
 */
enum status dump_by_default(bool is_profiled);

/* profile.c. Where the profile goes. */

struct profile_output {
	const char *path; /* "-" for standard output, NULL for standard error */
	FILE *stream;
};

flag_taker take_profile_mode;

/* Refuses an output that would overwrite `input`, which may be NULL. */
enum status protect_input(const struct profile_output *output,
			  const char *input);

/* Likewise for the file of dumps. Call this after the dump flags. */
enum status protect_dumps(const struct profile_output *output);

/* Before the run, so that none is wasted. A file keeps its contents so far. */
enum status open_profile(struct profile_output *output,
			 const struct bctr_program *program);

/* Replaces the contents, and closes the file. */
enum status write_profile(struct profile_output *output,
			  const struct bctr_program *program);

/* weights.c. Reads an earlier profile. It is NULL without yajl and libcsv. */

enum status read_weights(const char *path, struct bctr_snapshot **weights)
	__attribute__((weak));

/* workers.c. Runs a program on several threads, until done or out of time. */

struct job {
	struct bctr_program *program;
	const char *memory; /* what each run starts with; NULL for zeros */
	uint64_t memory_size;
	uint64_t n_threads;
	uint64_t n_repeats;
	uint64_t timeout_ns; /* 0 for none */
};

/*
 * Prints each thread's last result if all succeed, and else reports why not.
 * If a thread cannot be stopped, the job fails and is `still_running`. The
 * caller must then free nothing of it, and leave by _exit().
 */
enum status run_job(const struct job *job, bool *still_running);

/* fault.c. A program's bad access ends the command with status 1. */

void catch_faults(void);

/* Says whether this thread is in a run. Other faults are ours, and fatal. */
void blame_program(bool blame);

#endif
