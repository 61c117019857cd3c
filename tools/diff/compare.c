// SPDX-License-Identifier: MIT
/* The life of a comparison. */
#include "tools/diff/diff.h"
#include "tools/model/values.h"

#include <stdlib.h>

struct diff *diff_new(const struct diff_options *options, const char *old_name,
		      const char *new_name)
{
	struct diff *diff = calloc(1, sizeof(*diff));

	if (!diff) {
		report("out of memory");
		return NULL;
	}
	diff->options = options;
	diff->inputs[OLD].name = old_name;
	diff->inputs[NEW].name = new_name;
	if (options->model)
		diff->model = model_open(options->model);
	if ((diff->model || !options->model) &&
	    !globs_split(&diff->filter, options->filter) &&
	    !globs_split(&diff->turned, options->higher_is_better))
		return diff;
	diff_free(diff);
	return NULL;
}

void diff_free(struct diff *diff)
{
	if (!diff)
		return;
	for (enum side side = 0; side < SIDES; side++) {
		clear_benchmarks(&diff->inputs[side].benchmarks);
		notes_clear(&diff->inputs[side].notes);
		notes_clear(&diff->inputs[side].tags);
	}
	globs_clear(&diff->filter);
	globs_clear(&diff->turned);
	model_close(diff->model);
	cell_names_clear(&diff->cell_names);
	by_name_clear(&diff->ranked);
	by_name_clear(&diff->geomeans);
	by_name_clear(&diff->findings);
	free(diff->changes);
	free(diff);
}

enum status diff_conclude(const struct diff *diff)
{
	for (size_t i = 0; diff_finding(diff, i); i++)
		report("%s", diff_finding(diff, i));
	return diff->fails ? STATUS_FAILED : STATUS_OK;
}

/* Every run has a time, which is no result unless it was asked for. */
static enum status expect_numbers(const struct diff *diff)
{
	const struct diff_options *options = diff->options;

	for (size_t i = 0; i < diff->n_changes; i++) {
		const struct change *change = &diff->changes[i];

		if (key_of(change)->kind != KIND_RUN || change->is_gated ||
		    globs_match(&diff->filter, key_of(change)))
			return STATUS_OK;
	}
	diff_conclude(diff);
	if (options->by)
		return fail("neither file has a %s to compare",
			    rank_words[options->by]);
	return fail(options->filter ?
			    "the filter selects nothing in either file" :
			    "neither file has a counter, a gauge or an event");
}

enum status diff_write(struct diff *diff, FILE *out, enum bctr_format format)
{
	if (diff_pair(diff) || diff_judge(diff) || diff_order(diff) ||
	    diff_check_globs(diff) || diff_sum_up(diff) || expect_numbers(diff))
		return STATUS_FAILED;
	if (format == FORMAT_MARKDOWN)
		diff_put_markdown(diff, out);
	else if (format == BCTR_FORMAT_JSON)
		diff_put_json(diff, out);
	else if (format == BCTR_FORMAT_CSV)
		diff_put_csv(diff, out);
	else
		diff_put_text(diff, out);
	return STATUS_OK;
}
