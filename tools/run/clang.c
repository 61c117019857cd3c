// SPDX-License-Identifier: MIT
/* Finds clang and <benchctr/bpf.h>, and reads the object from a pipe. */
#include "tools/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define TARGET "bpfeb"
#else
#define TARGET "bpfel"
#endif

/* From this version on, C may have signed division and large frames. */
#define NEW_CLANG 19

struct clang {
	const char *program;
	long version;
};

struct child {
	pid_t pid;
	int output;
};

/* Returns an errno, and reports nothing. */
static int start_child(const char *const *argv, struct child *child)
{
	posix_spawn_file_actions_t actions;
	int ends[2], err;

	if (pipe2(ends, O_CLOEXEC))
		return errno;
	posix_spawn_file_actions_init(&actions);
	err = posix_spawn_file_actions_adddup2(&actions, ends[1],
					       STDOUT_FILENO);
	if (!err)
		err = posix_spawnp(&child->pid, argv[0], &actions, NULL,
				   (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	if (err)
		close(ends[0]);
	child->output = ends[0];
	return err;
}

/* Reads all that it writes, and tells whether it succeeded. */
static bool finish_child(const struct child *child, struct bytes *output)
{
	enum status status = read_to_end(child->output, "clang's output",
					 CONTENT_ANY, output);
	int how;

	close(child->output);
	while (waitpid(child->pid, &how, 0) < 0) {
		if (errno != EINTR)
			return false;
	}
	return status == STATUS_OK && WIFEXITED(how) && !WEXITSTATUS(how);
}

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

static enum status run_clang(const struct clang *clang, const char *path,
			     bool with_lines, struct bytes *object)
{
	char headers[PATH_MAX + 16], source[PATH_MAX + 2];
	bool is_new = clang->version >= NEW_CLANG;
	/* clang-format off */
	const char *const argv[] = {
		clang->program, "-O2", "-target", TARGET, "-ffreestanding",
		"-fstack-size-section", "-nostdlibinc", "-idirafter", headers,
		"-c", "-xc", source, "-o", "-", with_lines ? "-g" : "-g0",
		is_new ? "-mcpu=v4" : "-mcpu=v3",
		is_new ? "-mllvm" : NULL, "-bpf-stack-size=32768", NULL
	};
	/* clang-format on */
	struct child child = { 0 };
	int err;

	find_headers(headers, sizeof(headers));
	/* clang would take these for an option, and for a file of options. */
	snprintf(source, sizeof(source), "%s%s",
		 *path == '-' || *path == '@' ? "./" : "", path);
	err = start_child(argv, &child);
	if (err)
		return fail("cannot run %s: %s", clang->program, strerror(err));
	if (finish_child(&child, object))
		return STATUS_OK;
	if (!is_new)
		report("note: this is clang %ld; signed division and frames above 512 bytes need %d",
		       clang->version, NEW_CLANG);
	return fail("%s: %s could not compile it", path, clang->program);
}

enum status compile_c(const char *path, bool with_lines, struct bytes *object)
{
	struct clang clang;

	*object = (struct bytes){ 0 };
	if (access(path, R_OK))
		return fail("%s: %s", path, strerror(errno));
	/* If our parent ignored this, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	return find_clang(&clang) ?:
				    run_clang(&clang, path, with_lines, object);
}
