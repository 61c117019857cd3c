// SPDX-License-Identifier: MIT
#include "profile.h"

#include <benchctr/profile_write.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum status parse_profile_mode(const char *value, enum bctr_profile_mode *mode)
{
	if (bctr_profile_mode_parse(value, mode) || *mode == BCTR_PROFILE_BOTH)
		return fail_usage(
			"--profile: \"%s\" is not none, blocks or edges",
			value);
	return STATUS_OK;
}

static bool names_a_file(const struct profile_output *output)
{
	return output->path && strcmp(output->path, "-") != 0;
}

enum status protect_input(const struct profile_output *output,
			  const char *input)
{
	struct stat out, in;

	if (input && names_a_file(output) && !stat(output->path, &out) &&
	    !stat(input, &in) && S_ISREG(in.st_mode) &&
	    in.st_dev == out.st_dev && in.st_ino == out.st_ino)
		return fail_usage("--profile-output: %s is an input", input);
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

	if (names_a_file(output))
		output->stream = fopen(output->path, "ae");
	else
		output->stream = output->path ? stdout : stderr;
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
	if (names_a_file(output) && ftruncate(fileno(output->stream), 0) &&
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
	if (names_a_file(output) && fclose(output->stream) && !status)
		return fail_file(output);
	return status;
}
