// SPDX-License-Identifier: MIT
#include "lib/base/libc.h"
#include "lib/base/text_stream.h"
#include "tools/common/formats.h"
#include "tools/common/result.h"
#include "tools/stat/stat.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Any word of the command may name its input, alone or as in --from=FILE. */
static bool is_input(const struct stat *file, char *const *argv)
{
	for (; argv && *argv; argv++) {
		const char *value = strchr(*argv, '=');

		if (names_file(*argv, file) ||
		    (value && names_file(value + 1, file)))
			return true;
	}
	return is_open_as(STDIN_FILENO, file);
}

static enum status cannot_write(struct output *output)
{
	if (!output->failed)
		report("cannot write to %s: %s", output->name, strerror(errno));
	output->failed = true;
	return STATUS_FAILED;
}

static enum status open_file(struct output *output, int flags)
{
	int fd = open(output->name, flags | O_EXCL, 0666);

	/* Another stat may be about to append to it. */
	output->created = fd >= 0 && !(flags & O_APPEND);
	if (fd < 0 && errno == EEXIST)
		fd = open(output->name, flags, 0666);
	output->stream = fd < 0 ? NULL : fdopen(fd, "w");
	return output->stream ? STATUS_OK : cannot_write(output);
}

/* A file that mixed formats could not be read. */
static enum status check_format(const struct output *output)
{
	enum bctr_format format = output->options.format;
	char first;

	if (pread(fileno(output->stream), &first, 1, 0) != 1 ||
	    (first == '{') == (format == BCTR_FORMAT_JSON))
		return STATUS_OK;
	fclose(output->stream);
	return fail_usage("--append: %s does not hold %s", output->name,
			  format_name(format));
}

enum status output_open(struct output *output, const struct arguments *args)
{
	const char *path = args->dumps.output;
	bool is_dash = !strcmp(path, "-");
	struct stat file;
	bool exists = !is_dash && !stat(path, &file);
	const int flags = O_CREAT | O_CLOEXEC | O_NOCTTY;

	*output = (struct output){
		.name = is_dash ? "standard output" : path,
		.options = { .size = sizeof(output->options),
			     .format = args->dumps.format,
			     .max_rows = args->dumps.max_rows },
		.args = args,
	};
	if (exists && S_ISREG(file.st_mode) &&
	    (is_input(&file, args->commands[0]) ||
	     is_input(&file, args->commands[1]) ||
	     (args->model && names_file(args->model, &file))))
		return fail_usage(
			"-o %s would overwrite the command, or a file that it is given",
			path);
	/* Opening /dev/stderr anew would erase the command's messages. */
	output->stream = standard_stream(path);
	if (output->stream)
		return STATUS_OK;
	output->appends = args->appends && (!exists || S_ISREG(file.st_mode));
	if (!output->appends)
		return open_file(output, flags | O_WRONLY);
	return open_file(output, flags | O_RDWR | O_APPEND) ?:
		       check_format(output);
}

static bool is_own_file(const struct output *output)
{
	return output->stream != stdout && output->stream != stderr;
}

/* Jobs may share the file, and one that was killed may have torn a line. */
static void begin_appending(const struct output *output)
{
	int fd = fileno(output->stream);
	char last;

	TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
	if (pread(fd, &last, 1, lseek(fd, 0, SEEK_END) - 1) == 1 &&
	    last != '\n')
		putc('\n', output->stream);
}

enum status output_begin(struct output *output)
{
	bool first = !output->written && !output->appends;

	output->written = true;
	if (output->appends)
		begin_appending(output);
	/* EINVAL is for a pipe or a device, which has nothing to replace. */
	if (first && is_own_file(output) &&
	    ftruncate(fileno(output->stream), 0) && errno != EINVAL)
		return cannot_write(output);
	return output->failed ? STATUS_FAILED : STATUS_OK;
}

enum status output_end(struct output *output)
{
	if (fflush(output->stream) || ferror(output->stream))
		return cannot_write(output);
	if (output->appends)
		flock(fileno(output->stream), LOCK_UN);
	return STATUS_OK;
}

/* What is not wanted of the library's text. */
static size_t heading_length(const struct output *output, const char *text)
{
	size_t length = strcspn(text, "\n") + 1;
	char first[1024];

	/* This one is about one process. */
	if (output->options.format == BCTR_FORMAT_TEXT)
		return length;
	if (output->options.format == BCTR_FORMAT_CSV && output->appends &&
	    length <= sizeof(first) &&
	    pread(fileno(output->stream), first, length, 0) ==
		    (ssize_t)length &&
	    !memcmp(first, text, length))
		return length;
	return 0;
}

static enum status put_dump(struct output *output,
			    const struct bctr_snapshot *sum)
{
	struct text text;
	FILE *memory = text_open(&text);
	bool failed = !memory ||
		      bctr_snapshot_write(sum, memory, &output->options);

	if ((memory && fclose(memory)) || failed) {
		free(text.bytes);
		return fail("out of memory");
	}
	/* Only now is what the file held given up. */
	if (output_begin(output)) {
		free(text.bytes);
		return STATUS_FAILED;
	}
	fputs(text.bytes + heading_length(output, text.bytes), output->stream);
	output->options.flags |= BCTR_WRITE_NO_HEADER;
	free(text.bytes);
	return STATUS_OK;
}

enum status filtered_copy(const struct bctr_snapshot *sum, const char *filter,
			  struct bctr_snapshot **copy)
{
	*copy = NULL;
	if (!filter)
		return STATUS_OK;
	return outside_status(bctr_snapshot_copy(sum, copy) ?:
				      bctr_snapshot_filter(*copy, filter));
}

enum status output_dump(struct output *output, const struct bctr_snapshot *sum)
{
	const struct arguments *args = output->args;
	struct bctr_snapshot *copy, *ranking = NULL;
	enum status status = filtered_copy(
		sum, args->filters_late ? args->filter : NULL, &copy);

	status = status ?: rank(copy ?: sum, args->by, 0, &ranking);
	status = status ?: put_dump(output, ranking ?: copy ?: sum);
	bctr_snapshot_free(ranking);
	bctr_snapshot_free(copy);
	return status;
}

enum status output_close(struct output *output)
{
	if (output->created && !output->written)
		unlink(output->name);
	if (is_own_file(output) && fclose(output->stream))
		return cannot_write(output);
	return STATUS_OK;
}
