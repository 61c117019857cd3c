// SPDX-License-Identifier: MIT
/* Finds the globs of a filter that select nothing, and so guard nothing. */
#include "lib/base/glob.h"
#include "tools/common/flags.h"
#include "tools/common/terminal.h"
#include "tools/diff/diff.h"

#include <stdlib.h>
#include <string.h>

static const char *group_of(const struct metric_key *key)
{
	return key->kind == METRIC_EVENT ? EVENTS_GROUP : key->group;
}

static bool matches(const char *glob, const struct metric_key *key)
{
	return glob_selects(glob, group_of(key), key->name,
			    *key->label ? key->label : NULL);
}

static bool selects_any(const struct diff *diff, const char *glob)
{
	const struct by_name *rows = diff->by ? &diff->ranked : &diff->changes;

	for (size_t i = 0; i < rows->n; i++)
		if (matches(glob, rows->entries[i]))
			return true;
	return false;
}

/* Tables show an event with no group. */
static void explain(const struct diff *diff, const char *glob)
{
	const char *level = diff_has_threshold(diff) ? "" : "warning: ";
	char shown[256];

	copy_safe_text(shown, sizeof(shown), glob, SIZE_MAX);
	report("%s--filter: \"%s\" selects nothing in either file; a glob is tried on group, group/name, group/name/label and " EVENTS_GROUP
	       "/name",
	       level, shown);
}

enum status diff_check_globs(struct diff *diff)
{
	char *copy = strdup(diff->filter ?: "");

	if (!copy)
		return fail("out of memory");
	for (char *rest = copy; rest;) {
		const char *glob = next_glob(&rest);

		if (!*glob || *glob == '-' || selects_any(diff, glob))
			continue;
		explain(diff, glob);
		diff->idle_globs++;
	}
	free(copy);
	return STATUS_OK;
}
