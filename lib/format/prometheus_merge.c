// SPDX-License-Identifier: MIT
/*
 * Many processes in one Prometheus file. The format wants each metric once, so
 * a file is a row of sections: HELP, TYPE, and then the samples of all owners.
 * An old sample stays only if its owner has a stamp that has not expired.
 */
#include "lib/base/parse.h"
#include "lib/base/text_stream.h"
#include "lib/format/prometheus.h"

#include <errno.h>

#define HELP "# HELP "

struct owners {
	struct span *sorted;
	size_t n;
};

/* With its newline. Empty at the end, and for a last line that is cut short. */
static struct span line_at(const char *start)
{
	const char *end = strchr(start, '\n');

	return (struct span){ start, end ? end + 1 - start : 0 };
}

static struct span next_line(struct span line)
{
	return line_at(line.start + line.length);
}

static bool is_help(struct span line)
{
	return !strncmp(line.start, HELP, strlen(HELP));
}

/* The lines of a section that follow its HELP line. */
#define for_each_line(line, help)                \
	for (struct span line = next_line(help); \
	     (line).length && !is_help(line); (line) = next_line(line))

static struct span next_section(struct span help)
{
	const char *next = strstr(help.start, "\n" HELP);

	return line_at(next ? next + 1 : "");
}

/* The HELP line in `text` for the same metric, or an empty one. */
static struct span find_section(const char *text, struct span help)
{
	size_t length =
		strlen(HELP) + strcspn(help.start + strlen(HELP), " \n");
	struct span found = line_at(text);

	while (found.length &&
	       strncmp(found.start, help.start, length + 1) != 0)
		found = next_section(found);
	return found;
}

/* Past the label whose name `at` points to, or to the end of the line. */
static const char *skip_label(const char *at)
{
	for (int quotes = 0; quotes < 2 && *at && *at != '\n'; at++) {
		quotes += *at == '"';
		at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
	}
	return at;
}

static struct span owner_of(const char *sample)
{
	const char *start = sample + strcspn(sample, "{\n");
	const char *end = skip_label(start);

	if (!strncmp(end, PROCESS_LABEL, strlen(PROCESS_LABEL)))
		end = skip_label(end);
	return (struct span){ start, end - start };
}

static int compare(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	if (a->length != b->length)
		return a->length < b->length ? -1 : 1;
	return memcmp(a->start, b->start, a->length);
}

static bool is_fresh(struct span stamp)
{
	struct span owner = owner_of(stamp.start);
	const char *end = owner.start + owner.length;
	struct span rest = bctr_trim(end, stamp.start + stamp.length - 1 - end);
	uint64_t time;

	return bctr_take_prefix(&stamp, STAMP PID_LABEL) &&
	       bctr_take_prefix(&rest, "} ") &&
	       bctr_parse_whole(rest, INT64_MAX, &time) &&
	       seconds_from(time) < EXPIRE_S;
}

static int find_others(struct owners *others, const char *old, struct span us)
{
	size_t room = 1;

	for_each_line(stamp, line_at(old))
		room++;
	others->sorted = calloc(room, sizeof(*others->sorted));
	if (!others->sorted)
		return -ENOMEM;
	for_each_line(stamp, line_at(old)) {
		struct span owner = owner_of(stamp.start);

		if (is_fresh(stamp) && compare(&owner, &us))
			others->sorted[others->n++] = owner;
	}
	qsort(others->sorted, others->n, sizeof(*others->sorted), compare);
	return 0;
}

/* A section that keeps no sample needs no header either. */
static void put_others(FILE *out, const struct owners *others, struct span help,
		       bool needs_header)
{
	for_each_line(line, help) {
		struct span owner = owner_of(line.start);

		if (!bsearch(&owner, others->sorted, others->n, sizeof(owner),
			     compare))
			continue;
		if (needs_header)
			fwrite(help.start, 1,
			       help.length + next_line(help).length, out);
		needs_header = false;
		fwrite(line.start, 1, line.length, out);
	}
}

static void put_sections(FILE *out, const struct owners *others,
			 const char *ours, const char *old)
{
	struct span help;

	for (help = line_at(ours); help.length; help = next_section(help)) {
		struct span next = next_section(help);

		fwrite(help.start, 1,
		       next.length ? (size_t)(next.start - help.start) :
				     strlen(help.start),
		       out);
		put_others(out, others, find_section(old, help), false);
	}
	for (help = next_section(line_at(old)); help.length;
	     help = next_section(help))
		if (!find_section(ours, help).length)
			put_others(out, others, help, true);
}

/* Not the snapshot's time: totals that come late must be scraped too. */
static int make_stamp(struct text *stamp, const struct bctr_snapshot_info *info)
{
	FILE *out = text_open(stamp);

	if (!out)
		return -ENOMEM;
	fputs(STAMP, out);
	bctr_prometheus_put_owner(out, info);
	fprintf(out, "} %" PRIu64 "\n", wall_seconds());
	return fclose(out) ? -ENOMEM : 0;
}

int bctr_prometheus_merge(FILE *out, const struct bctr_snapshot_info *info,
			  const char *ours, const char *old)
{
	struct owners others = { 0 };
	struct text stamp;
	int err = make_stamp(&stamp, info);

	if (strncmp(old, STAMP_HEADER, strlen(STAMP_HEADER)) != 0)
		old = "";
	err = err ?: find_others(&others, old, owner_of(stamp.bytes));
	if (!err) {
		fputs(STAMP_HEADER, out);
		fputs(stamp.bytes, out);
		put_others(out, &others, line_at(old), false);
		put_sections(out, &others, ours, others.n ? old : "");
	}
	free(others.sorted);
	free(stamp.bytes);
	return err;
}
