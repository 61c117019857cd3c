// SPDX-License-Identifier: MIT
#include "tools/common/result.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile unfinished;

static void remove_and_die(int number)
{
	if (unfinished)
		unlink(unfinished);
	signal(number, SIG_DFL);
	raise(number);
}

static void remove_on_signal(const char *path)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM };

	unfinished = path;
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (signal(signals[i], remove_and_die) == SIG_IGN)
			signal(signals[i], SIG_IGN);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool names_file(const char *path, const struct stat *file)
{
	struct stat named;

	return !stat(path, &named) && same_file(&named, file);
}

bool is_open_as(int fd, const struct stat *file)
{
	struct stat opened;

	return !fstat(fd, &opened) && same_file(&opened, file);
}

FILE *standard_stream(const char *path)
{
	struct stat file;

	if (!strcmp(path, "-"))
		return stdout;
	if (stat(path, &file))
		return NULL;
	if (is_open_as(STDOUT_FILENO, &file))
		return stdout;
	return is_open_as(STDERR_FILENO, &file) ? stderr : NULL;
}

static mode_t default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static FILE *open_temporary(struct result_file *file, const struct stat *old)
{
	char *name;
	FILE *stream;
	int fd;

	if (old && access(file->name, W_OK))
		return NULL;
	file->target = old ? realpath(file->name, NULL) : strdup(file->name);
	if (!file->target || asprintf(&name, "%s.XXXXXX", file->target) < 0)
		return NULL;
	fd = mkostemp(name, O_CLOEXEC);
	if (fd < 0) {
		free(name);
		return NULL;
	}
	file->temporary = name;
	remove_on_signal(name);
	fchmod(fd, old ? old->st_mode & 0777 : default_mode());
	stream = fdopen(fd, "w");
	if (!stream)
		close(fd);
	return stream;
}

enum status result_open(struct result_file *file, const char *path,
			char *const *inputs, size_t n_inputs)
{
	bool is_standard = !path || !strcmp(path, "-");
	struct stat old;
	bool exists =
		!(is_standard ? fstat(STDOUT_FILENO, &old) : stat(path, &old));

	*file = (struct result_file){ .name = is_standard ? "standard output" :
							    path };
	for (size_t i = 0; exists && S_ISREG(old.st_mode) && i < n_inputs; i++)
		if (strcmp(inputs[i], "-") ? names_file(inputs[i], &old) :
					     is_open_as(STDIN_FILENO, &old))
			return fail(
				"%s is also an input; write to another file",
				file->name);
	if (is_standard || standard_stream(path) == stdout)
		file->stream = stdout;
	else if (exists && !S_ISREG(old.st_mode))
		file->stream = fopen(path, "we");
	else
		file->stream = open_temporary(file, exists ? &old : NULL);
	return file->stream ? STATUS_OK :
			      fail("%s: %s", file->name, strerror(errno));
}

enum status result_close(struct result_file *file, enum status status)
{
	FILE *stream = file->stream;
	bool failed = stream && (fflush(stream) || ferror(stream));

	if (stream && stream != stdout && fclose(stream))
		failed = true;
	if (!status && !failed && file->temporary)
		failed = rename(file->temporary, file->target);
	if (!status && failed)
		status = fail("cannot write to %s: %s", file->name,
			      strerror(errno));
	if (status && file->temporary)
		unlink(file->temporary);
	unfinished = NULL;
	free(file->temporary);
	free(file->target);
	return status;
}
