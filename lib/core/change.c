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
#include "lib/core/index.h"
#include "lib/core/names.h"

static struct change nothing_yet = { .slots = 1, .is_done = true };
static struct change *_Atomic latest = &nothing_yet;

static void add_label(const struct change *change)
{
	const char *_Atomic *label = &bctr_counter(change->id)->label;
	const char *none = NULL;

	/* Publishes the text. Pairs with bctr_label_of(). */
	tsan_release(label);
	atomic_compare_exchange_strong(label, &none, change->name->text);
}

static void carry_out(struct change *change)
{
	bctr_names_publish(change->name, change->id);
	if (change->name->kind == NAME_LABEL)
		add_label(change);
	else
		bctr_counters_add(change->id, change->name->text,
				  second_text(change->name), change->family);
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
