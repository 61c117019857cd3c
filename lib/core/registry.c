// SPDX-License-Identifier: MIT
/*
 * Gives out ids, and keeps what is known of each. Counters are complete before
 * they are published, and are never moved or freed.
 */
#include "lib/core/registry.h"
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/core/block.h"
#include "lib/core/change.h"
#include "lib/core/index.h"
#include "lib/core/name.h"
#include "lib/core/names.h"
#include "lib/core/process.h"

#include <benchctr/counter.h>
#include <string.h>

pthread_mutex_t bctr_scope_lock = PTHREAD_MUTEX_INITIALIZER;
static struct shared_arena registry_arena;

static struct change *new_change(unsigned int kind, uint32_t n,
				 const char *first, const char *second)
{
	struct change *change =
		bctr_shared_arena_alloc(&registry_arena, sizeof(*change));

	if (change)
		change->name = bctr_names_add(kind, n, first, second);
	return change && change->name ? change : NULL;
}

/* What is asked for. `change` lasts from one try to the next. */
struct wanted_name {
	const char *group, *name;
	enum bctr_cell kind;
	uint32_t n;
	struct change *change;
	struct store_loan *loan;
};

static struct change *describe(const struct wanted_name *wanted)
{
	struct change *change = new_change(
		wanted->loan ? NAME_RANGE : name_kind_of(wanted->kind),
		wanted->n, wanted->group, wanted->name);

	if (change && (wanted->kind || wanted->loan)) {
		change->family = bctr_shared_arena_alloc(&registry_arena,
							 sizeof(struct family));
		if (!change->family)
			return NULL;
		change->family->kind = wanted->kind;
		change->family->n = wanted->n;
		change->family->loan = wanted->loan;
	}
	return change;
}

static int fail_full(const struct wanted_name *wanted, size_t slots)
{
	if (wanted->kind)
		return bctr_fail(
			ENOSPC,
			"\"%.40s/%.60s\" takes %zu slots, and the registry has %zu left of its capacity of %zu",
			wanted->group, wanted->name, (size_t)wanted->n + 1,
			bctr_process.capacity - slots, bctr_process.capacity);
	return bctr_fail(
		ENOSPC,
		"the registry is full at its capacity of %zu slots, so \"%.40s/%.60s\" is not counted",
		bctr_process.capacity, wanted->group, wanted->name);
}

/* Leaves *id at 0 if another change came first. */
static int try_append(struct wanted_name *wanted, struct change *latest,
		      bctr_id *id)
{
	size_t last = (size_t)latest->slots + wanted->n;
	struct change *change;

	if (last >= bctr_process.capacity)
		return fail_full(wanted, latest->slots);
	change = wanted->change ?: describe(wanted);
	if (!change || !bctr_counters_reserve(latest->slots, last) ||
	    !bctr_blocks_reach(last + 1))
		return bctr_fail_memory("another counter");
	wanted->change = change;
	change->id = last;
	change->slots = last + 1;
	if (change->family)
		change->family->first = latest->slots;
	change->index =
		bctr_index_with_room(latest->index, latest->slots, last);
	if (!change->index)
		return bctr_fail_memory("another counter");
	if (bctr_change_commit(latest, change))
		*id = last;
	else if (change->index != latest->index)
		bctr_index_discard(change->index);
	return 0;
}

static int check_same_shape(bctr_id id, enum bctr_cell kind, uint32_t n)
{
	static const char *const kinds[] = {
		[BCTR_CELL_NONE] = "counter",
		[BCTR_CELL_FAMILY] = "family",
		[BCTR_CELL_HISTOGRAM] = "histogram",
		[BCTR_CELL_TYPE_PROFILE] = "type profile",
		[BCTR_CELL_DISTRIBUTION] = "distribution",
	};
	static const struct family plain;
	const struct counter *counter = bctr_counter(id);
	const struct family *family = counter->family ?: &plain;

	if (family->kind == kind && family->n == n)
		return 0;
	return bctr_fail(EEXIST, "\"%.40s/%.60s\" is a %s%s already",
			 counter->group, counter->name, kinds[family->kind],
			 family->kind == kind ? " of another size" : "");
}

