// SPDX-License-Identifier: MIT
/* A snapshot's memory, and reading from it. */
#include "lib/snapshot/snapshot.h"
#include "lib/base/error.h"

#include <stdlib.h>
#include <string.h>

struct owned_string {
	struct owned_string *next;
	char text[];
};

struct bctr_snapshot *bctr_snapshot_alloc(void)
{
	struct bctr_snapshot *snapshot = calloc(1, sizeof(*snapshot));

	if (snapshot)
		snapshot->info.size = sizeof(snapshot->info);
	else
		bctr_explain("no memory for a snapshot");
	return snapshot;
}

const char *bctr_snapshot_keep(struct bctr_snapshot *snapshot, const char *text)
{
	size_t size = strlen(text) + 1;
	struct owned_string *string = malloc(sizeof(*string) + size);

	if (!string) {
		bctr_explain("no memory for a snapshot's names");
		return NULL;
	}
	string->next = snapshot->strings;
	snapshot->strings = string;
	return memcpy(string->text, text, size);
}

struct bctr_snapshot *
bctr_snapshot_new_share(struct bctr_snapshot *snapshot,
			const struct bctr_thread_info *info)
{
	struct bctr_snapshot **shares, *share;

	shares = bctr_grow(snapshot->shares, snapshot->n_shares,
			   sizeof(struct bctr_snapshot *));
	if (!shares) {
		bctr_explain("no memory for a snapshot's threads");
		return NULL;
	}
	snapshot->shares = shares;
	share = bctr_snapshot_alloc();
	if (!share)
		return NULL;
	share->thread = *info;
	share->thread.size = sizeof(*info);
	share->thread.name = bctr_snapshot_keep(share, info->name);
	if (!share->thread.name) {
		free(share);
		return NULL;
	}
	share->info = snapshot->info;
	share->whole = snapshot;
	snapshot->by_thread = true;
	shares[snapshot->n_shares++] = share;
	return share;
}

struct bctr_snapshot *bctr_snapshot_uncounted(struct bctr_snapshot *snapshot)
{
	snapshot->uncounted = snapshot->uncounted ?: bctr_snapshot_alloc();
	if (snapshot->uncounted)
		snapshot->uncounted->whole = snapshot;
	return snapshot->uncounted;
}

struct bctr_counter *bctr_snapshot_copy_row(struct bctr_snapshot *snapshot,
					    const struct bctr_snapshot *from,
					    const struct bctr_counter *row)
{
	struct bctr_counter copy = *row;

	if (from->owns_names) {
		snapshot->owns_names = true;
		copy.group = bctr_snapshot_keep(snapshot, row->group);
		copy.name = bctr_snapshot_keep(snapshot, row->name);
		if (row->label)
			copy.label = bctr_snapshot_keep(snapshot, row->label);
		if (row->file)
			copy.file = bctr_snapshot_keep(snapshot, row->file);
		if (!copy.group || !copy.name || (row->label && !copy.label) ||
		    (row->file && !copy.file))
			return NULL;
	}
	return bctr_table_append(table_for(snapshot, row), &copy);
}

int bctr_snapshot_append_gauge(struct bctr_snapshot *snapshot,
			       const struct bctr_gauge *gauge)
{
	struct bctr_gauge copy = { sizeof(copy),
				   bctr_snapshot_keep(snapshot, gauge->group),
				   bctr_snapshot_keep(snapshot, gauge->name),
				   gauge->value,
				   gauge->below_peak,
				   gauge->age_ns };
	struct bctr_gauge *gauges =
		bctr_grow(snapshot->gauges, snapshot->n_gauges, sizeof(copy));

	if (gauges)
		snapshot->gauges = gauges;
	if (!gauges || !copy.group || !copy.name)
		return bctr_fail_memory("a snapshot's gauges");
	gauges[snapshot->n_gauges++] = copy;
	return 0;
}

void bctr_snapshot_drop_shares(struct bctr_snapshot *snapshot)
{
	while (snapshot->n_shares)
		bctr_snapshot_free(snapshot->shares[--snapshot->n_shares]);
	snapshot->by_thread = false;
}

void bctr_snapshot_free(struct bctr_snapshot *snapshot)
{
	if (!snapshot)
		return;
	while (snapshot->strings) {
		struct owned_string *string = snapshot->strings;

		snapshot->strings = string->next;
		free(string);
	}
	bctr_snapshot_drop_shares(snapshot);
	while (snapshot->n_scopes)
		bctr_snapshot_free_scope(
			snapshot, snapshot->scopes[--snapshot->n_scopes]);
	free(snapshot->scopes);
	bctr_snapshot_free(snapshot->uncounted);
	bctr_table_free(&snapshot->counters);
	bctr_table_free(&snapshot->sums);
	bctr_deferred_rows_free(snapshot->deferred);
	bctr_table_free(&snapshot->gauge_names);
	bctr_table_free(&snapshot->described);
	bctr_table_free(&snapshot->left_out);
	free(snapshot->descriptions);
	free(snapshot->shares);
	free(snapshot->gauges);
	free(snapshot->events);
	free(snapshot->notes);
	free(snapshot);
}

int bctr_snapshot_finish(struct bctr_snapshot *snapshot, int err,
			 struct bctr_snapshot **result)
{
	if (!err && !result)
		err = bctr_fail_null("the place for the snapshot");
	if (err)
		bctr_snapshot_free(snapshot);
	if (result)
		*result = err ? NULL : snapshot;
	return err;
}

const struct bctr_snapshot_info *
bctr_snapshot_get_info(const struct bctr_snapshot *snapshot)
{
	return snapshot ? &snapshot->info : NULL;
}

const struct bctr_thread_info *
bctr_snapshot_get_thread_info(const struct bctr_snapshot *share)
{
	return share && share->thread.name ? &share->thread : NULL;
}

const struct bctr_counter *
bctr_snapshot_counter(const struct bctr_snapshot *snapshot, size_t index)
{
	const struct table *table = snapshot ? bctr_snapshot_rows(snapshot) :
					       NULL;

	return table && index < table->n ? &table->rows[index] : NULL;
}

const struct bctr_counter *
bctr_snapshot_sum(const struct bctr_snapshot *snapshot, size_t index)
{
	if (!snapshot || bctr_snapshot_complete(snapshot) ||
	    index >= snapshot->sums.n)
		return NULL;
	return &snapshot->sums.rows[index];
}

const struct bctr_gauge *
bctr_snapshot_gauge(const struct bctr_snapshot *snapshot, size_t index)
{
	if (!snapshot || index >= snapshot->n_gauges)
		return NULL;
	return &snapshot->gauges[index];
}

const struct bctr_snapshot *
bctr_snapshot_thread(const struct bctr_snapshot *snapshot, size_t index)
{
	if (!snapshot || index >= snapshot->n_shares)
		return NULL;
	return snapshot->shares[index];
}

const struct bctr_counter *
bctr_snapshot_find_cell(const struct bctr_snapshot *snapshot, const char *group,
			const char *name, const char *label)
{
	const struct bctr_counter like = { .group = group,
					   .name = name,
					   .label = label };

	if (!snapshot || !group || !name)
		return NULL;
	return bctr_snapshot_find_row(snapshot, &like);
}

const struct bctr_counter *
bctr_snapshot_find(const struct bctr_snapshot *snapshot, const char *group,
		   const char *name)
{
	return bctr_snapshot_find_cell(snapshot, group, name, NULL);
}
