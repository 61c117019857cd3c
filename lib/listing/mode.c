// SPDX-License-Identifier: MIT
/* The modes: their names, and which one a read gets. */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/base/util.h"
#include "lib/listing/profile.h"

#include <string.h>

static const char *const mode_names[] = {
	[BCTR_PROFILE_NONE] = "none",
	[BCTR_PROFILE_BLOCKS] = "blocks",
	[BCTR_PROFILE_EDGES] = "edges",
	[BCTR_PROFILE_BOTH] = "both",
};

const char *bctr_profile_mode_name(enum bctr_profile_mode mode)
{
	return (size_t)mode < ARRAY_SIZE(mode_names) ? mode_names[mode] : NULL;
}

int bctr_profile_mode_parse(const char *name, enum bctr_profile_mode *mode)
{
	if (!name || !mode)
		return bctr_fail_null("the name or the place for the mode");
	for (size_t i = 0; i < ARRAY_SIZE(mode_names); i++) {
		if (!strcmp(name, mode_names[i])) {
			*mode = i;
			return 0;
		}
	}
	return bctr_fail(
		EINVAL,
		"no profile mode \"%.40s\": choose none, blocks, edges or both",
		name);
}

int bctr_profile_choose_mode(const struct bctr_profile_options *given,
			     enum bctr_profile_mode counted)
{
	struct bctr_profile_options options;
	int err =
		bctr_read_sized(&options, given, reserved, "profile options") ?:
			bctr_check_flags(0, 0, options.reserved,
					 "profile options");

	if (err)
		return err;
	if ((unsigned int)options.mode > BCTR_PROFILE_EDGES)
		return bctr_fail(
			EINVAL, "profile options: read either blocks or edges");
	if (!counted)
		return bctr_fail(EINVAL,
				 "it was loaded without the option `profile`");
	if (options.mode & ~counted)
		return bctr_fail(EINVAL, "it counts %s, and not %s",
				 mode_names[counted], mode_names[options.mode]);
	return (int)(options.mode			  ?:
			     counted == BCTR_PROFILE_BOTH ? BCTR_PROFILE_EDGES :
							    counted);
}
