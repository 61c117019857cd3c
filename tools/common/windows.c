// SPDX-License-Identifier: MIT
#include "tools/common/windows.h"
#include "tools/common/outside.h"

#include <errno.h>

static enum status remember(struct by_name *counters,
			    const struct bctr_snapshot *window)
{
	for_each_metric(metric, window) {
		struct metric *entry, latest = metric;

		if (metric.key.kind != METRIC_COUNTER)
			continue;
		entry = by_name_get(counters, &metric.key, sizeof(*entry));
		if (!entry)
			return STATUS_FAILED;
		latest.key = entry->key;
		latest.place.file = NULL;
		*entry = latest;
	}
	return STATUS_OK;
}

enum status before_window_add(struct before_window *before,
			      struct bctr_snapshot *replaced)
{
	enum status status = STATUS_OK;

	if (bctr_snapshot_get_info(replaced)->reason == BCTR_REASON_WINDOW) {
		status = remember(&before->since, replaced);
		bctr_snapshot_free(replaced);
	} else {
		before_window_clear(before);
		before->dump = replaced;
	}
	return status;
}

void before_window_clear(struct before_window *before)
{
	bctr_snapshot_free(before->dump);
	by_name_clear(&before->since);
	*before = (struct before_window){ 0 };
}

static int add_if_lacking(struct bctr_snapshot *window, struct metric metric)
{
	int err;

	metric.delta = 0;
	err = metric.key.kind == METRIC_COUNTER ? add_metric(window, &metric) :
						  0;
	return err == -EEXIST ? 0 : err;
}

enum status complete_window(struct bctr_snapshot *window,
			    const struct before_window *before)
{
	const struct bctr_description *about;
	int err = 0;

	for (size_t i = 0; !err && i < before->since.n; i++)
		err = add_if_lacking(
			window, *(struct metric *)before->since.entries[i]);
	if (!before->dump)
		return outside_status(err);
	for_each_metric(metric, before->dump)
		err = err ?: add_if_lacking(window, metric);
	for (size_t i = 0;
	     !err && (about = bctr_snapshot_description(before->dump, i)); i++)
		err = bctr_snapshot_add_description(window, about);
	return outside_status(err);
}
