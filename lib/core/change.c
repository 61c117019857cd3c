// SPDX-License-Identifier: MIT
/*
 * Why the registry needs no lock.
 *
 * A change is described in full, and then takes place in one step: a swap of
 * `latest`, which fails if another came first. Whoever wants to make the next
 * one first carries out the effects of this one. Each effect fills an empty
 * place with the only value that it can have, so any number of threads may do
 * them at once, however late.
 *
 * So no one waits for a thread that a signal has interrupted, or that a fork
 * has left behind. A lock would need signals blocked, and those two system
 * calls take longer than all the rest of a registration.
 */
#include "lib/core/change.h"
#include "lib/base/pages.h"
#include "lib/core/index.h"

#include <benchctr/init.h>

#define COUNTERS_PER_CHUNK 1024
#define CHUNK_SIZE (COUNTERS_PER_CHUNK * sizeof(struct counter))

/* Publishes a value, or else sees all that came before it. Pairs with itself.
 */
#define fill(place, value)                                                \
	({                                                                \
		__typeof__(value) empty_ = NULL;                          \
		__atomic_compare_exchange_n(place, &empty_, value, false, \
					    __ATOMIC_SEQ_CST,             \
					    __ATOMIC_SEQ_CST);            \
	})

static struct change nothing_yet = { .slots = 1, .is_done = true };
static struct change *_Atomic latest = &nothing_yet;
static struct counter *chunks[BCTR_MAX_CAPACITY / COUNTERS_PER_CHUNK];
static _Atomic uint64_t slots_in_use = 1;

size_t bctr_slots_in_use(void)
{
	/* Before the counters are read. Pairs with add_counters(). */
	return load_acquire(&slots_in_use);
}

struct counter *bctr_counter(bctr_id id)
{
	return &chunks[id / COUNTERS_PER_CHUNK][id % COUNTERS_PER_CHUNK];
}

bool bctr_change_reserve(bctr_id first, bctr_id last)
{
	for (size_t i = first / COUNTERS_PER_CHUNK;
	     i <= last / COUNTERS_PER_CHUNK; i++) {
		struct counter *chunk;

		/* Before the chunk is used. Pairs with fill(). */
		if (__atomic_load_n(&chunks[i], __ATOMIC_ACQUIRE))
			continue;
		chunk = bctr_map(CHUNK_SIZE);
		if (!chunk)
			return false;
		if (!fill(&chunks[i], chunk))
			bctr_unmap(chunk, CHUNK_SIZE);
	}
	return true;
}

static void add_counters(const struct change *change)
{
	struct family *family = change->family;
	const char *group = change->group, *name = change->text;

	for (bctr_id id = family ? family->first : change->id; id <= change->id;
	     id++) {
		struct counter *counter = bctr_counter(id);

		fill(&counter->group, group);
		fill(&counter->name, name);
		if (family)
			fill(&counter->family, family);
	}
	/* Publishes the counters. Pairs with bctr_slots_in_use(). */
	tsan_release(&slots_in_use);
	raise_to(&slots_in_use, change->slots);
}

static void add_label(const struct change *change)
{
	const char *_Atomic *label = &bctr_counter(change->id)->label;
	const char *none = NULL;

	/* Publishes the text. Pairs with bctr_label_of(). */
	tsan_release(label);
	atomic_compare_exchange_strong(label, &none, change->text);
}

static void carry_out(struct change *change)
{
	if (change->group)
		add_counters(change);
	else
		add_label(change);
	bctr_index_add(change->index, change->id);
	/* Publishes the effects. Pairs with bctr_change_latest(). */
	store_release(&change->is_done, true);
}

struct change *bctr_change_latest(void)
{
	/* Before its description is read. Pairs with bctr_change_commit(). */
	struct change *change = load_acquire(&latest);

	/* Before its effects are read. Pairs with carry_out(). */
	if (!load_acquire(&change->is_done))
		carry_out(change);
	return change;
}

bool bctr_change_commit(struct change *before, struct change *change)
{
	/* Publishes the description. Pairs with bctr_change_latest(). */
	tsan_release(&latest);
	if (!atomic_compare_exchange_strong(&latest, &before, change))
		return false;
	carry_out(change);
	return true;
}
