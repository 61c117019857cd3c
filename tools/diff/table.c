// SPDX-License-Identifier: MIT
#include "tools/diff/table.h"

#include <inttypes.h>

/* A number that has moved in one benchmark is shown for all. */
bool is_shown(const struct diff *diff, const struct change *change)
{
	return diff->options->show_same || change->verdict != VERDICT_SAME ||
	       change->fails || change->weight > 0 ||
	       key_of(change)->kind == KIND_RUN;
}

/* Times and sizes are scaled. A count keeps all its whole digits. */
static void format_amount(char text[AMOUNT_SIZE], long double amount,
			  const char *unit)
{
	char number[SAMPLE_TEXT];

	if (is_scaled(unit)) {
		amount_text(text, amount, unit);
		return;
	}
	sample_text(number, fabsl(amount) >= 1000 ? roundl(amount) : amount);
	snprintf(text, AMOUNT_SIZE, "%s%s%s", number, *unit ? " " : "", unit);
}

static void fill_side(struct cells *cells, enum column column,
		      const struct series *series)
{
	const struct samples *samples = &series->samples;
	double percent = samples_percent(samples);
	char *spread = cells->text[column + 1];

	if (!samples->n || series->quality == QUALITY_ABSENT) {
		cells->text[column][0] = '-';
		return;
	}
	format_amount(cells->text[column], samples_median(samples),
		      series->unit);
	if (!isnan(percent))
		snprintf(spread, sizeof(cells->text[0]), "±%.1f%%", percent);
	else if (samples->n > 1)
		snprintf(spread, sizeof(cells->text[0]), "±%.3g",
			 samples_deviation(samples));
}

struct cells cells_of(const struct change *change)
{
	struct cells cells = { 0 };
	bool grew = change->size > 0;
	bool is_plain = change->verdict == VERDICT_CHANGED ||
			change->verdict == VERDICT_SAME;
	const char *word = is_plain ? "" : verdict_words[change->verdict];

	fill_side(&cells, OLD_MEDIAN, change->sides[OLD]);
	fill_side(&cells, NEW_MEDIAN, change->sides[NEW]);
	cells.text[SIZE][0] = grew ? '+' : '-';
	cells.text[PERCENT][0] = '-';
	if (change->has_size)
		format_amount(cells.text[SIZE] + grew, change->size,
			      change->sides[NEW]->unit);
	if (change->has_size && isfinite(change->percent))
		snprintf(cells.text[PERCENT], sizeof(cells.text[0]), "%+.2f%%",
			 change->percent);
	snprintf(cells.text[NOTE], sizeof(cells.text[0]), "%s%s%s", word,
		 change->fails && *word ? ", " : "",
		 change->fails ? "FAILS" : "");
	return cells;
}

const char *row_name(char text[ROW_NAME_SIZE], const struct change *change)
{
	const struct metric_key *key = key_of(change);

	snprintf(text, ROW_NAME_SIZE, "%s%s%s%s%s%s", key->group,
		 *key->group ? "/" : "", key->name, *key->label ? "[" : "",
		 key->label, *key->label ? "]" : "");
	return text;
}

void put_remarks(FILE *out, const struct diff *diff,
		 const struct change *change)
{
	for (enum side side = 0; side < SIDES; side++)
		if (change->sides[side]->quality > QUALITY_OK)
			fprintf(out, " (%s: %s)", side == OLD ? "old" : "new",
				quality_words[change->sides[side]->quality]);
	if (has_threshold(diff->options) && !change->is_gated &&
	    !change->is_geomean)
		fputs(" (not gated)", out);
	else if (change->reason)
		fprintf(out, " (%s)", change->reason);
}

void put_input(FILE *out, const struct input *input,
	       void (*put_name)(FILE *out, const char *text))
{
	const struct bctr_note *tag;
	size_t benchmarks = 0;

	for (size_t i = 0; i < input->benchmarks.n; i++) {
		const struct benchmark *one = input->benchmarks.entries[i];

		benchmarks += one->runs > 0;
	}
	put_name(out, input->name);
	fprintf(out, ", %" PRIu64 " run%s", input->runs,
		input->runs == 1 ? "" : "s");
	if (input->processes > 1)
		fprintf(out, " of %" PRIu64 " processes", input->processes);
	if (benchmarks > 1)
		fprintf(out, " of %zu benchmarks", benchmarks);
	for (size_t i = 0; (tag = notes_get(&input->tags, i)); i++) {
		fputs(", ", out);
		put_name(out, tag->text);
	}
	putc('\n', out);
}

void put_hidden(FILE *out, const struct diff *diff)
{
	size_t hidden = 0, all = 0;

	for (size_t i = 0; i < diff->n_changes; i++) {
		const struct change *change = &diff->changes[i];

		if (change->is_geomean || key_of(change)->kind == KIND_RUN)
			continue;
		hidden += !is_shown(diff, change);
		all++;
	}
	if (hidden)
		fprintf(out, "\n%zu of %zu unchanged; --all shows them\n",
			hidden, all);
}
