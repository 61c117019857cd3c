// SPDX-License-Identifier: MIT
/*
 * Weights in a file, which this library reads back with no parser of JSON.
 * After the first line, each has three fields. Tabs part them, as no name has
 * one:
 *
 *	scope	GROUP	NAME
 *	entries		TOTAL
 *	blocks	LABEL	TOTAL
 *	edges	LABEL	TOTAL
 */
#include "lib/base/parse.h"
#include "lib/weights/weights.h"

#include <benchctr/counter.h>
#include <inttypes.h>

#define WEIGHTS_HEADER "benchctr weights 1"
#define SCOPE_WORD "scope"
#define WEIGHTS_LINE_ROOM (2 * BCTR_MAX_NAME + sizeof(SCOPE_WORD "\t\t\r\n"))

static int fail_weights_io(const char *verb)
{
	int err = errno ?: EIO;

	return bctr_fail(err, "cannot %s the weights: %s", verb, strerror(err));
}

static void put_scope_weights(FILE *out, const struct bctr_snapshot *share)
{
	bool is_named = false;

	for (size_t i = 0; i < share->counters.n; i++) {
		const struct bctr_counter *row = &share->counters.rows[i];

		if (!is_profile_row(row))
			continue;
		if (!is_named)
			fprintf(out, SCOPE_WORD "\t%s\t%s\n",
				share->scope.group, share->scope.name);
		is_named = true;
		fprintf(out, "%s\t%s\t%" PRIu64 "\n", row->name,
			row->label ?: "", row->total);
	}
}

int bctr_weights_write(const struct bctr_snapshot *weights, FILE *stream)
{
	if (!weights || !stream)
		return bctr_fail_null("the snapshot, or the stream,");
	errno = 0;
	fputs(WEIGHTS_HEADER "\n", stream);
	for (size_t i = 0; i < weights->n_scopes; i++)
		put_scope_weights(stream, weights->scopes[i]);
	if (fflush(stream) || ferror(stream))
		return fail_weights_io("write");
	return 0;
}

/* *share is the scope of the lines before. */
static int take_weights_line(struct bctr_snapshot *weights, char *line,
			     struct bctr_snapshot **share)
{
	const char *name = strsep(&line, "\t");
	const char *label = strsep(&line, "\t");
	struct bctr_counter row = { .name = name };

	if (!line)
		return -EBADMSG;
	if (!strcmp(name, SCOPE_WORD))
		return bctr_weights_add_scope(weights, label, line, share);
	row.label = *label ? label : NULL;
	if (!*share || !is_profile_row(&row) ||
	    !bctr_parse_whole(bctr_trimmed(line), UINT64_MAX, &row.total))
		return -EBADMSG;
	return bctr_weights_add_row(&row, *share);
}

/* False if it is cut off, or too long. */
static bool cut_line_end(char *line)
{
	char *end = strchr(line, '\n');

	if (end)
		end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
	return end;
}

static int take_weights_lines(struct bctr_snapshot *weights, FILE *stream)
{
	struct bctr_snapshot *share = NULL;
	char line[WEIGHTS_LINE_ROOM];

	if (!fgets(line, sizeof(line), stream) || !cut_line_end(line) ||
	    strcmp(line, WEIGHTS_HEADER) != 0)
		return bctr_fail(
			EBADMSG,
			"not a file of weights: it does not start \"" WEIGHTS_HEADER
			"\"");
	for (size_t number = 2; fgets(line, sizeof(line), stream); number++) {
		int err = cut_line_end(line) ?
				  take_weights_line(weights, line, &share) :
				  -EBADMSG;

		if (err == -ENOMEM)
			return err;
		if (err)
			return bctr_fail(
				EBADMSG,
				"line %zu of the weights is damaged or cut off",
				number);
	}
	return 0;
}

int bctr_weights_read(FILE *stream, struct bctr_snapshot **result)
{
	struct bctr_snapshot *weights = NULL;
	int err = stream ? bctr_weights_new(&weights) :
			   bctr_fail_null("the stream");

	errno = 0;
	err = err ?: take_weights_lines(weights, stream);
	if (stream && ferror(stream))
		err = fail_weights_io("read");
	return bctr_snapshot_finish(weights, err, result);
}
