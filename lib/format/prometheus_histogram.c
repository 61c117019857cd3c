// SPDX-License-Identifier: MIT
/*
 * Distributions as Prometheus histograms.
 *
 * Buckets there are cumulative, so sum by (le) is wrong at an edge that one
 * process lacks, and rate() at one that is younger than the others. The edges
 * therefore must not follow the values. But 1,920 series would be too many. So
 * each power of two has its edge, and those between are written over a fixed
 * range, which widens only for values outside it. Even then, an edge that is
 * lacking moves a quantile no further than the next power of two.
 */
#include "lib/base/buckets.h"
#include "lib/base/units.h"
#include "lib/format/prometheus.h"
#include "lib/snapshot/summary.h"

#define USUAL_LEAST_NS 1e3
#define USUAL_MOST_NS 1e10
#define USUAL_MOST_OTHER 1e7

struct histogram_writer {
	FILE *out;
	struct metric *metric;
	const struct bctr_snapshot *snapshot;
};

static void begin_series(const struct histogram_writer *writer,
			 const char *suffix, const struct bctr_summary *summary)
{
	bctr_prometheus_begin(writer->out, writer->metric, suffix,
			      writer->snapshot);
	put_names(writer->out, summary->group, summary->name);
	if (!summary->unit[0])
		return;
	fputs_unlocked(",unit=", writer->out);
	put_backslashed(writer->out, summary->unit);
}

static int bit_length(uint64_t value)
{
	return value ? 64 - __builtin_clzll(value) : 0;
}

/* The bit lengths of the values that get every edge. */
struct range {
	int least, most;
};

static struct range fine_range(const struct bctr_summary *summary)
{
	double ns = ns_per_unit(summary->unit);
	struct range range = {
		bit_length(ns > 0 ? (uint64_t)(USUAL_LEAST_NS / ns) : 0),
		bit_length((uint64_t)(ns > 0 ? USUAL_MOST_NS / ns :
					       USUAL_MOST_OTHER)),
	};

	for (size_t i = 0; i < summary->n_buckets; i++) {
		int length = bit_length(summary->buckets[i]->key);

		/* 0 and 1 have their edges in any case. */
		if (length < 2)
			continue;
		/* With room for the next values, which are likely to be near.
		 */
		if (length < range.least + 1)
			range.least = length - 1;
		if (length > range.most - 1)
			range.most = length + 1;
	}
	return range;
}

static void end_with(FILE *out, const char *before, uint64_t value)
{
	put_number(out, before, value);
	putc_unlocked('\n', out);
}

static int put_histogram(const struct summaries *both, void *arg)
{
	const struct bctr_summary *summary = &both->totals;
	const struct range fine = fine_range(summary);
	const struct histogram_writer *writer = arg;
	uint64_t so_far = 0;

	for (uint32_t i = 0, next = 0; i < bucket_count(summary->cell); i++) {
		uint64_t edge = bucket_high(summary->cell,
					    bucket_key(summary->cell, i));

		while (next < summary->n_buckets &&
		       summary->buckets[next]->key <= edge)
			so_far += summary->buckets[next++]->total;
		if (edge & (edge + 1) && (bit_length(edge) < fine.least ||
					  bit_length(edge) > fine.most))
			continue;
		begin_series(writer, "_bucket", summary);
		put_number(writer->out, ",le=\"", edge);
		end_with(writer->out, "\"} ", so_far);
	}
	begin_series(writer, "_bucket", summary);
	end_with(writer->out, ",le=\"+Inf\"} ", summary->count);
	begin_series(writer, "_sum", summary);
	if (summary->flags & BCTR_SUMMARY_ESTIMATED)
		fprintf(writer->out, "} %.0f\n",
			summary->mean * (double)summary->count);
	else
		end_with(writer->out, "} ", summary->sum);
	begin_series(writer, "_count", summary);
	end_with(writer->out, "} ", summary->count);
	return 0;
}

static int put_statistics(const struct summaries *both, void *arg)
{
	const struct figures figures = figures_of(&both->totals);
	const struct histogram_writer *writer = arg;

	for (int i = 0; both->totals.count && i < N_FIGURES; i++) {
		if (i == FIGURE_SUM)
			continue;
		begin_series(writer, "", &both->totals);
		fprintf(writer->out, ",statistic=\"%s\"} ", figures.names[i]);
		if (i == FIGURE_MEAN)
			bctr_put_mean(writer->out, "", both->totals.mean);
		else
			put_number(writer->out, "", figures.values[i]);
		putc_unlocked('\n', writer->out);
	}
	return 0;
}

int bctr_prometheus_put_distributions(FILE *out,
				      const struct bctr_snapshot *snapshot)
{
	struct metric histograms = {
		.name = "benchctr_distribution",
		.type = "histogram",
		.help = "The values of a distribution or histogram, in its unit.",
	};
	struct metric statistics = {
		.name = "benchctr_statistic",
		.type = "gauge",
		.help = "What a distribution's values so far amount to.",
	};
	struct metric of_threads = {
		.name = "benchctr_thread_statistic",
		.type = "gauge",
		.help = "benchctr_statistic for one thread's values.",
	};
	struct histogram_writer writer = { out, &histograms, snapshot };
	int err = bctr_each_summaries(snapshot, put_histogram, &writer);

	if (!err && snapshot->uncounted)
		err = bctr_each_summaries(snapshot->uncounted, put_histogram,
					  &writer);
	writer.metric = &statistics;
	err = err ?: bctr_each_summaries(snapshot, put_statistics, &writer);
	writer.metric = &of_threads;
	for (size_t i = 0; !err && i < snapshot->n_shares; i++) {
		writer.snapshot = snapshot->shares[i];
		if (is_listed(writer.snapshot))
			err = bctr_each_summaries(writer.snapshot,
						  put_statistics, &writer);
	}
	return err;
}

/* A histogram's buckets are marked one by one, as they are counters there. */
static int put_inexact(const struct summaries *both, void *arg)
{
	const struct histogram_writer *writer = arg;

	if (both->totals.flags & BCTR_SUMMARY_INEXACT &&
	    both->totals.cell == BCTR_CELL_DISTRIBUTION) {
		begin_series(writer, "", &both->totals);
		fputs_unlocked("} 1\n", writer->out);
	}
	return 0;
}

int bctr_prometheus_put_inexact(FILE *out, struct metric *metric,
				const struct bctr_snapshot *snapshot)
{
	return bctr_each_summaries(snapshot, put_inexact,
				   &(struct histogram_writer){ out, metric,
							       snapshot });
}
