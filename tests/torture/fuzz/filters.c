// SPDX-License-Identifier: MIT
/* A filter on the first line, then a group/name or group/name/label on each. */
#include "tests/torture/fuzz/fuzz.h"

#include <ctype.h>

#define MAX_TEXT 256

/* After each part of the glob, matched[n] says if it can take n bytes. */
static bool matches(const char *glob, const char *end, const char *text)
{
	bool matched[MAX_TEXT + 1] = { true };
	size_t length = strlen(text);

	for (; glob < end; glob++) {
		bool any = *glob == '?';

		if (*glob == '*') {
			for (size_t n = 1; n <= length; n++)
				matched[n] |= matched[n - 1];
			continue;
		}
		if (*glob == '\\' && ++glob == end)
			return false;
		for (size_t n = length; n; n--)
			matched[n] = matched[n - 1] &&
				     (any || text[n - 1] == *glob);
		matched[0] = false;
	}
	return matched[length];
}

/* A name as tables show it, but for a backslash before each comma. */
static bool is_spelt(const char *glob, const char *end, const char *text)
{
	char plain[MAX_TEXT + 1];
	size_t n = 0;

	for (; glob < end && n < MAX_TEXT; glob++)
		if (glob[0] != '\\' || glob + 1 == end || glob[1] != ',')
			plain[n++] = *glob;
	plain[n] = '\0';
	return glob == end && !strcmp(plain, text);
}

static bool matches_counter(const char *glob, const char *end,
			    const struct bctr_counter *counter)
{
	const char *parts[] = { counter->group, counter->name, counter->label };
	char path[MAX_TEXT + 1], *at = path;

	for (size_t i = 0; i < ARRAY_SIZE(parts) && parts[i]; i++) {
		at = stpcpy(stpcpy(at, i ? "/" : ""), parts[i]);
		if (matches(glob, end, path) ||
		    (i < 2 && is_spelt(glob, end, path)))
			return true;
	}
	return false;
}

/* It knows no brackets, in a glob or round a label. */
static bool selects(const char *filter, const struct bctr_counter *counter)
{
	bool any_inclusion = false, included = false;

	while (*filter) {
		const char *glob = filter, *end;
		bool excludes;

		while (*filter && *filter != ',')
			filter += *filter == '\\' && filter[1] ? 2 : 1;
		for (end = filter; end > glob && isspace((uint8_t)end[-1]);)
			end--;
		filter += *filter == ',';
		if (glob == end)
			continue;
		glob += strspn(glob, " \t\v\f\r");
		excludes = *glob == '-';
		glob += excludes + strspn(glob + excludes, " \t\v\f\r");
		if (excludes && matches_counter(glob, end, counter))
			return false;
		any_inclusion |= !excludes;
		included |= !excludes && matches_counter(glob, end, counter);
	}
	return included || !any_inclusion;
}

static struct bctr_snapshot *take_snapshot(struct input *input)
{
	struct bctr_snapshot *snapshot;

	REQUIRE(!bctr_snapshot_new(NULL, &snapshot));
	while (input->size) {
		char *line = take_until(input, '\n'), *rest = line;
		struct bctr_counter counter = { .size = sizeof(counter) };
		bool fits = strlen(line) <= MAX_TEXT;

		counter.group = strsep(&rest, "/");
		counter.name = strsep(&rest, "/");
		counter.label = rest;
		if (fits)
			EXPLAINED(
				bctr_snapshot_add_counter(snapshot, &counter));
		free(line);
	}
	return snapshot;
}

void fuzz_filters(struct input *input)
{
	char *filter = take_until(input, '\n');
	struct bctr_snapshot *all = take_snapshot(input), *kept;
	const struct bctr_counter *counter, *found;
	size_t n_kept = 0;
	int err;

	REQUIRE(!bctr_snapshot_copy(all, &kept));
	err = EXPLAINED(bctr_snapshot_filter(kept, filter));
	for (size_t i = 0; (counter = bctr_snapshot_counter(all, i)); i++) {
		found = bctr_snapshot_find_cell(kept, counter->group,
						counter->name, counter->label);
		if (err || !strchr(filter, '['))
			REQUIRE(!!found == (err || selects(filter, counter)));
		if (found)
			REQUIRE(found == bctr_snapshot_counter(kept, n_kept++));
	}
	REQUIRE(!bctr_snapshot_counter(kept, n_kept));
	bctr_snapshot_free(kept);
	bctr_snapshot_free(all);
	free(filter);
}
