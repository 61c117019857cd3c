// SPDX-License-Identifier: MIT
/* The counters of a scope: registering, placing and reading them. */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/block.h"
#include "lib/core/process.h"
#include "lib/family/handle.h"
#include "lib/scope/labels.h"

#include <string.h>

struct wanted {
	const char *name;
	enum bctr_cell kind;
	uint32_t n_cells;
	const char *const *labels;
	const void *shape;
	size_t shape_size;
};

/* Most scopes register the same literals. That saves a third of their cost. */
static int find_sum(struct scope_group *group, const char *name, bctr_id *sum)
{
	bctr_id *recent = &group->recent_sums[(uintptr_t)name % RECENT_SUMS];
	int err = 0;

	if (!name || !*recent || strcmp(bctr_counter(*recent)->name, name) != 0)
		err = bctr_register(group->text, name, recent);
	*sum = *recent;
	return err;
}

/* *loan is NULL after an error. bctr_register() has noted its own refusal. */
static int take_locked(struct bctr_scope *handle, const struct wanted *wanted,
		       struct store_loan **loan)
{
	struct store_scope *scope = bctr_live_scope(handle);
	bctr_id sum;
	int err;

	*loan = NULL;
	if (!scope)
		return bctr_note_refusal(
			bctr_fail(ESTALE, "\"%.60s\" cannot be registered: %s",
				  wanted->name ?: "", bctr_last_error()));
	err = find_sum(scope->owner, wanted->name, &sum);
	if (err)
		return err;
	err = bctr_loan_take(scope, sum, wanted->kind, wanted->n_cells, loan);
	for (uint32_t i = 0; !err && wanted->labels && i + 1 < wanted->n_cells;
	     i++)
		err = bctr_loan_label(*loan, i, wanted->labels[i]);
	if (!err && wanted->shape && !(*loan)->shape) {
		(*loan)->shape =
			bctr_bytes_new(wanted->shape, wanted->shape_size);
		err = (*loan)->shape ? 0 :
				       bctr_fail_memory("a scope's profile");
	}
	if (err)
		*loan = NULL;
	return bctr_note_refusal(err);
}

static int take(struct bctr_scope *scope, const struct wanted *wanted,
		bctr_id *first)
{
	struct store_loan *loan = NULL;
	int err = 0;

	if (scope) {
		bctr_scopes_lock();
		err = take_locked(scope, wanted, &loan);
		unlock_scopes();
	}
	*first = loan ? loan->first : 0;
	return err;
}

int bctr_scope_register(struct bctr_scope *scope, const char *name, bctr_id *id)
{
	if (!id)
		return bctr_note_refusal(
			bctr_fail_null("the place for the id"));
	return take(scope, &(struct wanted){ name, .n_cells = 1 }, id);
}

/* `err` is that of the caller's own checks. */
static int take_cells(int err, struct bctr_scope *scope,
		      const struct wanted *wanted,
		      const struct bctr_family_options *options,
		      struct bctr_family *cells)
{
	bctr_id first = 0;

	bctr_first_use();
	if (!err &&
	    (wanted->n_cells < 2 || wanted->n_cells > BCTR_MAX_SCOPE_CELLS))
		err = bctr_fail(EINVAL,
				"a family in a scope has from 1 to %u indices",
				BCTR_MAX_SCOPE_CELLS - 1);
	err = bctr_note_refusal(err) ?: take(scope, wanted, &first);
	if (first && options && options->label)
		err = bctr_note_refusal(bctr_loan_add_labeller(first, options));
	*cells = (struct bctr_family){ first, wanted->n_cells - 1 };
	if (err || !first)
		*cells = bctr_sink_handle(wanted->n_cells);
	return err;
}

int bctr_scope_family_register(struct bctr_scope *scope, const char *name,
			       uint32_t n,
			       const struct bctr_family_options *given,
			       struct bctr_family *family)
{
	struct bctr_family_options options = { 0 };
	int err = bctr_read_sized(&options, given, label_arg, "family options");
	const struct wanted wanted = { name, BCTR_CELL_FAMILY, n + 1,
				       .labels = options.labels };

	if (!family)
		return bctr_note_refusal(
			bctr_fail_null("the place for the family"));
	return take_cells(err, scope, &wanted, &options, family);
}

