// SPDX-License-Identifier: MIT
/* What a comparison says in words: why it fails, and what it cannot tell. */
#include "lib/base/caveats.h"
#include "tools/common/addresses.h"
#include "tools/common/terminal.h"
#include "tools/diff/diff.h"
#include "tools/diff/noise.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define FINDING_SIZE 1024

enum status diff_find(struct diff *diff, enum finding finding,
		      const char *format, ...)
{
	bool fails = finding == FINDING_FAULT && has_threshold(diff->options);
	char text[FINDING_SIZE], safe[FINDING_SIZE];
	const struct metric_key key = { .group = "",
					.name = safe,
					.label = "" };
	int length = sprintf(text, "%s", fails ? "" : "warning: ");
	va_list args;

	va_start(args, format);
	vsnprintf(text + length, sizeof(text) - length, format, args);
	va_end(args);
	copy_safe_text(safe, sizeof(safe), text, SIZE_MAX);
	diff->fails |= fails;
	return by_name_get(&diff->findings, &key, sizeof(key)) ? STATUS_OK :
								 STATUS_FAILED;
}

const char *diff_finding(const struct diff *diff, size_t index)
{
	const struct metric_key *key =
		index < diff->findings.n ? diff->findings.entries[index] : NULL;

	return key ? key->name : NULL;
}

#define warn_if(condition, diff, ...) \
	((condition) && diff_find(diff, FINDING_WARNING, __VA_ARGS__))
#define fault_if(condition, diff, ...) \
	((condition) && diff_find(diff, FINDING_FAULT, __VA_ARGS__))

static bool check_benchmark(struct diff *diff, enum side side,
			    const struct benchmark *benchmark)
{
	const char *file = diff->inputs[side].name;
	const char *name = *benchmark->key.name ? benchmark->key.name :
						  "(no name)";
	uint64_t found = benchmark->numbered_runs;
	uint64_t promised = benchmark->promised_runs;

	return fault_if(side == NEW && !benchmark->runs, diff,
			"%s: the benchmark %.255s is gone", file, name) ||
	       fault_if(found < promised, diff,
			"%s: %.255s has only %" PRIu64 " of its %" PRIu64
			" runs: the file is cut off, or the runs stopped",
			file, name, found, promised) ||
	       fault_if(found > promised, diff,
			"%s: %.255s lacks the first of its runs", file, name);
}

/* Like the next ones, it gives true if memory ran out. */
static bool check_input(struct diff *diff, enum side side)
{
	const struct input *input = &diff->inputs[side];
	bool gates = has_threshold(diff->options);
	const struct bctr_note *note;

	for (size_t i = 0; (note = notes_get(&input->notes, i)); i++)
		if (diff_find(diff, FINDING_WARNING, "%s: %.63s: %.511s",
			      input->name, note->name, note->text))
			return true;
	for (size_t i = 0; i < input->benchmarks.n; i++)
		if (check_benchmark(diff, side, input->benchmarks.entries[i]))
			return true;
	return warn_if(input->refused, diff, "%s: " REFUSED_CAVEAT, input->name,
		       input->refused) ||
	       fault_if(gates && input->unfinished, diff,
			"%s: a run did not finish, so the threshold fails",
			input->name) ||
	       fault_if(gates && (input->refused || input->lacks_counts), diff,
			"the threshold fails, as counts are missing");
}

struct tally {
	size_t gated, measured, failing, unsure, from_below_zero;
	bool is_untested; /* a change was taken as real with no rank test */
	bool has_addresses;
};

static bool is_steady(const struct samples *samples)
{
	return samples->n > 1 && samples_deviation(samples) == 0;
}

static void count(struct tally *tally, const struct diff *diff,
		  const struct change *change)
{
	const struct samples *old = &change->sides[OLD]->samples;
	const struct samples *new = &change->sides[NEW]->samples;
	bool matters = change->is_past || !has_threshold(diff->options);

	tally->has_addresses |= !strcmp(key_of(change)->label, FOLDED_LABEL);
	if (!change->is_gated)
		return;
	tally->gated++;
	tally->measured += change->has_size;
	tally->failing += change->fails;
	tally->unsure += matters && change->verdict == VERDICT_UNSURE;
	tally->from_below_zero += change->fails && change->reason &&
				  samples_median(old) < 0;
	tally->is_untested |= matters && change->verdict == VERDICT_CHANGED &&
			      !are_enough_runs(old->n, new->n) &&
			      !(is_steady(old) && is_steady(new));
}

static bool check_changes(struct diff *diff)
{
	bool gates = has_threshold(diff->options);
	struct tally tally = { 0 };

	for (size_t i = 0; i < diff->n_changes; i++)
		count(&tally, diff, &diff->changes[i]);
	return warn_if(tally.has_addresses, diff, "%s", FOLDED_ADVICE) ||
	       warn_if(tally.is_untested, diff,
		       "too few runs to tell a change from noise; if these numbers vary, give each side 5 or more") ||
	       warn_if(tally.unsure, diff,
		       "too few runs to tell whether %zu number(s) %s",
		       tally.unsure,
		       gates ? "are past the threshold only by chance" :
			       "have changed") ||
	       fault_if(
		       tally.from_below_zero, diff,
		       "%zu total(s) rose from below zero; dumps have them modulo 2^64",
		       tally.from_below_zero) ||
	       fault_if(tally.failing, diff,
			"%zu of %zu numbers fail the threshold", tally.failing,
			tally.gated) ||
	       fault_if(
		       gates && !tally.measured, diff,
		       "no number was measured in both files, so the threshold checks nothing");
}

/* A model does not say which way is better, and a hit rate should rise. */
static bool check_direction(struct diff *diff, const struct change *change)
{
	const struct diff_options *options = diff->options;

	return warn_if(
		key_of(change)->kind == KIND_MODEL && change->is_gated &&
			!options->higher_is_better &&
			!isfinite(options->max_fall) &&
			change->verdict == VERDICT_CHANGED &&
			-change->percent > options->max_rise,
		diff,
		"model/%s fell, which passes; if that is bad, give --higher-is-better model/%s",
		key_of(change)->name, key_of(change)->name);
}

enum status diff_sum_up(struct diff *diff)
{
	uint64_t old = diff->inputs[OLD].processes;
	uint64_t new = diff->inputs[NEW].processes;
	bool failed =
		check_input(diff, OLD) || check_input(diff, NEW) ||
		warn_if(old && new &&old != new, diff,
			"this sets the sum of %" PRIu64
			" processes against that of %" PRIu64
			"; if runs were appended to one file, give --separate-runs",
			old, new);

	for (size_t i = 0; !failed && i < diff->n_changes; i++)
		failed = check_direction(diff, &diff->changes[i]);
	return failed || check_changes(diff) ? STATUS_FAILED : STATUS_OK;
}
