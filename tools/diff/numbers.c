// SPDX-License-Identifier: MIT
/* Takes a sample of each number from one run. */
#include "lib/base/buckets.h"
#include "tools/common/addresses.h"
#include "tools/diff/diff.h"
#include "tools/model/values.h"

#include <sys/param.h>

struct sampler {
	struct diff *diff;
	struct benchmark *benchmark;
	const struct bctr_snapshot *run;
};

/* With QUALITY_UNAVAILABLE there is no value. NULL if memory ran out. */
static struct series *add(const struct sampler *sampler,
			  const struct metric_key *key, long double value,
			  enum quality quality, const char *unit)
{
	struct series *series = get_series(sampler->benchmark, key);

	if (!series)
		return NULL;
	series->quality = MAX(series->quality, quality);
	if (*unit)
		snprintf(series->unit, sizeof(series->unit), "%s", unit);
	if (quality != QUALITY_UNAVAILABLE &&
	    samples_add(&series->samples, value, 1))
		return NULL;
	return series;
}

/* A ranking was filtered before it was made. */
static bool is_selected(const struct sampler *sampler,
			const struct metric_key *key)
{
	return sampler->diff->options->by ||
	       globs_select(&sampler->diff->filter, key);
}

/*
 * Totals are modulo 2^64, so one that is just under that is below zero. The
 * line is well past 2^63, so that a count that grows through there is no fall.
 */
static long double value_of(const struct metric *metric)
{
	if (metric->key.kind == METRIC_GAUGE ||
	    (metric->key.kind == METRIC_COUNTER && metric->total >> 62 == 3))
		return (int64_t)metric->total;
	return metric->total;
}

static enum status add_metric_of(const struct sampler *sampler,
				 const struct metric *metric)
{
	static const enum quality qualities[] = {
		[BCTR_EVENT_OK] = QUALITY_OK,
		[BCTR_EVENT_SCALED] = QUALITY_SCALED,
		[BCTR_EVENT_PARTIAL] = QUALITY_PARTIAL,
		[BCTR_EVENT_UNAVAILABLE] = QUALITY_UNAVAILABLE,
	};
	const struct metric_key *key = &metric->key;
	enum quality quality = metric->flags & BCTR_COUNTER_INEXACT ?
				       QUALITY_INEXACT :
				       qualities[metric->status];

	if (is_summarized(metric->cell) || !is_selected(sampler, key) ||
	    add(sampler, key, value_of(metric), quality,
		bctr_snapshot_unit(sampler->run, key->group, key->name)))
		return STATUS_OK;
	return STATUS_FAILED;
}

