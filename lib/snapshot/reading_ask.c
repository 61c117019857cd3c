// SPDX-License-Identifier: MIT
/*
 * Asking the host's callbacks for a reading. Its rows may be made much later,
 * so all cells that have counted get their labels now.
 */
#include "lib/base/error.h"
#include "lib/callback/callback.h"
#include "lib/core/process.h"
#include "lib/family/label.h"
#include "lib/snapshot/reading.h"

#include <benchctr/init.h>

/* A bit for each id that is known to need no label, or to have its own. */
static _Atomic uint64_t named[BCTR_MAX_CAPACITY / 64];

/* Those from `id` to the end of its word that may lack one, from bit 0. */
static uint64_t unnamed_from(size_t id)
{
	/* Before the labels are read. Pairs with lacks_label(). */
	return ~load_acquire(&named[id / 64]) >> id % 64;
}

static bool lacks_label(bctr_id id)
{
	const struct family *family = bctr_counter(id)->family;

	if (family && !family->loan && !bctr_label_of(id))
		return true;
	/* After the label was seen. Pairs with unnamed_from(). */
	tsan_release(&named[id / 64]);
	atomic_fetch_or(&named[id / 64], UINT64_C(1) << id % 64);
	return false;
}

/* The next cell that has changed and has no label, or else now->n. */
static size_t next_unlabelled(const struct totals *now,
			      const struct totals *then, size_t id)
{
	for (; id < now->n; id = (id | 63) + 1) {
		if (unnamed_from(id))
			id = bctr_next_change(now, then, id);
		for (uint64_t rest = id < now->n ? unnamed_from(id) : 0; rest;
		     rest &= rest - 1) {
			size_t at = id + __builtin_ctzll(rest);

			if (total_at(now, at) != total_at(then, at) &&
			    lacks_label(at))
				return at;
		}
	}
	return now->n;
}

static int label_changed(const struct totals *now, const struct totals *then)
{
	const size_t first = next_unlabelled(now, then, 1);
	unsigned int lost = bctr_labels_lost;
	char stand_in[LABEL_SIZE];
	bool all_were_asked;
	size_t id;

	if (first == now->n)
		return 0;
	for (id = first; id < now->n; id = next_unlabelled(now, then, id + 1))
		store_relaxed(&bctr_counter(id)->has_counted, true);
	all_were_asked = bctr_callbacks_ask_only(CALLBACK_LABELS);
	if (lost != bctr_labels_lost)
		return bctr_fail_memory("a label");
	/* Those that got no answer keep their numbers. */
	for (id = first; id < now->n; id = next_unlabelled(now, then, id + 1))
		if (bctr_resolve_label(id, all_were_asked, stand_in) < 0)
			return -ENOMEM;
	return 0;
}

int bctr_reading_ask(struct reading *reading, enum asking asking)
{
	bool wants_gauges = !reading->is_of_one_thread;
	uint64_t asked_ns =
		bctr_process.start_ns + reading->rest->info.elapsed_ns;
	int err = 0;

	/* That was a snapshot, which has asked already. */
	if (reading->rest->by_thread)
		return 0;
	if (asking != ASK_NONE && bctr_has_callbacks()) {
		int cancel = forbid_cancel();

		/* A cell that has gone back to 0 has a delta. */
		err = label_changed(&reading->now, &(struct totals){ 0 }) ?:
			      label_changed(&reading->now, &reading->origin);
		if (wants_gauges)
			bctr_callbacks_ask_only(CALLBACK_GAUGE);
		restore_cancel(cancel);
	}
	if (err || !wants_gauges)
		return err;
	return bctr_snapshot_add_gauges(reading->rest, asking, asked_ns);
}
