// SPDX-License-Identifier: MIT
#include "tools/common/addresses.h"

#include <string.h>

static bool is_unlabelled(const struct metric *cell)
{
	return is_address(cell->cell, cell->cell_key, cell->key.label);
}

static struct metric_key site_key(const struct metric *cell)
{
	return (struct metric_key){ METRIC_COUNTER, cell->key.group,
				    cell->key.name, FOLDED_LABEL };
}

static enum status find_sites(struct by_name *sites,
			      const struct bctr_snapshot *run)
{
	for_each_metric(cell, run) {
		const struct metric_key key = site_key(&cell);

		if (is_unlabelled(&cell) &&
		    !by_name_get(sites, &key, sizeof(cell)))
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

/* False if the metric stays as it is. */
static bool fold(const struct by_name *sites, const struct metric *cell)
{
	const struct metric_key key = site_key(cell);
	struct metric *site = by_name_find(sites, &key);

	if (!site ||
	    !(is_unlabelled(cell) || cell->flags & BCTR_COUNTER_OVERFLOW ||
	      !strcmp(cell->key.label, FOLDED_LABEL)))
		return false;
	site->cell = BCTR_CELL_TYPE_PROFILE;
	site->total += cell->total;
	site->delta += cell->delta;
	site->flags |= cell->flags & BCTR_COUNTER_INEXACT;
	return true;
}

static int copy(struct bctr_snapshot **to, const struct bctr_snapshot *run,
		const struct by_name *sites)
{
	int err = bctr_snapshot_new(bctr_snapshot_get_info(run), to) ?:
			  add_descriptions(*to, run);

	for_each_metric(metric, run)
		if (!err && !fold(sites, &metric))
			err = add_metric(*to, &metric);
	for (size_t i = 0; !err && i < sites->n; i++)
		err = add_metric(*to, sites->entries[i]);
	return err;
}

enum status fold_addresses(const struct bctr_snapshot *run,
			   struct bctr_snapshot **folded)
{
	struct by_name sites = { 0 };
	enum status status = find_sites(&sites, run);

	*folded = NULL;
	if (!status && sites.n && copy(folded, run, &sites)) {
		status = fail("%s", bctr_last_error());
		bctr_snapshot_free(*folded);
		*folded = NULL;
	}
	by_name_clear(&sites);
	return status;
}

bool has_folded_cell(const struct by_name *rows)
{
	for (size_t i = 0; i < rows->n; i++) {
		const struct metric_key *key = rows->entries[i];

		if (!strcmp(key->label, FOLDED_LABEL))
			return true;
	}
	return false;
}
