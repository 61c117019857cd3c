// SPDX-License-Identifier: MIT
#include "tools/common/cell_names.h"
#include "lib/base/address.h"

#include <benchctr/type_profile.h>

#define LABEL_SIZE (BCTR_MAX_NAME + 1)
#define SUFFIX_SIZE sizeof(" #18446744073709551615")

/* As a callback gave it. */
struct label {
	struct metric_key key;
	bool is_shared; /* by several cells of one process */
	bool is_owned;
	uint64_t owner; /* the key of the cell that has it plain */
};

/* The label that a key was first seen with. */
struct seen_key {
	struct metric_key key;
	const struct label *label;
};

static bool has_key(const struct metric *cell)
{
	return (cell->cell == BCTR_CELL_FAMILY ||
		cell->cell == BCTR_CELL_TYPE_PROFILE) &&
	       !(cell->flags & BCTR_COUNTER_OVERFLOW);
}

static bool has_address(const struct metric *cell)
{
	return cell->cell == BCTR_CELL_TYPE_PROFILE &&
	       cell->cell_key >= LOWEST_ADDRESS;
}

static const char *suffix_of(char text[SUFFIX_SIZE], enum bctr_cell cell,
			     uint64_t key)
{
	snprintf(text, SUFFIX_SIZE,
		 cell == BCTR_CELL_TYPE_PROFILE ? " #0x%" PRIx64 : " #%" PRIu64,
		 key);
	return text;
}

/* Gives `label` itself, or in `text` what it is without its own key. */
static const char *plain_label(char text[LABEL_SIZE], const char *label,
			       enum bctr_cell cell, uint64_t key)
{
	const char *mark = strrchr(label, '#');
	char suffix[SUFFIX_SIZE];

	if (!mark || mark - label < 2 ||
	    strcmp(mark - 1, suffix_of(suffix, cell, key)) != 0)
		return label;
	snprintf(text, LABEL_SIZE, "%.*s", (int)(mark - 1 - label), label);
	return text;
}

static struct metric_key with_label(const struct metric *cell,
				    const char *label)
{
	return (struct metric_key){ METRIC_COUNTER, cell->key.group,
				    cell->key.name, label };
}

static enum status note_key(struct cell_names *names, const struct metric *cell,
			    const struct label *label)
{
	char suffix[SUFFIX_SIZE];
	struct metric_key key =
		with_label(cell, suffix_of(suffix, cell->cell, cell->cell_key));
	struct seen_key *seen = by_name_get(&names->keys, &key, sizeof(*seen));

	if (!seen)
		return STATUS_FAILED;
	seen->label = seen->label ?: label;
	key.label = "";
	if (seen->label != label &&
	    !by_name_get(&names->renumbered, &key, sizeof(key)))
		return STATUS_FAILED;
	return STATUS_OK;
}

enum status cell_names_learn(struct cell_names *names,
			     const struct bctr_snapshot *snapshot)
{
	char text[LABEL_SIZE];

	for_each_metric(cell, snapshot) {
		struct metric_key key = cell.key;
		struct label *label;

		if (!has_key(&cell))
			continue;
		key.label =
			plain_label(text, key.label, cell.cell, cell.cell_key);
		if (key.label != text && !(cell.flags & BCTR_COUNTER_CALLBACK))
			continue;
		label = by_name_get(&names->labels, &key, sizeof(*label));
		if (!label ||
		    (!has_address(&cell) && note_key(names, &cell, label)))
			return STATUS_FAILED;
		label->is_shared |= key.label == text;
	}
	return STATUS_OK;
}

/* From 1, among the cells with that label. A site's rows lie together. */
static unsigned int place_by_address(const struct bctr_snapshot *snapshot,
				     const struct metric *cell,
				     const char *label)
{
	const size_t rows = BCTR_MAX_TYPE_ROWS + 1, own = cell->next - 1;
	const struct bctr_counter *other;
	unsigned int place = 1;
	char text[LABEL_SIZE];

	for (size_t i = own > rows ? own - rows : 0;
	     i <= own + rows && (other = bctr_snapshot_counter(snapshot, i));
	     i++)
		place += other->key >= LOWEST_ADDRESS &&
			 other->key < cell->cell_key &&
			 !strcmp(other->name, cell->key.name) &&
			 !strcmp(other->group, cell->key.group) &&
			 !strcmp(label, plain_label(text, other->label,
						    other->cell, other->key));
	return place;
}

void cell_names_apply(struct cell_names *names,
		      const struct bctr_snapshot *snapshot, struct metric *cell)
{
	static char text[LABEL_SIZE];
	const struct metric_key family = with_label(cell, "");
	struct metric_key key = cell->key;
	char suffix[SUFFIX_SIZE] = "";
	struct label *label;

	if (!names->labels.n || !has_key(cell))
		return;
	key.label = plain_label(text, key.label, cell->cell, cell->cell_key);
	label = by_name_find(&names->labels, &key);
	if (!label)
		return;
	if (has_address(cell)) {
		unsigned int place =
			label->is_shared ?
				place_by_address(snapshot, cell, key.label) :
				1;

		if (place > 1)
			suffix_of(suffix, BCTR_CELL_FAMILY, place);
	} else {
		if (!label->is_owned && key.label != text) {
			label->is_owned = true;
			label->owner = cell->cell_key;
		}
		if (!label->is_owned ||
		    by_name_find(&names->renumbered, &family))
			return;
		if (label->owner != cell->cell_key)
			suffix_of(suffix, cell->cell, cell->cell_key);
	}
	/* Too long a label stays as the library has cut it. */
	if (strlen(label->key.label) + strlen(suffix) >= sizeof(text))
		return;
	stpcpy(stpcpy(text, label->key.label), suffix);
	cell->key.label = text;
}

void cell_names_clear(struct cell_names *names)
{
	by_name_clear(&names->labels);
	by_name_clear(&names->keys);
	by_name_clear(&names->renumbered);
}