static enum status add_metrics_of(const struct sampler *sampler,
				  const struct bctr_snapshot *rows)
{
	struct cell_names *names = &sampler->diff->cell_names;

	if (cell_names_learn(names, rows))
		return STATUS_FAILED;
	for_each_metric(metric, rows) {
		cell_names_apply(names, rows, &metric);
		if (add_metric_of(sampler, &metric))
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

static long double mean_of_buckets(const struct bctr_summary *summary)
{
	long double sum = 0;

	for (size_t i = 0; i < summary->n_buckets; i++)
		sum += (long double)summary->buckets[i]->total *
		       bucket_middle(summary->cell, summary->buckets[i]->key);
	return sum / summary->count;
}

static enum status add_figure(const struct sampler *sampler,
			      const struct bctr_summary *summary, int place)
{
	const bool is_count = place == PLACE_OF_COUNT;
	const struct metric_key key = { KIND_DISTRIBUTION, summary->group,
					summary->name,
					is_count ? COUNT_LABEL :
						   statistic_names[place] };
	enum quality quality = QUALITY_OK;
	struct series *series;

	if (!is_selected(sampler, &key))
		return STATUS_OK;
	if (summary->flags & BCTR_SUMMARY_INEXACT)
		quality = QUALITY_INEXACT;
	else if (summary->flags & BCTR_SUMMARY_ESTIMATED &&
		 place == STATISTIC_MEAN)
		quality = QUALITY_ESTIMATED;
	series = is_count ?
			 add(sampler, &key, summary->count, quality, "") :
			 add(sampler, &key, summary_statistic(summary, place),
			     quality, summary->unit);
	if (!series)
		return STATUS_FAILED;
	series->place = place;
	if (place > STATISTIC_MEAN)
		series->buckets = summary->cell;
	if (place != STATISTIC_MEAN)
		return STATUS_OK;
	return samples_add(&series->estimates, mean_of_buckets(summary), 1);
}

static int add_summary(const struct bctr_summary *summary, void *sampler)
{
	enum status status = add_figure(sampler, summary, PLACE_OF_COUNT);

	for (int i = 0; !status && summary->count && i < N_STATISTICS; i++)
		status = add_figure(sampler, summary, i);
	return status;
}

static enum status add_sums(struct sampler *sampler)
{
	struct bctr_snapshot *folded;
	enum status status = fold_addresses(sampler->run, &folded);

	status = status ?: add_metrics_of(sampler, folded ?: sampler->run);
	bctr_snapshot_free(folded);
	return status ?: summarize(sampler->run, 0, add_summary, sampler);
}

static enum status note_ranked(struct diff *diff,
			       const struct bctr_snapshot *run)
{
	const struct bctr_snapshot *share;

	for (size_t i = 0;
	     diff->filter.n && (share = bctr_snapshot_scope(run, i)); i++)
		for_each_metric(row, share)
			if (!by_name_get(&diff->ranked, &row.key,
					 sizeof(row.key)))
				return STATUS_FAILED;
	return STATUS_OK;
}

static enum status add_ranking(const struct sampler *sampler)
{
	const struct diff_options *options = sampler->diff->options;
	struct bctr_snapshot *copy, *ranking = NULL;
	enum status status;

	if (bctr_snapshot_copy(sampler->run, &copy) ||
	    bctr_snapshot_filter(copy, options->filter))
		status = fail("%s", bctr_last_error());
	else
		status = note_ranked(sampler->diff, copy);
	status = status ?: rank(copy, options->by, BCTR_RANK_STABLE, &ranking);
	status = status ?: add_metrics_of(sampler, ranking);
	bctr_snapshot_free(ranking);
	bctr_snapshot_free(copy);
	return status;
}

/* The model sees the whole run, and its values were asked for by name. */
static enum status add_model(const struct sampler *sampler, enum side side)
{
	struct diff *diff = sampler->diff;
	const struct model_value *values =
		model_values(diff->model, sampler->run);

	for (int i = 0; values && values[i].name; i++) {
		const struct metric_key key = { KIND_MODEL, "model",
						values[i].name, "" };
		double value = values[i].value;
		struct series *series;

		if (globs_remove(&diff->filter, &key))
			continue;
		if (values[i].is_invariant) {
			if (side == NEW && !(fabs(value) > 0) &&
			    diff_find(diff, FINDING_FAULT,
				      "%s: the invariant %s %s",
				      diff->inputs[side].name, key.name,
				      isnan(value) ? "cannot be checked" :
						     "is broken"))
				return STATUS_FAILED;
			continue;
		}
		series = add(sampler, &key, value,
			     isfinite(value) ? QUALITY_OK : QUALITY_UNAVAILABLE,
			     "");
		if (!series)
			return STATUS_FAILED;
		series->place = i;
	}
	return values ? STATUS_OK : STATUS_FAILED;
}

static enum status add_resources(const struct sampler *sampler)
{
	static const char *const names[] = { "wall_time", "cpu_time",
					     "peak_memory" };
	const struct bctr_snapshot_info *info =
		bctr_snapshot_get_info(sampler->run);
	const uint64_t values[] = { info->elapsed_ns, info->cpu_ns,
				    info->peak_bytes };

	for (enum resource i = 0; i < RESOURCES; i++) {
		const struct metric_key key = { KIND_RUN, "run", names[i], "" };
		struct series *series;

		if (!values[i] && !(sampler->diff->options->gated & 1u << i))
			continue;
		series = add(sampler, &key, values[i],
			     values[i] ? QUALITY_OK : QUALITY_UNAVAILABLE,
			     i == RESOURCE_MEMORY ? "bytes" : "ns");
		if (!series)
			return STATUS_FAILED;
		series->place = i;
	}
	return STATUS_OK;
}

enum status diff_add_numbers(struct diff *diff, enum side side,
			     struct benchmark *benchmark,
			     const struct bctr_snapshot *run)
{
	struct sampler sampler = { diff, benchmark, run };

	if (diff->options->by ? add_ranking(&sampler) : add_sums(&sampler))
		return STATUS_FAILED;
	if (diff->model && add_model(&sampler, side))
		return STATUS_FAILED;
	return add_resources(&sampler);
}
