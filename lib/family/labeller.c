// SPDX-License-Identifier: MIT
/*
 * Label callbacks. A family outlives those who registered it, and may have
 * several.
 */
#include "lib/base/error.h"
#include "lib/callback/callback.h"
#include "lib/family/label.h"

#include <stdlib.h>
#include <string.h>

static atomic_bool has_labellers;

void bctr_ask_for_label(struct callback *callback, uint64_t key,
			char answer[LABEL_SIZE])
{
	const char *text;
	size_t length;

	answer[0] = '\0';
	text = ((bctr_label_fn)callback->function)(key, answer, LABEL_SIZE,
						   callback->arg);
	callback->progress++;
	answer[BCTR_MAX_NAME] = '\0';
	length = text ? strnlen(text, BCTR_MAX_NAME) : 0;
	memmove(answer, text ?: "", length);
	answer[length] = '\0';
}

static void label_cell(struct callback *callback, bctr_id id)
{
	char answer[LABEL_SIZE];

	bctr_ask_for_label(callback, bctr_cell_key(id), answer);
	if (answer[0] && bctr_label_by_callback(id, answer))
		bctr_labels_lost++;
}

/*
 * A snapshot has marked the cells that it needs. A last call has none to go by.
 */
static void label_cells(struct callback *callback, bool is_last)
{
	const struct family *family = callback->subject;

	for (bctr_id id = family->first; id < family->first + family->n; id++) {
		struct counter *cell = bctr_counter(id);

		if (!bctr_label_of(id) &&
		    (cell->has_counted ||
		     (is_last && (cell->static_count || bctr_read(id)))))
			label_cell(callback, id);
	}
}

void bctr_mark_counted_cells(void)
{
	size_t n = has_labellers ? bctr_slots_in_use() : 0;
	uint64_t *totals = n ? malloc(n * sizeof(*totals)) : NULL;

	if (totals)
		bctr_read_all(totals, n);
	for (bctr_id id = 1; totals && id < n; id++)
		if (totals[id] && bctr_counter(id)->family)
			store_relaxed(&bctr_counter(id)->has_counted, true);
	free(totals);
}

int bctr_add_labeller(struct family *family, bctr_label_fn label, void *arg)
{
	const struct callback model = { label_cells, (any_function)label, arg,
					family,
					.siblings = &family->labellers };
	int err;

	if (!label)
		return 0;
	has_labellers = true;
	err = bctr_callback_add(&model, false);
	return err == -EALREADY ? 0 : err;
}

int bctr_label_release(bctr_label_fn label, void *arg)
{
	unsigned int lost = bctr_labels_lost;

	if (!label)
		return bctr_fail_null("the label callback");
	if (bctr_in_callback())
		return bctr_fail(EDEADLK, "a callback cannot release one");
	bctr_callbacks_remove(&(struct callback){ .function =
							  (any_function)label,
						  .arg = arg },
			      true);
	return lost == bctr_labels_lost ? 0 : bctr_fail_memory("a label");
}
