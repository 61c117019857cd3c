// SPDX-License-Identifier: MIT
/* Globs, which are tried on a comparison's rows, as it names them. */
#include "lib/base/glob.h"
#include "tools/diff/diff.h"

#include <stdlib.h>
#include <string.h>

/* Tables show an event with no group. */
#define EVENTS_GROUP "events"

enum status globs_split(struct globs *globs, const char *text)
{
	globs->text = strdup(text ?: "");
	if (globs->text)
		globs->list = calloc(strlen(globs->text) / 2 + 1,
				     sizeof(*globs->list));
	if (!globs->list)
		return fail("out of memory");
	for (char *rest = globs->text; rest;) {
		const char *glob = next_glob(&rest);

		if (*glob)
			globs->list[globs->n++] = glob;
	}
	return STATUS_OK;
}

void globs_clear(struct globs *globs)
{
	free(globs->text);
	free(globs->list);
}

static bool matches(const char *glob, const struct metric_key *key)
{
	return glob_selects(
		glob, key->kind == METRIC_EVENT ? EVENTS_GROUP : key->group,
		key->name, *key->label ? key->label : NULL);
}

bool globs_remove(const struct globs *globs, const struct metric_key *key)
{
	for (size_t i = 0; i < globs->n; i++)
		if (*globs->list[i] == '-' && matches(globs->list[i] + 1, key))
			return true;
	return false;
}

bool globs_match(const struct globs *globs, const struct metric_key *key)
{
	for (size_t i = 0; i < globs->n; i++)
		if (*globs->list[i] != '-' && matches(globs->list[i], key))
			return !globs_remove(globs, key);
	return false;
}

bool globs_select(const struct globs *globs, const struct metric_key *key)
{
	for (size_t i = 0; i < globs->n; i++)
		if (*globs->list[i] != '-')
			return globs_match(globs, key);
	return !globs_remove(globs, key);
}

static bool selects_any(const struct diff *diff, const char *glob)
{
	for (size_t i = 0; i < diff->ranked.n; i++)
		if (matches(glob, diff->ranked.entries[i]))
			return true;
	for (size_t i = 0; i < diff->n_changes; i++)
		if (matches(glob, key_of(&diff->changes[i])))
			return true;
	return false;
}

/* A glob that selects nothing guards nothing. */
static enum status check(struct diff *diff, const struct globs *globs,
			 const char *flag)
{
	for (size_t i = 0; i < globs->n; i++)
		if (*globs->list[i] != '-' &&
		    !selects_any(diff, globs->list[i]) &&
		    diff_find(
			    diff, FINDING_FAULT,
			    "--%s: \"%.255s\" selects nothing in either file; a glob is tried on group, group/name, group/name/label and " EVENTS_GROUP
			    "/name",
			    flag, globs->list[i]))
			return STATUS_FAILED;
	return STATUS_OK;
}

enum status diff_check_globs(struct diff *diff)
{
	return check(diff, &diff->filter, "filter") ?:
		       check(diff, &diff->turned, "higher-is-better");
}
