// SPDX-License-Identifier: MIT
#include "tools/common/addresses.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

/* Linux maps nothing lower by default, so a smaller key is an id, or null. */
#define LOWEST_ADDRESS 65536

struct site {
	struct tally_key key;
	struct bctr_counter sum;
};

static bool is_address(const struct bctr_counter *cell)
{
	char number[sizeof("0x") + 16];

	if (cell->cell != BCTR_CELL_TYPE_PROFILE || cell->key < LOWEST_ADDRESS)
		return false;
	snprintf(number, sizeof(number), "0x%" PRIx64, cell->key);
	return !strcmp(cell->label, number);
}

static struct tally_key site_key(const struct bctr_counter *cell)
{
	return (struct tally_key){ TALLY_COUNTER, cell->group, cell->name, "" };
}

static enum status find_sites(struct tally *sites,
			      const struct bctr_snapshot *run)
{
	const struct bctr_counter *cell;

	for (size_t i = 0; (cell = bctr_snapshot_counter(run, i)); i++) {
		const struct tally_key key = site_key(cell);

		if (is_address(cell) &&
		    !tally_get(sites, &key, sizeof(struct site)))
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

/* False if the counter stays as it is. */
static bool fold(const struct tally *sites, const struct bctr_counter *cell)
{
	const struct tally_key key = site_key(cell);
	struct site **site = tfind(&key, &sites->tree, tally_compare);

	if (!site || !cell->label ||
	    !(is_address(cell) || cell->flags & BCTR_COUNTER_OVERFLOW ||
	      !strcmp(cell->label, FOLDED_LABEL)))
		return false;
	(*site)->sum.total += cell->total;
	(*site)->sum.delta += cell->delta;
	(*site)->sum.flags |= cell->flags & BCTR_COUNTER_INEXACT;
	return true;
}

static int add_site(struct bctr_snapshot *to, struct site *site)
{
	site->sum.size = sizeof(site->sum);
	site->sum.group = site->key.group;
	site->sum.name = site->key.name;
	site->sum.label = FOLDED_LABEL;
	site->sum.cell = BCTR_CELL_TYPE_PROFILE;
	return bctr_snapshot_add_counter(to, &site->sum);
}

static int copy(struct bctr_snapshot **to, const struct bctr_snapshot *run,
		const struct tally *sites)
{
	int err = bctr_snapshot_new(bctr_snapshot_get_info(run), to);
	const struct bctr_counter *cell;

	for (size_t i = 0; !err && (cell = bctr_snapshot_counter(run, i)); i++)
		if (!fold(sites, cell))
			err = bctr_snapshot_add_counter(*to, cell);
	for (size_t i = 0; !err && i < sites->n; i++)
		err = add_site(*to, sites->entries[i]);
	for (size_t i = 0; !err && bctr_snapshot_gauge(run, i); i++)
		err = bctr_snapshot_add_gauge(*to, bctr_snapshot_gauge(run, i));
	for (size_t i = 0; !err && bctr_snapshot_event(run, i); i++)
		err = bctr_snapshot_add_event(*to, bctr_snapshot_event(run, i));
	return err;
}

enum status fold_addresses(const struct bctr_snapshot *run,
			   struct bctr_snapshot **folded)
{
	struct tally sites = { 0 };
	enum status status = find_sites(&sites, run);

	*folded = NULL;
	if (!status && sites.n && copy(folded, run, &sites)) {
		status = fail("%s", bctr_last_error());
		bctr_snapshot_free(*folded);
		*folded = NULL;
	}
	tally_clear(&sites);
	return status;
}

bool has_folded_cell(const struct tally *rows)
{
	for (size_t i = 0; i < rows->n; i++) {
		const struct tally_key *key = rows->entries[i];

		if (!strcmp(key->label, FOLDED_LABEL))
			return true;
	}
	return false;
}
