// SPDX-License-Identifier: MIT
/* What says which run a result is of: the command, the name and the tags. */
#include "lib/base/utf8.h"
#include "tools/common/terminal.h"
#include "tools/stat/stat.h"

#include <benchctr/counter.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define CUT_FORMAT "... #%016" PRIx64
#define CUT_SIZE sizeof("... #0123456789abcdef")

/* It stops at the first piece that leaves no room to say that it was cut. */
struct line {
	char *text;
	size_t length;
	bool is_cut;
};

static void add(struct line *line, const char *piece, size_t length)
{
	line->is_cut |= line->length + length + CUT_SIZE > COMMAND_SIZE;
	if (line->is_cut)
		return;
	memcpy(line->text + line->length, piece, length);
	line->length += length;
}

static void add_text(struct line *line, const char *piece)
{
	add(line, piece, strlen(piece));
}

static size_t shown_length(const char *text)
{
	return printable_length((const unsigned char *)text);
}

/* What opens the word: nothing, a quote, or one that takes escapes. */
static const char *quote_for(const char *word, bool is_first)
{
	const char *plain = is_first ? "_@%+:,./-" : "_@%+:,./-=";
	const char *quote = *word ? "" : "'";

	for (size_t length; *word; word += length) {
		length = shown_length(word);
		if (!length)
			return "$'";
		if (length == 1 && !isalnum((unsigned char)*word) &&
		    !strchr(plain, *word))
			quote = "'";
	}
	return quote;
}

static void add_word(struct line *line, const char *word, bool is_first)
{
	const char *quote = quote_for(word, is_first);

	add_text(line, is_first ? "" : " ");
	add_text(line, quote);
	for (size_t length; *word; word += length ?: 1) {
		char escape[sizeof("\\377")];

		length = shown_length(word);
		if (*quote == '$' && (!length || strchr("'\\", *word))) {
			snprintf(escape, sizeof(escape), "\\%03o",
				 (unsigned char)*word);
			add_text(line, escape);
		} else if (*word == '\'') {
			add_text(line, "'\\''");
		} else {
			add(line, word, length);
		}
	}
	add_text(line, *quote ? "'" : "");
}

void quote_command(char text[COMMAND_SIZE], char *const *argv)
{
	struct line line = { .text = text };
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	for (char *const *word = argv; *word; word++) {
		add_word(&line, *word, word == argv);
		/* FNV-1a. Stored runs are matched by it, so it is frozen. */
		for (size_t i = 0, n = strlen(*word); i <= n; i++)
			hash = (hash ^ (unsigned char)(*word)[i]) *
			       UINT64_C(0x100000001b3);
	}
	text[line.length] = '\0';
	if (line.is_cut)
		snprintf(text + line.length, CUT_SIZE, CUT_FORMAT, hash);
}

/* Now, and not once the runs have been made. */
static enum status check_note(const struct flag *flag, const char *text)
{
	BCTR_SIZED(bctr_snapshot_info, info, .reason = BCTR_REASON_EXIT);
	struct bctr_snapshot *probe;
	int err = bctr_snapshot_new(&info, &probe) ?:
			  bctr_snapshot_add_note(probe, flag->name, text);

	bctr_snapshot_free(probe);
	return err ? fail_usage("--%s: %s", flag->name, bctr_last_error()) :
		     STATUS_OK;
}

enum status take_name(const struct flag *flag, const char *value)
{
	return check_note(flag, value) ?: take_text(flag, value);
}

enum status take_tag(const struct flag *flag, const char *value)
{
	size_t key_length = strcspn(value, "="), i = 0;
	const char **tags = flag->to;

	if (check_note(flag, value))
		return STATUS_USAGE;
	if (!key_length || !value[key_length])
		return fail_usage(
			"--tag: \"%s\" is not KEY=VALUE, such as commit=4f2a",
			value);
	while (tags[i] && strncmp(tags[i], value, key_length + 1) != 0)
		i++;
	if (i == MAX_TAGS)
		return fail_usage("--tag: more than the limit of %d", MAX_TAGS);
	tags[i] = value;
	return STATUS_OK;
}

enum status labels_attach(const struct arguments *args, char *const *argv,
			  struct bctr_snapshot *run)
{
	char command[COMMAND_SIZE];
	int err = 0;

	quote_command(command, argv);
	/* With a pid, the command only says for how long. */
	if (!args->pid)
		err = bctr_snapshot_add_note(run, NOTE_COMMAND, command);
	if (!err && args->name)
		err = bctr_snapshot_add_note(run, NOTE_BENCHMARK, args->name);
	for (size_t i = 0; !err && args->tags[i]; i++)
		err = bctr_snapshot_add_note(run, NOTE_TAG, args->tags[i]);
	return outside_status(err);
}

void labels_print(const struct arguments *args, FILE *out)
{
	char *const *argv = args->commands[0];
	char command[COMMAND_SIZE];

	fprintf(out, "%sbenchctr stat: ", colour(out, COLOUR_BOLD));
	if (args->name) {
		put_safe_text(out, args->name);
		fputs(": ", out);
	}
	if (args->pid)
		fprintf(out, "pid %" PRIu64 "%s", args->pid,
			argv[0] ? ", during " : "");
	quote_command(command, argv);
	fprintf(out, "%s%s\n", command, colour(out, COLOUR_PLAIN));
	for (size_t i = 0; args->tags[i]; i++) {
		fputs(i ? "" : "tags: ", out);
		put_safe_text(out, args->tags[i]);
		fputs(args->tags[i + 1] ? ", " : "\n", out);
	}
}