int bctr_scope_add_shape(struct bctr_scope *scope, const char *name,
			 uint32_t n_cells, const void *shape, size_t size,
			 struct bctr_family *cells)
{
	const struct wanted wanted = { name,	    BCTR_CELL_FAMILY,
				       n_cells + 1, NULL,
				       shape,	    size };

	return take_cells(
		size > MAX_SHAPE_SIZE ?
			bctr_fail(E2BIG,
				  "a function's description is past 4 MiB") :
			0,
		scope, &wanted, NULL, cells);
}

int bctr_scope_type_profile_register(
	struct bctr_scope *scope, const char *name,
	const struct bctr_type_profile_options *given,
	struct bctr_type_profile *profile)
{
	struct bctr_family_options labels = { 0 };
	struct wanted wanted = { name, BCTR_CELL_TYPE_PROFILE,
				 .n_cells = BCTR_MAX_TYPE_ROWS + 2 };
	uint32_t n;
	int err;

	if (!profile)
		return bctr_note_refusal(
			bctr_fail_null("the place for the type profile"));
	err = bctr_read_type_options(given, &labels, &n);
	wanted.n_cells = err ? wanted.n_cells : n + 1;
	err = take_cells(err, scope, &wanted, &labels, &profile->cells);
	bctr_find_keys(profile);
	return err;
}

static int find_cell(struct bctr_scope *handle, bctr_id id,
		     struct store_loan **loan)
{
	struct store_scope *scope = bctr_live_scope(handle);

	if (!scope)
		return -ESTALE;
	*loan = id && id < bctr_slots_in_use() ? loan_of(id) : NULL;
	if (*loan && (*loan)->scope_serial == scope->serial &&
	    id - (*loan)->first < (*loan)->n_cells)
		return 0;
	return bctr_fail(EINVAL, "the id %u is not one of that scope's", id);
}

int bctr_scope_locate(struct bctr_scope *scope, bctr_id id, const char *file,
		      uint32_t line)
{
	struct store_loan *loan;
	int err;

	if (!scope || !id || bctr_is_in_sink(id))
		return 0;
	bctr_scopes_lock();
	err = find_cell(scope, id, &loan);
	if (!err) {
		struct store_cell *cell = &loan->cells[id - loan->first];
		chunk_ref old = cell->file;

		cell->file = file && file[0] ? bctr_text_new(file) : 0;
		cell->line = line;
		bctr_chunk_free(old);
		if (file && file[0] && !cell->file)
			err = bctr_fail_memory("a file's name");
	}
	unlock_scopes();
	return err;
}

int bctr_scope_patch_shape(struct bctr_scope *scope, bctr_id first,
			   size_t offset, const void *bytes, size_t size)
{
	struct store_bytes *shape;
	struct store_loan *loan;
	int err;

	if (!scope)
		return 0;
	bctr_scopes_lock();
	err = find_cell(scope, first, &loan);
	shape = err ? NULL : chunk_at(loan->shape);
	if (shape && offset <= shape->length && size <= shape->length - offset)
		memcpy(shape->bytes + offset, bytes, size);
	else if (!err)
		err = bctr_fail(EINVAL,
				"that is no part of a function's description");
	unlock_scopes();
	return err;
}

static int read_counts(const struct store_scope *scope, uint64_t *counts,
		       size_t n)
{
	size_t found = 0;

	if (n)
		bctr_loans_measure(chunk_at(scope->loans), true);
	for_each_loan(loan, scope)
		for (uint32_t i = 0; i < loan->n_cells; i++, found++)
			if (found < n)
				counts[found] =
					loan->cells[i].last -
					load_relaxed(&loan->cells[i].base);
	return (int)found;
}

int bctr_scope_read(struct bctr_scope *handle, uint64_t *counts, size_t n)
{
	struct store_scope *scope;
	int result;

	if (n && !counts)
		return bctr_fail_null("the array of counts");
	if (n)
		memset(counts, 0, n * sizeof(*counts));
	if (!handle)
		return 0;
	bctr_scopes_lock();
	scope = bctr_live_scope(handle);
	result = scope ? read_counts(scope, counts, n) : -ESTALE;
	unlock_scopes();
	return result;
}
