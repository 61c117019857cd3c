// SPDX-License-Identifier: MIT
/* CSV and JSON, which have the same fields. */
#include "tools/common/terminal.h"
#include "tools/diff/diff.h"

#include <string.h>

const char *const kind_words[] = {
	[METRIC_COUNTER] = "counter", [METRIC_GAUGE] = "gauge",
	[METRIC_EVENT] = "event",     [KIND_DISTRIBUTION] = "distribution",
	[KIND_MODEL] = "model",	      [KIND_RUN] = "run",
};

const char *const verdict_words[] = {
	[VERDICT_SAME] = "same",
	[VERDICT_NOISE] = "noise",
	[VERDICT_UNSURE] = "unsure",
	[VERDICT_CHANGED] = "changed",
	[VERDICT_NEW] = "new",
	[VERDICT_VANISHED] = "vanished",
	[VERDICT_UNAVAILABLE] = "unavailable",
};

const char *const quality_words[] = {
	[QUALITY_ABSENT] = "absent",	       [QUALITY_OK] = "ok",
	[QUALITY_ESTIMATED] = "estimated",     [QUALITY_INEXACT] = "inexact",
	[QUALITY_SCALED] = "scaled",	       [QUALITY_PARTIAL] = "partial",
	[QUALITY_UNAVAILABLE] = "unavailable",
};

enum type {
	TEXT,
	BARE
};

struct field {
	const char *key;
	enum type type;
	const char *value; /* "" if there is none */
};

#define FIELDS 20

struct fields {
	struct field list[FIELDS];
	size_t n;
	char numbers[FIELDS][SAMPLE_TEXT];
};

static void add(struct fields *fields, const char *key, enum type type,
		const char *value)
{
	fields->list[fields->n++] = (struct field){ key, type, value };
}

/* Gives the buffer for its text. */
static char *add_number(struct fields *fields, const char *key)
{
	char *text = fields->numbers[fields->n];

	*text = '\0';
	add(fields, key, BARE, text);
	return text;
}

static void add_real(struct fields *fields, const char *key, double value)
{
	char *text = add_number(fields, key);

	if (isfinite(value))
		snprintf(text, SAMPLE_TEXT, "%.9g", value);
}

static void add_side(struct fields *fields, const struct change *change,
		     enum side side)
{
	static const char *const keys[SIDES][4] = {
		{ "old", "old_deviation", "old_runs", "old_status" },
		{ "new", "new_deviation", "new_runs", "new_status" },
	};
	const struct series *series = change->sides[side];
	const struct samples *samples = &series->samples;
	bool known = samples->n && series->quality != QUALITY_ABSENT;
	long double median = samples_median(samples);
	char *text = add_number(fields, keys[side][0]);

	/* A total is modulo 2^64, as in a dump. */
	if (series->key.kind == METRIC_COUNTER && median < 0)
		median += 0x1p64L;
	if (known)
		sample_text(text, median);
	add_real(fields, keys[side][1],
		 known ? samples_deviation(samples) : NAN);
	text = add_number(fields, keys[side][2]);
	if (!change->is_geomean)
		snprintf(text, SAMPLE_TEXT, "%zu", samples->n);
	add(fields, keys[side][3], TEXT, quality_words[series->quality]);
}

static void fill(struct fields *fields, const struct change *change)
{
	const struct metric_key *key = key_of(change);
	char *size;

	fields->n = 0;
	add(fields, "kind", TEXT, kind_words[key->kind]);
	add(fields, "group", TEXT, key->group);
	add(fields, "name", TEXT, key->name);
	add(fields, "label", TEXT, key->label);
	add_side(fields, change, OLD);
	add_side(fields, change, NEW);
	size = add_number(fields, "change");
	if (change->has_size)
		sample_text(size, change->size);
	add_real(fields, "percent", change->has_size ? change->percent : NAN);
	add(fields, "verdict", TEXT, verdict_words[change->verdict]);
	add(fields, "fails", BARE, change->fails ? "true" : "false");
	add(fields, "benchmark", TEXT, change->benchmark);
	add(fields, "unit", TEXT, change->sides[NEW]->unit);
	add(fields, "gated", BARE, change->is_gated ? "true" : "false");
	add(fields, "reason", TEXT, change->reason ?: "");
}

/* As in a CSV dump. */
static void put_csv_text(FILE *out, const char *text)
{
	const char *quote = strpbrk(text, "\",; ") ? "\"" : "";

	fputs(quote, out);
	if (*text && strchr("=+-@'", *text))
		putc('\'', out);
	for (; *text; putc(*text++, out))
		if (*text == '"')
			putc('"', out);
	fputs(quote, out);
}

void diff_put_csv(const struct diff *diff, FILE *out)
{
	struct fields fields;

	for (size_t i = 0; i < diff->n_changes; i++) {
		fill(&fields, &diff->changes[i]);
		for (size_t j = 0; !i && j < fields.n; j++)
			fprintf(out, "%s%s", fields.list[j].key,
				j + 1 < fields.n ? "," : "\r\n");
		for (size_t j = 0; j < fields.n; j++) {
			if (fields.list[j].type == TEXT)
				put_csv_text(out, fields.list[j].value);
			else
				fputs(fields.list[j].value, out);
			fputs(j + 1 < fields.n ? "," : "\r\n", out);
		}
	}
}

static void put_json_field(FILE *out, const struct field *field)
{
	fprintf(out, ",\"%s\":", field->key);
	if (field->type == BARE && *field->value)
		fputs(field->value, out);
	else
		put_json_string(out, *field->value ? field->value : NULL);
}

void diff_put_json(const struct diff *diff, FILE *out)
{
	struct fields fields;

	for (size_t i = 0; i < diff->n_changes; i++) {
		fill(&fields, &diff->changes[i]);
		fputs("{\"schema\":1", out);
		for (size_t j = 0; j < fields.n; j++)
			put_json_field(out, &fields.list[j]);
		fputs("}\n", out);
	}
}
