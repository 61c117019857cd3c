// SPDX-License-Identifier: MIT
#include "lib/scope/labels.h"
#include "lib/callback/callback.h"
#include "lib/family/handle.h"
#include "lib/family/label.h"

int bctr_loan_label(struct store_loan *loan, uint32_t index, const char *text)
{
	struct store_cell *cell = &loan->cells[index];

	if (!text || !text[0] || cell->label)
		return 0;
	cell->label = bctr_text_new(text);
	return cell->label ? 0 : bctr_fail_memory("a label");
}

/* A release waits for this, so the loan stays, though the lock is dropped. */
static void label_scope_cells(struct callback *callback, bool is_last)
{
	struct store_loan *loan = callback->subject;

	if (!bctr_heap_lock_to_read())
		return;
	bctr_scopes_begin_change();
	bctr_loans_measure(loan, false);
	for (uint32_t i = 0; i + 1 < loan->n_cells; i++) {
		char answer[LABEL_SIZE];
		uint64_t key;

		if (loan->cells[i].label ||
		    loan->cells[i].last == load_relaxed(&loan->cells[i].base))
			continue;
		key = bctr_cell_key(loan->first + i);
		/* A reset has freed the row, and one count was under way. */
		if (i && !key)
			continue;
		unlock_scopes();
		bctr_ask_for_label(callback, key, answer);
		bctr_scopes_lock();
		if (key == bctr_cell_key(loan->first + i))
			bctr_loan_label(loan, i, answer);
	}
	unlock_scopes();
}

int bctr_loan_add_labeller(bctr_id first,
			   const struct bctr_family_options *options)
{
	struct family *family = bctr_counter(first)->family;
	const struct callback model = { label_scope_cells,
					(any_function)options->label,
					options->label_arg, family->loan,
					.siblings = &family->labellers };
	int err = bctr_callback_add(&model, false);

	return err == -EALREADY ? 0 : err;
}

static void reset(struct store_loan *loan)
{
	bctr_loans_measure(loan, false);
	for (uint32_t i = 0; i < loan->n_cells; i++) {
		struct store_cell *cell = &loan->cells[i];
		chunk_ref label = cell->label;

		loan->earlier += cell->last - load_relaxed(&cell->base);
		cell->label = 0;
		bctr_chunk_free(label);
	}
	bctr_loan_restart(loan);
}

int bctr_type_profile_reset(const struct bctr_type_profile *profile)
{
	const struct bctr_family *cells = profile ? &profile->cells : NULL;
	int err;

	bctr_scopes_lock();
	err = check_handle(cells, BCTR_CELL_TYPE_PROFILE, "the type profile");
	if (!err && cells->n && !loan_of(cells->first))
		err = bctr_fail(
			EINVAL,
			"only a type profile in a scope can be reset, as the cells of others keep their totals and labels");
	if (!err && cells->n)
		reset(loan_of(cells->first));
	unlock_scopes();
	return err;
}
