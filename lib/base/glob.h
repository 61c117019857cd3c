/* SPDX-License-Identifier: MIT */
/* What one glob of a filter selects. Inline, as the command asks this too. */
#ifndef LIB_BASE_GLOB_H
#define LIB_BASE_GLOB_H

#include "lib/base/buckets.h"
#include "lib/base/wildcard.h"

#include <benchctr/counter.h>
#include <stdbool.h>
#include <string.h>

/* A comma would end the glob, so it alone needs its backslash. */
static inline bool spells(const char *glob, const char *text)
{
	for (; *text; text++, glob++) {
		glob += glob[0] == '\\' && glob[1] == ',';
		if (*glob != *text)
			return false;
	}
	return !*glob;
}

/* A name copied from a table selects its row, whatever characters it holds. */
static inline bool glob_selects(const char *glob, const char *group,
				const char *name, const char *label)
{
	char path[BCTR_MAX_GROUP + 2 * BCTR_MAX_NAME + sizeof("/[]")];
	char *end = stpcpy(stpcpy(stpcpy(path, group), "/"), name);

	if (wildcard_matches(glob, path) || wildcard_matches(glob, group) ||
	    spells(glob, path) || spells(glob, group))
		return true;
	if (!label)
		return false;
	stpcpy(stpcpy(stpcpy(end, "["), label), "]");
	if (spells(glob, path))
		return true;
	stpcpy(stpcpy(end, "/"), label);
	return wildcard_matches(glob, path);
}

/* As in "gc/pause[p99]" and "gc/pause/p99", but not by a wildcard alone. */
static inline bool glob_selects_figure(const char *glob, const char *group,
				       const char *name)
{
	static const char *const figures[] = { FIGURE_NAMES };
	const char *last = strrchr(glob, '[') ?: strrchr(glob, '/');

	for (size_t i = 0; last && i < ARRAY_SIZE(figures); i++)
		if (!strncmp(last + 1, figures[i], strlen(figures[i])) &&
		    glob_selects(glob, group, name, figures[i]))
			return true;
	return false;
}

#endif
