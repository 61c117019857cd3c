// SPDX-License-Identifier: MIT
/*
 * A window's dump has only the counters that changed since its process's last
 * window. This puts the others back, so that a source can tell a counter
 * that stood still from one that does not exist.
 */
#include "tools/common/by_name.h"
#include "tools/model/rows.h"

struct last_seen {
	struct metric metric;
	uint64_t round;
};

struct process {
	struct identity identity;
	struct by_name counters; /* those that the model reads */
	uint64_t round;
};

static bool is_read(const struct model *model, const struct metric_key *key)
{
	if (key->kind != METRIC_COUNTER)
		return false;
	for (size_t i = 0; i < model->n_sources; i++)
		if (model->sources[i].name &&
		    source_matches(&model->sources[i], key->group, key->name))
			return true;
	return false;
}

static enum status remember(struct process *process, const struct model *model,
			    const struct bctr_snapshot *dump)
{
	process->round++;
	for_each_metric(metric, dump) {
		struct last_seen *seen;

		if (!is_read(model, &metric.key))
			continue;
		seen = by_name_get(&process->counters, &metric.key,
				   sizeof(*seen));
		if (!seen)
			return STATUS_FAILED;
		seen->metric = (struct metric){ .key = seen->metric.key,
						.total = metric.total,
						.cell_key = metric.cell_key,
						.cell = metric.cell,
						.flags = metric.flags };
		seen->round = process->round;
	}
	return STATUS_OK;
}

enum status unchanged_add(struct identities *processes,
			  const struct model *model, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct process *process = identify(processes, info, sizeof(*process));

	if (!process)
		return fail("out of memory");
	if (is_exit(dump))
		by_name_clear(&process->counters);
	if (info->reason != BCTR_REASON_WINDOW)
		return STATUS_OK;
	if (remember(process, model, dump))
		return STATUS_FAILED;
	for (size_t i = 0; i < process->counters.n; i++) {
		const struct last_seen *seen = process->counters.entries[i];

		if (seen->round != process->round &&
		    add_metric(dump, &seen->metric))
			return fail("%s", bctr_last_error());
	}
	return STATUS_OK;
}

void unchanged_clear(struct identities *processes)
{
	for (struct identity *at = processes->newest; at; at = at->older)
		by_name_clear(&((struct process *)at)->counters);
	identities_clear(processes);
}
