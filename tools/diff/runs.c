// SPDX-License-Identifier: MIT
/* Reads a run's notes: which benchmark it is of, and whether it is sound. */
#include "tools/diff/diff.h"

#include <stdlib.h>
#include <string.h>

/* "2 of 5". Each first repeat promises the rest, so files can be joined. */
static void count_repeat(struct benchmark *benchmark, const char *text)
{
	char *rest;
	uint64_t number = strtoull(text, &rest, 10);

	if (strncmp(rest, " of ", strlen(" of ")) != 0)
		return;
	benchmark->numbered_runs++;
	if (number == 1)
		benchmark->promised_runs +=
			strtoull(rest + strlen(" of "), NULL, 10);
}

static enum status take_note(struct diff *diff, struct input *input,
			     struct benchmark *benchmark,
			     const struct bctr_note *note)
{
	const char *name = benchmark->key.name;

	if (!strcmp(note->name, NOTE_BENCHMARK) ||
	    !strcmp(note->name, NOTE_COMMAND) ||
	    !strcmp(note->name, NOTE_VALUE))
		return STATUS_OK;
	if (!strcmp(note->name, NOTE_REPEAT)) {
		count_repeat(benchmark, note->text);
		return STATUS_OK;
	}
	if (!strcmp(note->name, NOTE_TAG))
		return notes_add(&input->tags, note->name, note->text);
	if (!strcmp(note->name, NOTE_FAILED))
		return diff_find(diff, FINDING_FAULT,
				 "%s: a run%s%.255s failed: %.255s",
				 input->name, *name ? " of " : "", name,
				 note->text);
	input->lacks_counts |= !strcmp(note->name, BCTR_NOTE_MISSING);
	return notes_add(&input->notes, note->name, note->text);
}

enum status diff_add_run(struct diff *diff, enum side side,
			 const struct bctr_snapshot *run)
{
	const char *name = bctr_snapshot_find_note(run, NOTE_BENCHMARK);
	const char *command = bctr_snapshot_find_note(run, NOTE_COMMAND) ?: "";
	struct input *input = &diff->inputs[side];
	struct benchmark *benchmark = get_benchmark(input, name ?: command);

	if (!benchmark)
		return STATUS_FAILED;
	benchmark->is_named |= !!name;
	benchmark->runs++;
	input->runs++;
	input->refused += bctr_snapshot_get_info(run)->refused;
	for_each_note(note, run)
		if (take_note(diff, input, benchmark, note))
			return STATUS_FAILED;
	return diff_add_numbers(diff, side, benchmark, run);
}
