// SPDX-License-Identifier: MIT
/* Finds clang and <benchctr/bpf.h>, and compiles C. */
#include "tools/run/run.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define TARGET "bpfeb"
#else
#define TARGET "bpfel"
#endif

/* From this version on, C may have signed division and large frames. */
#define NEW_CLANG 19

#define LONG_COPY_ERROR "A call to built-in function 'mem"
#define MAX_STEP 8 /* flags, with the NULL that ends them */

struct clang {
	const char *program;
	long version;
};

static int start_probe(struct clang *clang, const char *program,
		       struct child *child)
{
	const char *const argv[] = { program, "-dumpversion", NULL };

	clang->program = program;
	return start_child(argv, child);
}

static enum status find_clang(struct clang *clang)
{
	const char *chosen = getenv("CLANG");
	struct child child = { 0 };
	struct bytes version;
	int err;

	if (chosen && *chosen)
		err = start_probe(clang, chosen, &child);
	else if ((err = start_probe(clang, "clang-19", &child)))
		err = start_probe(clang, "clang", &child);
	if (err)
		return fail(
			"a .c file needs clang, and '%s' cannot be run: %s; install it (Debian: clang-19), or name it in CLANG",
			clang->program, strerror(err));
	clang->version = finish_child(&child, &version) ?
				 strtol(version.data, NULL, 10) :
				 0;
	free(version.data);
	if (!clang->version)
		return fail("'%s' is not a working clang: it gives no version",
			    clang->program);
	return STATUS_OK;
}

/*
 * The headers are beside the program's folder in a build tree, and in most
 * installations wherever they were moved. Else they are where configure said.
 */
static void find_headers(char *folder, size_t size)
{
	char path[PATH_MAX] = "", header[2 * PATH_MAX];

	if (readlink("/proc/self/exe", path, sizeof(path) - 1) > 0) {
		char *home = dirname(path), *last = strrchr(home, '/');

		/* Where libtool keeps a program until it is installed. */
		if (last && !strcmp(last, "/.libs"))
			*last = '\0';
		snprintf(folder, size, "%s/../include", home);
		snprintf(header, sizeof(header), "%s/benchctr/bpf.h", folder);
		if (!access(header, R_OK))
			return;
	}
	snprintf(folder, size, "%s", INCLUDEDIR);
}

/* What all the runs of clang for one file share. */
struct compilation {
	struct clang clang;
	const struct c_flags *flags;
	bool with_lines;
	char headers[PATH_MAX + 16], source[PATH_MAX + 2];
};

/* `step` is the last flags, and ends with NULL. */
static bool run_clang(const struct compilation *job, const char *const *step,
		      struct child child, struct bytes *output)
{
	bool is_new = job->clang.version >= NEW_CLANG;
	/* clang-format off */
	const char *const always[] = {
		job->clang.program, "-O2", "-target", TARGET, "-ffreestanding",
		"-fstack-size-section", "-nostdlibinc", "-idirafter",
		job->headers, "-o", "-", job->with_lines ? "-g" : "-g0",
		is_new ? "-mcpu=v4" : "-mcpu=v3",
		is_new ? "-mllvm" : NULL, "-bpf-stack-size=32768", NULL
	};
	/* clang-format on */
	const char **argv =
		calloc(ARRAY_SIZE(always) + job->flags->n_words + MAX_STEP,
		       sizeof(*argv));
	size_t n = 0;
	int err;

	if (!argv) {
		report("out of memory");
		return false;
	}
	for (size_t i = 0; always[i]; i++)
		argv[n++] = always[i];
	for (size_t i = 0; i < job->flags->n_words; i++)
		argv[n++] = job->flags->words[i];
	while (*step)
		argv[n++] = *step++;
	err = start_child(argv, &child);
	if (err)
		report("cannot run %s: %s", argv[0], strerror(err));
	free(argv);
	return !err && finish_child(&child, output);
}

static FILE *open_scratch(void)
{
	int fd = memfd_create("clang", MFD_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (file)
		return file;
	report("cannot make a file in memory: %s", strerror(errno));
	if (fd >= 0)
		close(fd);
	return NULL;
}

static bool compile_through_ir(const struct compilation *job,
			       struct bytes *object)
{
	const char *const to_ir[MAX_STEP] = { "-S", "-emit-llvm", "-xc",
					      job->source };
	const char *const from_ir[MAX_STEP] = {
		"-c", "-Xclang", "-disable-llvm-passes", "-w", "-xir", "-"
	};
	FILE *edited = open_scratch();
	struct bytes ir = { 0 };
	bool is_done = edited &&
		       run_clang(job, to_ir, (struct child){ 0 }, &ir);

	if (is_done) {
		call_for_long_copies(ir.data, edited);
		is_done = !fseek(edited, 0, SEEK_SET) &&
			  run_clang(job, from_ir,
				    (struct child){ .input = edited }, object);
	}
	if (edited)
		fclose(edited);
	free(ir.data);
	return is_done;
}

/* Its messages are held back, in case copies.c can mend what they are about. */
static bool compile(const struct compilation *job, struct bytes *object)
{
	const char *const to_object[MAX_STEP] = {
		"-c", "-xc", job->source,
		isatty(STDERR_FILENO) ? "-fcolor-diagnostics" : NULL
	};
	struct child child = { .errors = open_scratch() };
	struct bytes messages = { 0 };
	bool is_done;

	if (!child.errors)
		return false;
	is_done = run_clang(job, to_object, child, object);
	if (lseek(fileno(child.errors), 0, SEEK_SET) ||
	    read_to_end(fileno(child.errors), "clang's messages", CONTENT_ANY,
			&messages)) {
		is_done = false;
	} else if (!is_done && strstr(messages.data, LONG_COPY_ERROR)) {
		free(object->data);
		*object = (struct bytes){ 0 };
		is_done = compile_through_ir(job, object);
	} else {
		fputs(messages.data, stderr);
	}
	free(messages.data);
	fclose(child.errors);
	return is_done;
}

enum status take_c_flag(const struct flag *flag, const char *value)
{
	struct c_flags *flags = flag->to;
	const char **words;

	/* clang would take the latter for a file of options. */
	if (!*value || *value == '@')
		return fail_usage("-%c: the value is empty, or starts with @",
				  flag->letter);
	words = reallocarray(flags->words, flags->n_words + 2, sizeof(*words));
	if (!words)
		return fail("out of memory");
	words[flags->n_words++] = flag->letter == 'I' ? "-I" : "-D";
	words[flags->n_words++] = value;
	flags->words = words;
	return STATUS_OK;
}

enum status compile_c(const char *path, const struct c_flags *flags,
		      bool with_lines, struct bytes *object)
{
	struct compilation job = { .flags = flags, .with_lines = with_lines };

	*object = (struct bytes){ 0 };
	if (access(path, R_OK))
		return fail("%s: %s", path, strerror(errno));
	/* If our parent ignored this, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	if (find_clang(&job.clang))
		return STATUS_FAILED;
	find_headers(job.headers, sizeof(job.headers));
	/* clang would take these for an option, and for a file of options. */
	snprintf(job.source, sizeof(job.source), "%s%s",
		 *path == '-' || *path == '@' ? "./" : "", path);
	if (compile(&job, object))
		return STATUS_OK;
	if (job.clang.version < NEW_CLANG)
		report("note: this is clang %ld; signed division and frames above 512 bytes need %d",
		       job.clang.version, NEW_CLANG);
	return fail("%s: %s could not compile it", path, job.clang.program);
}
