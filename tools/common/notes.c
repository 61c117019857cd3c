// SPDX-License-Identifier: MIT
#include "tools/common/notes.h"
#include "tools/common/terminal.h"

#include <benchctr/counter.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_KINDS 32
#define LONGEST_SUBJECT sizeof("18446744073709551615 processes ")
#define OTHERS "there are more notes than a sum lists"

struct kind {
	/* The note's name, its subject's noun if it has one, and the rest. */
	struct metric_key key;
	uint64_t processes;
	uint64_t pid; /* of the only one */
};

struct label {
	struct metric_key key; /* the note's name as the group, and its text */
	uint64_t parts; /* that have it, with no gap from the first */
};

static bool is_label(const char *name)
{
	return !strcmp(name, NOTE_COMMAND) || !strcmp(name, NOTE_BENCHMARK) ||
	       !strcmp(name, NOTE_TAG);
}

/* What follows `before`, a number and `after`, or NULL. */
static const char *skip_number(const char *text, const char *before,
			       uint64_t *number, const char *after)
{
	char *rest;

	if (strncmp(text, before, strlen(before)) != 0 ||
	    !isdigit((unsigned char)text[strlen(before)]))
		return NULL;
	*number = strtoull(text + strlen(before), &rest, 10);
	if (strncmp(rest, after, strlen(after)) != 0 ||
	    strlen(rest) + LONGEST_SUBJECT > BCTR_MAX_NAME)
		return NULL;
	return rest + strlen(after);
}

static struct kind parse(const char *name, const char *text)
{
	struct kind kind = { { .group = name, .name = "process" }, 1, 0 };

	kind.key.label = skip_number(text, "pid ", &kind.pid, " ");
	if (!kind.key.label)
		kind.key.label =
			skip_number(text, "", &kind.processes, " processes ");
	if (kind.key.label && (kind.pid || kind.processes > 1))
		return kind;
	return (struct kind){
		.key = { .group = name, .name = "", .label = text }
	};
}

enum status notes_add(struct notes *notes, const char *name, const char *text)
{
	struct kind new = parse(name, text), *kind;
	bool is_ours = !strcmp(name, BCTR_NOTE_MISSING) ||
		       !strcmp(name, BCTR_NOTE_ENDING) ||
		       !strcmp(name, BCTR_NOTE_FILTER) ||
		       !strcmp(name, NOTE_FAILED);

	/* Past the bound the text goes, but never the fact that gates need. */
	if (notes->kinds.n >= MAX_KINDS &&
	    !by_name_find(&notes->kinds, &new.key))
		new = parse(is_ours ? name : "other", OTHERS);
	kind = by_name_get(&notes->kinds, &new.key, sizeof(*kind));
	if (!kind)
		return STATUS_FAILED;
	kind->processes += new.processes;
	kind->pid = new.pid;
	return STATUS_OK;
}

static enum status add_label(struct notes *notes, const struct bctr_note *note)
{
	const struct metric_key key = { .group = note->name,
					.name = "",
					.label = note->text };
	struct label *label = by_name_find(&notes->labels, &key);

	if (!label && !notes->parts && notes->labels.n < MAX_TAGS + 2) {
		label = by_name_get(&notes->labels, &key, sizeof(*label));
		if (!label)
			return STATUS_FAILED;
	}
	if (label && label->parts == notes->parts)
		label->parts++;
	return STATUS_OK;
}

static bool is_left_out(const struct notes *notes, const char *name)
{
	return !strcmp(name, NOTE_REPEAT) || !strcmp(name, NOTE_VALUE) ||
	       (notes->omits_endings && !strcmp(name, BCTR_NOTE_ENDING));
}

enum status notes_gather(struct notes *notes, const struct bctr_snapshot *from)
{
	for_each_note(note, from) {
		if (is_left_out(notes, note->name))
			continue;
		if (is_label(note->name) ?
			    add_label(notes, note) :
			    notes_add(notes, note->name, note->text))
			return STATUS_FAILED;
	}
	notes->parts++;
	return STATUS_OK;
}

enum status notes_add_about(struct notes *notes, const char *name, int32_t pid,
			    const char *format, ...)
{
	char text[BCTR_MAX_NAME], safe[BCTR_MAX_NAME];
	int length = sprintf(text, "pid %d ", pid);
	va_list args;

	va_start(args, format);
	vsnprintf(text + length, sizeof(text) - length, format, args);
	va_end(args);
	copy_safe_text(safe, sizeof(safe), text, SIZE_MAX);
	return notes_add(notes, name, safe);
}

const struct bctr_note *notes_get(const struct notes *notes, size_t index)
{
	static char text[BCTR_MAX_NAME + 1];
	static struct bctr_note note = { sizeof(note), NULL, text };
	const struct kind *kind;

	for (size_t i = 0; i < notes->labels.n; i++) {
		const struct label *label = notes->labels.entries[i];

		if (label->parts == notes->parts && !index--) {
			note.name = label->key.group;
			snprintf(text, sizeof(text), "%s", label->key.label);
			return &note;
		}
	}
	if (index >= notes->kinds.n)
		return NULL;
	kind = notes->kinds.entries[index];
	note.name = kind->key.group;
	if (kind->processes > 1)
		snprintf(text, sizeof(text), "%" PRIu64 " processes %s",
			 kind->processes, kind->key.label);
	else if (kind->processes)
		snprintf(text, sizeof(text), "pid %" PRIu64 " %s", kind->pid,
			 kind->key.label);
	else
		snprintf(text, sizeof(text), "%s", kind->key.label);
	return &note;
}

enum status notes_attach(const struct notes *notes, struct bctr_snapshot *to)
{
	const struct bctr_note *note;

	for (size_t i = 0; (note = notes_get(notes, i)); i++)
		if (bctr_snapshot_add_note(to, note->name, note->text))
			return fail("%s", bctr_last_error());
	return STATUS_OK;
}

void notes_print(const struct notes *notes, FILE *out)
{
	const struct bctr_note *note;

	for (size_t i = 0; (note = notes_get(notes, i)); i++) {
		put_safe_text(out, note->name);
		fputs(": ", out);
		put_safe_text(out, note->text);
		putc('\n', out);
	}
}

void notes_clear(struct notes *notes)
{
	by_name_clear(&notes->kinds);
	by_name_clear(&notes->labels);
	notes->parts = 0;
}
