// SPDX-License-Identifier: MIT
/* Finds the globs of a filter that select nothing, and so guard nothing. */
#include "../terminal.h"
#include "diff.h"

#include <benchctr/counter.h>
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define PATH_SIZE (BCTR_MAX_GROUP + 2 * BCTR_MAX_NAME + 4)

static const char *group_of(const struct tally_key *key)
{
	return key->kind == TALLY_EVENT ? EVENTS_GROUP : key->group;
}

/* As bctr_snapshot_filter() tries it. */
static bool matches(const char *glob, const struct tally_key *key)
{
	char path[PATH_SIZE];
	char *end = stpcpy(stpcpy(stpcpy(path, group_of(key)), "/"), key->name);

	if (!fnmatch(glob, group_of(key), 0) || !fnmatch(glob, path, 0))
		return true;
	stpcpy(stpcpy(end, "/"), key->label);
	return *key->label && !fnmatch(glob, path, 0);
}

static bool selects_any(const struct diff *diff, const char *glob)
{
	for (size_t i = 0; i < diff->changes.n; i++)
		if (matches(glob, diff->changes.entries[i]))
			return true;
	return false;
}

/* Tables show a cell as group/name[label], and an event with no group. */
static void explain(const struct diff *diff, const char *glob)
{
	const char *level = diff_has_threshold(diff) ? "" : "warning: ";
	const char *bracket = strchr(glob, '[');
	char shown[256];

	copy_safe_text(shown, sizeof(shown), glob, SIZE_MAX);
	if (bracket && !strcmp(shown, glob) && glob[strlen(glob) - 1] == ']')
		report("%s--filter: \"%s\" selects nothing in either file; write a cell as %.*s/%.*s, and a bracket in a name as \\[",
		       level, shown, (int)(bracket - glob), glob,
		       (int)strlen(bracket) - 2, bracket + 1);
	else
		report("%s--filter: \"%s\" selects nothing in either file; a glob is tried on group, group/name, group/name/label and " EVENTS_GROUP
		       "/name",
		       level, shown);
}

/* Cuts the list after its first glob, which loses the blanks round it. */
static char *next_glob(char **list)
{
	char *glob = *list, *end;

	while (isspace((unsigned char)*glob))
		glob++;
	for (end = glob; *end && *end != ','; end++)
		end += end[0] == '\\' && end[1];
	*list = *end ? end + 1 : NULL;
	while (end > glob && isspace((unsigned char)end[-1]))
		end--;
	*end = '\0';
	return glob;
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
