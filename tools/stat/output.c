// SPDX-License-Identifier: MIT
#include "lib/base/text_stream.h"
#include "tools/common/formats.h"
#include "tools/common/result.h"
#include "tools/stat/stat.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Any word of the command may name its input, alone or as in --from=FILE. */
static bool is_input(const struct stat *file, char *const *argv)
{
	for (; *argv; argv++) {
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

static enum status open_file(struct output *output)
{
	const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY;
	int fd = open(output->name, flags | O_EXCL, 0666);

	output->created = fd >= 0;
	if (fd < 0 && errno == EEXIST)
		fd = open(output->name, flags, 0666);
	output->stream = fd < 0 ? NULL : fdopen(fd, "w");
	return output->stream ? STATUS_OK : cannot_write(output);
}

enum status output_open(struct output *output, const struct arguments *args)
{
	const char *path = args->dumps.output;
	bool is_dash = !strcmp(path, "-");
	struct stat file;
	bool exists = !is_dash && !stat(path, &file);

	*output = (struct output){
		.name = is_dash ? "standard output" : path,
		.options = { .size = sizeof(output->options),
			     .format = args->dumps.format,
			     .max_rows = args->dumps.max_rows },
		.by = args->by,
	};
	if (exists && S_ISREG(file.st_mode) && is_input(&file, args->argv))
		return fail_usage(
			"-o %s would overwrite the command, or a file that it is given",
			path);
	/* Opening /dev/stderr anew would erase the command's messages. */
	output->stream = standard_stream(path);
	return output->stream ? STATUS_OK : open_file(output);
}

static bool is_own_file(const struct output *output)
{
	return output->stream != stdout && output->stream != stderr;
}

enum status output_begin(struct output *output)
{
	bool first = !output->written;

	output->written = true;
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
	return STATUS_OK;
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
	/* The library's heading is about one process. */
	fputs(output->options.format == BCTR_FORMAT_TEXT ?
		      text.bytes + strcspn(text.bytes, "\n") + 1 :
		      text.bytes,
	      output->stream);
	output->options.flags |= BCTR_WRITE_NO_HEADER;
	free(text.bytes);
	return STATUS_OK;
}

enum status output_dump(struct output *output, const struct bctr_snapshot *sum)
{
	struct bctr_snapshot *ranking;
	enum status status = rank(sum, output->by, 0, &ranking) ?:
				     put_dump(output, ranking ?: sum);

	bctr_snapshot_free(ranking);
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
