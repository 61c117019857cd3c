// SPDX-License-Identifier: MIT
/* A snapshot's units and descriptions, and which rows are alike. */
#include "lib/base/buckets.h"
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/name.h"
#include "lib/snapshot/snapshot.h"

#include <string.h>

static struct bctr_description *
find_described(const struct bctr_snapshot *snapshot, const char *group,
	       const char *name)
{
	const struct bctr_counter *row;

	if (!snapshot->described.n)
		return NULL;
	row = bctr_table_find(&snapshot->described,
			      &(struct bctr_counter){ .group = group,
						      .name = name });
	return row ? &snapshot->descriptions[row->key] : NULL;
}

int bctr_snapshot_put_description(void *to, const struct bctr_description *new)
{
	struct bctr_snapshot *snapshot = to;
	struct bctr_description *all =
		find_described(snapshot, new->group, new->name);
	const struct bctr_counter row = { .group = new->group,
					  .name = new->name,
					  .key = snapshot->described.n };

	if (all) {
		*all = *new;
		return 0;
	}
	all = bctr_grow(snapshot->descriptions, row.key, sizeof(*all));
	if (!all)
		return bctr_fail_memory("a snapshot's descriptions");
	snapshot->descriptions = all;
	all[row.key] = *new;
	return bctr_table_append(&snapshot->described, &row) ? 0 : -ENOMEM;
}

int bctr_snapshot_add_description(struct bctr_snapshot *snapshot,
				  const struct bctr_description *given)
{
	const struct bctr_description *old;
	struct bctr_description new;
	int err = snapshot ? bctr_read_sized(&new, given, text, "description") :
			     bctr_fail_null("the snapshot");

	err = err   ?:
		      bctr_check_description(new.group, new.name, new.unit,
					     new.text);
	err = err ?: bctr_snapshot_complete(snapshot->whole ?: snapshot);
	if (err)
		return err;
	snapshot = snapshot->whole ?: snapshot;
	old = find_described(snapshot, new.group, new.name);
	if (old && !strcmp(old->unit, new.unit ?: "") &&
	    !strcmp(old->text, new.text ?: ""))
		return 0;
	new = (struct bctr_description){
		sizeof(new), bctr_snapshot_keep(snapshot, new.group),
		bctr_snapshot_keep(snapshot, new.name),
		bctr_snapshot_keep(snapshot, new.unit ?: ""),
		bctr_snapshot_keep(snapshot, new.text ?: "")
	};
	if (!new.group || !new.name || !new.unit || !new.text)
		return -ENOMEM;
	return bctr_snapshot_put_description(snapshot, &new);
}

const struct bctr_description *
bctr_snapshot_description(const struct bctr_snapshot *snapshot, size_t index)
{
	if (!snapshot || bctr_snapshot_complete(snapshot) ||
	    index >= snapshot->described.n)
		return NULL;
	return &snapshot->descriptions[index];
}

const struct bctr_description *
bctr_snapshot_find_description(const struct bctr_snapshot *snapshot,
			       const char *group, const char *name)
{
	if (!snapshot || !group || !name ||
	    bctr_snapshot_complete(snapshot->whole ?: snapshot))
		return NULL;
	return find_described(snapshot->whole ?: snapshot, group, name);
}

static const char *unit_in_name(const char *name)
{
	static const char *const units[] = { "ns",	"us",	 "ms",
					     "seconds", "bytes", "words" };
	const char *last = strrchr(name, '_');

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcmp(last ? last + 1 : name, units[i]))
			return units[i];
	return "";
}

const char *bctr_snapshot_unit(const struct bctr_snapshot *snapshot,
			       const char *group, const char *name)
{
	const struct bctr_description *about =
		bctr_snapshot_find_description(snapshot, group, name);

	if (about && about->unit[0])
		return about->unit;
	return name ? unit_in_name(name) : "";
}

struct bctr_counter bctr_title_of(const struct bctr_snapshot *snapshot,
				  const struct bctr_counter *row)
{
	return (struct bctr_counter){
		.group = row->group,
		.name = row->label ? row->name : "",
		.label = is_bucket(row->cell) ?
				 "" :
				 bctr_snapshot_unit(snapshot, row->group,
						    row->name),
		.cell = row->cell,
	};
}
