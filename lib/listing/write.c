// SPDX-License-Identifier: MIT
/* The table of a profile's formats, and what they share. */
#include "lib/listing/write.h"
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/base/utf8.h"
#include "lib/base/util.h"

#include <string.h>

static const struct format {
	int (*write)(FILE *out, const struct bctr_profile *profile);
	const char *extensions[3]; /* up to a NULL */
} formats[] = {
	[BCTR_PROFILE_FORMAT_TEXT] = { bctr_profile_write_text, { NULL } },
	[BCTR_PROFILE_FORMAT_JSON] = { bctr_profile_write_json, { ".json" } },
	[BCTR_PROFILE_FORMAT_DOT] = { bctr_profile_write_dot,
				      { ".dot", ".gv" } },
};

enum bctr_profile_format bctr_profile_format_of_path(const char *path)
{
	const char *extension = path ? strrchr(path, '.') : NULL;

	for (size_t id = 0; extension && id < ARRAY_SIZE(formats); id++) {
		for (const char *const *known = formats[id].extensions; *known;
		     known++) {
			if (!strcasecmp(extension, *known))
				return id;
		}
	}
	return BCTR_PROFILE_FORMAT_TEXT;
}

struct decimal bctr_profile_ratio(uint64_t part, uint64_t whole,
				  unsigned int digits)
{
	struct decimal ratio = { "0" };

	if (whole)
		bctr_freq_format(ratio.text, sizeof(ratio.text), part, whole,
				 digits);
	return ratio;
}

struct decimal bctr_profile_percent(uint64_t part, uint64_t whole)
{
	if (part > UINT64_MAX / 100)
		return bctr_profile_ratio(part, whole / 100, BRIEF_DIGITS);
	return bctr_profile_ratio(100 * part, whole, BRIEF_DIGITS);
}

uint64_t bctr_profile_departures(const struct bctr_profile_function *function,
				 const struct bctr_profile_edge *edge)
{
	const struct bctr_profile_block *block =
		bctr_profile_get_block(function, edge->from);
	uint64_t sum = 0;

	for (uint32_t i = 0; i < block->n_edges; i++) {
		edge = bctr_profile_get_edge(function, block->first_edge + i);
		sum = bctr_freq_add(sum, edge->count);
	}
	return sum;
}

void bctr_profile_put_name(FILE *out, const char *name, const char *escaped)
{
	while (*name) {
		size_t length = printable_length((const unsigned char *)name);

		if (strchr(escaped, *name))
			putc('\\', out);
		if (length)
			fwrite(name, 1, length, out);
		else
			fputs(REPLACEMENT_CHARACTER, out);
		name += length ?: 1;
	}
}

static int write_locked(FILE *stream, const struct format *format,
			const struct bctr_profile *profile)
{
	int err;

	errno = EIO;
	err = format->write(stream, profile);
	if (err || (fflush(stream) == 0 && !ferror(stream)))
		return err;
	err = errno;
	return bctr_fail(err, "cannot write the profile: %s", strerror(err));
}

int bctr_profile_write(const struct bctr_profile *profile, FILE *stream,
		       const struct bctr_profile_write_options *given)
{
	struct bctr_profile_write_options options;
	int err, cancel;

	if (!profile || !stream)
		return bctr_fail_null(profile ? "the stream" : "the profile");
	err = bctr_read_sized(&options, given, reserved, "write options") ?:
		      bctr_check_flags(0, 0, options.reserved, "write options");
	if (err)
		return err;
	if ((size_t)options.format >= ARRAY_SIZE(formats))
		return bctr_fail(EINVAL, "%d is not a format of profiles",
				 (int)options.format);
	cancel = forbid_cancel();
	flockfile(stream);
	err = write_locked(stream, &formats[options.format], profile);
	funlockfile(stream);
	restore_cancel(cancel);
	return err;
}
