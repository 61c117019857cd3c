// SPDX-License-Identifier: MIT
#include "tools/report/html/series.h"
#include "tools/report/data.h"

#include <stdlib.h>
#include <sys/param.h>

/*
 * Clocks are rounded, so a process that follows another can seem to overlap it,
 * which would be a spike. Edges this near each other are taken as one.
 */
#define MAX_SLACK_NS (UINT64_C(10) * NS_PER_MS)
#define SLACK_DIVISOR 16 /* of a step's length */

#define SAMPLED_COSTS 48

struct edge {
	uint64_t at;
	double level, peak;
	uint32_t slack;
	int32_t sign; /* 1 where a step begins, and -1 where it ends */
};

static int by_time(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;

	return descending(b->at, a->at);
}

static void find_edges(const struct series *series, struct edge *edges)
{
	bool in_order = true;

	for (size_t i = 0; i < series->n; i++) {
		const struct step *step = &series->steps[i];
		uint64_t length = step->span.end - step->span.begin;
		struct edge edge = { step->span.begin, step->level, step->peak,
				     MIN(length / SLACK_DIVISOR, MAX_SLACK_NS),
				     1 };

		in_order &= !i || edges[2 * i - 1].at <= edge.at;
		edges[2 * i] = edge;
		edge.at = step->span.end;
		edge.sign = -1;
		edges[2 * i + 1] = edge;
	}
	if (!in_order)
		qsort(edges, 2 * (size_t)series->n, sizeof(*edges), by_time);
}

/* Gives the steps that lie between the edges, which are fewer than those. */
static size_t sweep(const struct edge *edges, size_t n, struct step *steps)
{
	long double level = 0, peak = 0;
	size_t kept = 0;
	int open = 0;

	for (size_t i = 0; i < n;) {
		const struct edge *first = &edges[i];
		struct step step;

		for (; i < n && edges[i].at - first->at <=
					MIN(first->slack, edges[i].slack);
		     i++) {
			level += edges[i].sign * edges[i].level;
			peak += edges[i].sign * edges[i].peak;
			open += edges[i].sign;
		}
		if (!open) {
			level = peak = 0; /* but for rounding, they are */
			continue;
		}
		step = (struct step){ { first->at, edges[i].at },
				      (double)level,
				      (double)MAX(level, peak) };
		if (kept && steps[kept - 1].span.end == step.span.begin &&
		    steps[kept - 1].level == step.level &&
		    steps[kept - 1].peak == step.peak)
			steps[kept - 1].span.end = step.span.end;
		else
			steps[kept++] = step;
	}
	return kept;
}

/* Of a step and the next. */
static struct step joined(const struct series *series, const struct step *step)
{
	double a = seconds_of(step[0].span), b = seconds_of(step[1].span);
	struct span span = { step[0].span.begin, step[1].span.end };

	return (struct step){ span,
			      (a * step[0].level + b * step[1].level) /
				      (series->is_sampled ? a + b :
							    seconds_of(span)),
			      MAX(step[0].peak, step[1].peak) };
}

/* The squared error of joining them, with the time between them as 0. */
static double cost(const struct series *series, const struct step *step)
{
	struct span between = { step[0].span.end, step[1].span.begin };
	double mean = joined(series, step).level;
	double a = step[0].level - mean, b = step[1].level - mean;

	return a * a * seconds_of(step[0].span) +
	       b * b * seconds_of(step[1].span) +
	       mean * mean * seconds_of(between);
}

static int by_cost(const void *left, const void *right)
{
	return descending(*(const double *)right, *(const double *)left);
}

/* Joins about the cheapest third of the pairs, and always one. */
static void join_some(struct series *series, size_t most)
{
	size_t n = series->n, samples = MIN(n - 1, SAMPLED_COSTS), kept = 0;
	struct step *steps = series->steps;
	double costs[SAMPLED_COSTS], limit;

	for (size_t i = 0; i < samples; i++)
		costs[i] = cost(series, &steps[i * (n - 1) / samples]);
	qsort(costs, samples, sizeof(*costs), by_cost);
	limit = costs[samples * MIN(n - most, n / 3) / n];
	for (size_t i = 0; i < n; i++) {
		bool joins = i + 1 < n && kept + n - i > most &&
			     cost(series, &steps[i]) <= limit;

		steps[kept++] = joins ? joined(series, &steps[i]) : steps[i];
		i += joins;
	}
	series->n = kept;
}

static enum status resize(struct series *series, size_t room)
{
	struct step *steps = reallocarray(series->steps, room, sizeof(*steps));

	if (!steps)
		return fail("out of memory");
	series->steps = steps;
	series->room = room;
	return STATUS_OK;
}

enum status series_settle(struct series *series, size_t most)
{
	size_t n = 2 * (size_t)series->n;
	struct edge *edges;

	if (!n)
		return STATUS_OK;
	if (resize(series, n))
		return STATUS_FAILED;
	edges = calloc(n, sizeof(*edges));
	if (!edges)
		return fail("out of memory");
	find_edges(series, edges);
	series->n = sweep(edges, n, series->steps);
	free(edges);
	most = MAX(most, 1);
	while (series->n > most)
		join_some(series, most);
	return resize(series, series->n + 1);
}

enum status series_add(struct series *series, struct span span, double level,
		       size_t most)
{
	if (series->n == series->room) {
		if (series->n >= most && series_settle(series, most / 2))
			return STATUS_FAILED;
		if (resize(series, MIN(2 * series->n ?: 1, most)))
			return STATUS_FAILED;
	}
	/*
	 * It may miss the peaks of the steps that it overlaps, so it raises
	 * none of them. Below 0 it lowers them. No peak is then more than was
	 * there.
	 */
	series->steps[series->n++] =
		(struct step){ span, level, MIN(level, 0) };
	return STATUS_OK;
}
