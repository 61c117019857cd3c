// SPDX-License-Identifier: MIT
#include "tools/report/measures.h"
#include "lib/base/buckets.h"
#include "tools/common/value_set.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static enum status add_to_measure(struct measures *measures,
				  struct metric_key key, const char *unit,
				  struct count count, bool inexact)
{
	struct measure *measure;

	if (!count.total)
		return STATUS_OK;
	measure = by_name_get(&measures->all, &key, sizeof(*measure));
	if (!measure)
		return STATUS_FAILED;
	measure->unit = unit;
	if (!(measure->n & (measure->n - 1))) {
		struct count *counts = reallocarray(
			measure->counts, 2 * measure->n ?: 1, sizeof(count));

		if (!counts)
			return fail("out of memory");
		measure->counts = counts;
	}
	measure->counts[measure->n++] = count;
	measure->total += count.total;
	measure->has_scopes |= count.scope && count.scope->info->id;
	measure->inexact |= inexact;
	return STATUS_OK;
}

static enum status add_count(struct measures *measures, const char *name,
			     const struct bctr_counter *row, struct count count)
{
	const char *unit = is_bucket(row->cell) ?
				   "" :
				   bctr_snapshot_unit(measures->snapshot,
						      row->group, row->name);
	const struct metric_key key = { METRIC_COUNTER, row->group, name,
					*name ? "" : unit };

	if (!stands_alone(row->cell))
		return STATUS_OK;
	return add_to_measure(measures, key, unit, count,
			      row->flags & BCTR_COUNTER_INEXACT);
}

static int add_distribution(const struct bctr_summary *summary, void *measures)
{
	struct metric_key key = { METRIC_COUNTER, summary->group, "",
				  "values" };
	struct count count = { .label = summary->name,
			       .total = summary->count };
	bool inexact = summary->flags & BCTR_SUMMARY_INEXACT;

	if (add_to_measure(measures, key, "", count, inexact))
		return STATUS_FAILED;
	/* An estimate is no count. */
	if (summary->flags & BCTR_SUMMARY_ESTIMATED)
		return STATUS_OK;
	key.label = *summary->unit ? summary->unit : "sum";
	count.total = summary->sum;
	return add_to_measure(measures, key, summary->unit, count, inexact);
}

static enum status add_share(struct measures *measures,
			     const struct scope *scope,
			     const struct bctr_snapshot *share)
{
	const struct bctr_counter *row;

	for (size_t i = 0; (row = bctr_snapshot_counter(share, i)); i++) {
		struct count count = { scope, row->label,
				       row->file ?: scope->info->file,
				       row->line, row->total };

		if (!row->file && !row->line)
			count.line = scope->info->line;
		if (add_count(measures, row->name, row, count))
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

struct known_id {
	struct metric_key key;
	const struct scope *scope;
};

static struct known_id *get_id(struct by_name *ids, uint64_t id)
{
	char text[sizeof("ffffffffffffffff")];

	snprintf(text, sizeof(text), "%" PRIx64, id);
	return by_name_get(ids, &(struct metric_key){ 0, "", text, "" },
			   sizeof(struct known_id));
}

/* A parent is looked for among earlier scopes, so no chain is a loop. */
static enum status add_scope(struct measures *measures, struct by_name *ids,
			     struct scope *scope,
			     const struct bctr_snapshot *share)
{
	const struct bctr_scope_info *info =
		bctr_snapshot_get_scope_info(share);
	struct known_id *parent = get_id(ids, info->parent);
	struct known_id *own = get_id(ids, info->id);

	if (!parent || !own)
		return STATUS_FAILED;
	*scope = (struct scope){ info, info->parent ? parent->scope : NULL };
	own->scope = scope;
	return add_share(measures, scope, share);
}

static enum status add_plain(struct measures *measures,
			     const struct bctr_counter *row)
{
	static const struct bctr_scope_info info = { .name = "(others)" };
	static const struct scope others = { .info = &info };
	const struct metric_key key = { METRIC_COUNTER, row->group, row->name,
					"" };
	const struct measure *scoped = by_name_find(&measures->all, &key);
	struct count count = { .label = row->label ?: row->name,
			       .total = row->total };

	if (row->label || !scoped)
		return add_count(measures, row->label ? row->name : "", row,
				 count);
	/* It is the sum of its scopes, so only what they lack is new. */
	count = (struct count){ .scope = &others };
	if (row->total > scoped->total)
		count.total = row->total - scoped->total;
	return add_count(measures, row->name, row, count);
}

/* A profile's edges repeat its blocks, so they say little that is new. */
static int interest(const struct measure *measure)
{
	if (!measure->has_scopes)
		return 0;
	return 2 + !strcmp(measure->key.name, "blocks") -
	       !strcmp(measure->key.name, "edges");
}

static int by_interest(const void *left, const void *right)
{
	const struct measure *a = *(void *const *)left,
			     *b = *(void *const *)right;
	int order = interest(b) - interest(a) ?: descending(a->total, b->total);

	return order ?: compare_keys(a, b);
}

enum status measures_gather(struct measures *measures,
			    const struct bctr_snapshot *snapshot)
{
	const struct bctr_counter *row;
	enum status status = STATUS_OK;
	struct by_name ids = { 0 };
	size_t n = 0;

	measures->snapshot = snapshot;
	while (bctr_snapshot_scope(snapshot, n))
		n++;
	measures->scopes = calloc(n + 1, sizeof(struct scope));
	if (!measures->scopes)
		return fail("out of memory");
	for (size_t i = 0; !status && i < n; i++)
		status = add_scope(measures, &ids, &measures->scopes[i],
				   bctr_snapshot_scope(snapshot, i));
	by_name_clear(&ids);
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		status = status ?: add_plain(measures, row);
	status = status ?: summarize(snapshot, 0, add_distribution, measures);
	if (measures->all.n)
		qsort(measures->all.entries, measures->all.n, sizeof(void *),
		      by_interest);
	return status;
}

void measures_clear(struct measures *measures)
{
	for (size_t i = 0; i < measures->all.n; i++)
		free(((struct measure *)measures->all.entries[i])->counts);
	by_name_clear(&measures->all);
	free(measures->scopes);
}
