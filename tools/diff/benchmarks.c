// SPDX-License-Identifier: MIT
/* Each side's benchmarks, and which of them are the same on both. */
#include "tools/diff/diff.h"

#include <string.h>

static struct metric_key key_for(const char *name)
{
	return (struct metric_key){ .group = "", .name = name, .label = "" };
}

struct benchmark *get_benchmark(struct input *input, const char *name)
{
	const struct metric_key key = key_for(name);

	return by_name_get(&input->benchmarks, &key, sizeof(struct benchmark));
}

struct series *get_series(struct benchmark *benchmark,
			  const struct metric_key *key)
{
	return by_name_get(&benchmark->series, key, sizeof(struct series));
}

void clear_benchmarks(struct by_name *benchmarks)
{
	for (size_t i = 0; i < benchmarks->n; i++) {
		struct benchmark *benchmark = benchmarks->entries[i];

		for (size_t j = 0; j < benchmark->series.n; j++) {
			struct series *series = benchmark->series.entries[j];

			samples_clear(&series->samples);
			samples_clear(&series->estimates);
		}
		by_name_clear(&benchmark->series);
	}
	by_name_clear(benchmarks);
}

static void join(struct benchmark *a, struct benchmark *b)
{
	if (a && b && !a->partner && !b->partner) {
		a->partner = b;
		b->partner = a;
	}
}

/*
 * Gives a command that starts with the words and folders that all of a side's
 * commands start with, and their length. NULL if there are only names.
 */
static const char *find_shared_start(const struct by_name *benchmarks,
				     size_t *length)
{
	const char *first = NULL;

	*length = 0;
	for (size_t i = 0; i < benchmarks->n; i++) {
		const struct benchmark *benchmark = benchmarks->entries[i];
		const char *command = benchmark->key.name;

		if (benchmark->is_named)
			continue;
		if (!first) {
			first = command;
			*length = strlen(command);
		}
		while (*length && (!strchr(" /", first[*length - 1]) ||
				   strncmp(command, first, *length) != 0))
			--*length;
	}
	return first;
}

/* So "old/vm a.js" is "new/vm --fast a.js", if both also have "b.js". */
static void match_by_ends(struct by_name *old, struct by_name *new)
{
	size_t old_length, new_length;
	const char *start = find_shared_start(new, &new_length);
	char command[2 * BCTR_MAX_NAME + 1];
	const struct metric_key key = key_for(command);

	if (!start || !find_shared_start(old, &old_length))
		return;
	for (size_t i = 0; i < old->n; i++) {
		struct benchmark *benchmark = old->entries[i];

		if (benchmark->is_named)
			continue;
		snprintf(command, sizeof(command), "%.*s%s", (int)new_length,
			 start, benchmark->key.name + old_length);
		join(benchmark, by_name_find(new, &key));
	}
}

/* Its key has a label, so that no benchmark with runs can be taken for it. */
static enum status add_stand_ins(struct by_name *to, const struct by_name *from)
{
	for (size_t i = 0; i < from->n; i++) {
		struct benchmark *benchmark = from->entries[i];
		struct metric_key key = benchmark->key;

		key.label = "no runs";
		if (!benchmark->partner)
			join(benchmark,
			     by_name_get(to, &key, sizeof(*benchmark)));
		if (!benchmark->partner)
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

enum status diff_match_benchmarks(struct diff *diff)
{
	struct by_name *old = &diff->inputs[OLD].benchmarks;
	struct by_name *new = &diff->inputs[NEW].benchmarks;

	for (size_t i = 0; i < old->n; i++)
		join(old->entries[i], by_name_find(new, old->entries[i]));
	if (old->n == 1 && new->n == 1) {
		struct benchmark *a = old->entries[0], *b = new->entries[0];

		if (!a->is_named || !b->is_named)
			join(a, b);
	}
	match_by_ends(old, new);
	if (add_stand_ins(new, old) || add_stand_ins(old, new))
		return STATUS_FAILED;
	diff->n_benchmarks = old->n;
	return STATUS_OK;
}
