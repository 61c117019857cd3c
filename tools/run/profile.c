// SPDX-License-Identifier: MIT
#include "tools/common/result.h"
#include "tools/run/run.h"

#include <benchctr/profile_write.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum status take_profile_mode(const struct flag *flag, const char *value)
{
	enum bctr_profile_mode *mode = flag->to;

	if (bctr_profile_mode_parse(value, mode) || *mode == BCTR_PROFILE_BOTH)
		return fail_usage(
			"--profile: \"%s\" is not none, blocks or edges",
			value);
	return STATUS_OK;
}

/* NULL for a file of its own. One that the shell opened is never emptied. */
static FILE *shared_stream(const struct profile_output *output)
{
	return output->path ? standard_stream(output->path) : stderr;
}

static bool has_own_file(const struct profile_output *output)
{
	return output->stream != stdout && output->stream != stderr;
}

static bool same_regular_file(const char *path, const char *other)
{
	struct stat file;

	return !stat(path, &file) && S_ISREG(file.st_mode) &&
	       names_file(other, &file);
}

enum status protect_input(const struct profile_output *output,
			  const char *input)
{
	if (input && output->path && strcmp(output->path, "-") != 0 &&
	    same_regular_file(output->path, input))
		return fail_usage("--profile-output: %s is an input", input);
	return STATUS_OK;
}

enum status protect_dumps(const struct profile_output *output)
{
	char dumps[PATH_MAX], made[PATH_MAX];
	bool same;
	int fd = -1;

	if (shared_stream(output) || !get_dump_path(dumps))
		return STATUS_OK;
	/* Only a file that exists shows whether two paths lead to it. */
	if (access(output->path, F_OK))
		fd = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	same = same_regular_file(output->path, dumps);
	if (fd >= 0) {
		close(fd);
		if (realpath(output->path, made))
			unlink(made);
	}
	if (same)
		return fail_usage(
			"--profile-output: the dumps go to %s, and the profile would erase them",
			output->path);
	return STATUS_OK;
}

static enum status fail_file(const struct profile_output *output)
{
	return fail("cannot write the profile to %s: %s", output->path,
		    strerror(errno));
}

enum status open_profile(struct profile_output *output,
			 const struct bctr_program *program)
{
	struct bctr_profile *trial;

	/* Its group of counters may be switched off. */
	if (bctr_profile_read(program, NULL, &trial))
		return fail("%s", bctr_last_error());
	bctr_profile_free(trial);

	output->stream = shared_stream(output) ?: fopen(output->path, "ae");
	return output->stream ? STATUS_OK : fail_file(output);
}

static enum status replace_contents(const struct profile_output *output,
				    const struct bctr_profile *profile)
{
	const struct bctr_profile_write_options options = {
		.size = sizeof(options),
		.format = bctr_profile_format_of_path(output->path),
	};

	/* EINVAL means a pipe or a device, which has no contents. */
	if (has_own_file(output) && ftruncate(fileno(output->stream), 0) &&
	    errno != EINVAL)
		return fail_file(output);
	if (bctr_profile_write(profile, output->stream, &options))
		return fail("%s: %s", output->path ?: "standard error",
			    bctr_last_error());
	return STATUS_OK;
}

enum status write_profile(struct profile_output *output,
			  const struct bctr_program *program)
{
	struct bctr_profile *profile;
	enum status status;

	if (bctr_profile_read(program, NULL, &profile)) {
		status = fail("%s", bctr_last_error());
	} else {
		status = replace_contents(output, profile);
		bctr_profile_free(profile);
	}
	if (has_own_file(output) && fclose(output->stream) && !status)
		return fail_file(output);
	return status;
}
