// SPDX-License-Identifier: MIT
/* CSV and JSON, which have the same fields. */
#include "tools/common/terminal.h"
#include "tools/diff/diff.h"

#include <inttypes.h>
#include <string.h>

enum type {
	TEXT,
	BARE
};

struct field {
	const char *key;
	enum type type;
	const char *value; /* "" if there is none */
};

#define FIELDS 16

struct fields {
	struct field list[FIELDS];
	size_t n;
	char numbers[FIELDS][FRACTION_TEXT];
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
		snprintf(text, FRACTION_TEXT, "%.9g", value);
}

static void add_side(struct fields *fields, const struct change *change,
		     enum side side)
{
	static const char *const keys[SIDES][4] = {
		{ "old", "old_deviation", "old_runs", "old_status" },
		{ "new", "new_deviation", "new_runs", "new_status" },
	};
	const struct samples *samples = &change->samples[side];
	bool known = samples->n && change->quality[side] != QUALITY_ABSENT;
	char *mean = add_number(fields, keys[side][0]);

	if (known)
		fraction_format(mean, samples_mean(samples));
	add_real(fields, keys[side][1],
		 known ? samples_deviation(samples) : NAN);
	snprintf(add_number(fields, keys[side][2]), FRACTION_TEXT, "%" PRIu64,
		 samples->n);
	add(fields, keys[side][3], TEXT, quality_words[change->quality[side]]);
}

static void fill(struct fields *fields, const struct change *change)
{
	char *size;

	fields->n = 0;
	add(fields, "kind", TEXT, kind_words[change->key.kind]);
	add(fields, "group", TEXT, change->key.group);
	add(fields, "name", TEXT, change->key.name);
	add(fields, "label", TEXT, change->key.label);
	add_side(fields, change, OLD);
	add_side(fields, change, NEW);
	size = add_number(fields, "change");
	if (change->has_size)
		fraction_format(size, change->size);
	add_real(fields, "percent", change->has_size ? change->percent : NAN);
	add(fields, "verdict", TEXT, verdict_words[change->verdict]);
	add(fields, "fails", BARE, change->fails ? "true" : "false");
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

	for (size_t i = 0; i < diff->changes.n; i++) {
		fill(&fields, diff->changes.entries[i]);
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

	for (size_t i = 0; i < diff->changes.n; i++) {
		fill(&fields, diff->changes.entries[i]);
		fputs("{\"schema\":1", out);
		for (size_t j = 0; j < fields.n; j++)
			put_json_field(out, &fields.list[j]);
		fputs("}\n", out);
	}
}