/* Sets *last only if it succeeds, and the group is on. */
static int find_or_append(const char *group, const char *name,
			  enum bctr_cell kind, uint32_t n, bctr_id *last)
{
	struct wanted_name wanted = { group, name, kind, .n = n };
	bctr_id id = 0;
	int err;

	bctr_first_use();
	err = bctr_check_pair(group, name);
	if (err || bctr_group_is_off(group))
		return err;
	while (!id && !err) {
		struct change *latest = bctr_change_latest();

		id = bctr_index_find(latest->index, group, name, NULL);
		if (!id)
			err = try_append(&wanted, latest, &id);
	}
	err = err ?: check_same_shape(id, kind, n);
	if (!err)
		*last = id;
	return err;
}

int bctr_register(const char *group, const char *name, bctr_id *id)
{
	if (!id)
		return bctr_note_refusal(
			bctr_fail_null("the place for the id"));
	*id = 0;
	return bctr_note_refusal(
		find_or_append(group, name, BCTR_CELL_NONE, 0, id));
}

int bctr_register_cells(const char *group, const char *name,
			enum bctr_cell kind, uint32_t n, struct family **family)
{
	bctr_id last = 0;
	int err = find_or_append(group, name, kind, n, &last);

	*family = last ? bctr_counter(last)->family : NULL;
	return err;
}

int bctr_register_range(struct store_loan *loan)
{
	struct counter *sum = bctr_counter(loan->sum);
	struct wanted_name wanted = { sum->group, sum->name,
				      .n = loan->capacity - 1, .loan = loan };
	bctr_id last = 0;
	int err = 0;

	bctr_has_ranges = true;
	while (!last && !err)
		err = try_append(&wanted, bctr_change_latest(), &last);
	if (err)
		return err;
	loan->first = last - wanted.n;
	bctr_counter(last)->family->older_range = sum->newest_range;
	/* Publishes the range. Pairs with read_ranges(). */
	store_release(&sum->newest_range, loan->first);
	return 0;
}

static bctr_id find_label(const struct change *latest, bctr_id id,
			  const char *label)
{
	return bctr_index_find(latest->index, bctr_counter(id)->group,
			       bctr_counter(id)->name, label);
}

bool bctr_label_is_taken(bctr_id id, const char *label)
{
	return find_label(bctr_change_latest(), id, label);
}

int bctr_set_label(bctr_id id, const char *label, const char *source)
{
	struct change *latest, *change = NULL;

	do {
		bool is_taken;

		latest = bctr_change_latest();
		/* In this order, as it may be this cell that has taken it. */
		is_taken = find_label(latest, id, label);
		if (bctr_label_of(id))
			return 0;
		if (is_taken)
			return -EEXIST;
		change = change ?: new_change(NAME_LABEL, 0, label, source);
		if (!change)
			return bctr_fail_memory("a label");
		change->id = id;
		change->slots = latest->slots;
		change->index = latest->index;
	} while (!bctr_change_commit(latest, change));
	return 0;
}

uint64_t bctr_fingerprint(void)
{
	size_t slots = bctr_slots_in_use();
	uint64_t hash = PAIR_HASH_START;

	for (bctr_id id = 1; id < slots; id++) {
		const struct counter *counter = bctr_counter(id);

		hash = bctr_hash_pair(hash, counter->group, counter->name);
		/* No name is empty. Labels are left out: they come late. */
		if (counter->family)
			hash = bctr_hash_pair(
				hash + (loan_of(id) ?
						NAME_RANGE :
						name_kind_of(
							counter->family->kind)),
				"", "");
	}
	return hash;
}
