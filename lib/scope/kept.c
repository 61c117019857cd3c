// SPDX-License-Identifier: MIT
/*
 * What is left of a released scope. The hottest of each group keep their rows.
 */
#include "lib/core/block.h"
#include "lib/core/process.h"
#include "lib/scope/scope.h"

#include <string.h>

static uint64_t weight_at(const struct scope_group *group, size_t place)
{
	return ((struct store_scope *)chunk_at(group->kept[place]))->weight;
}

static void swap(struct scope_group *group, size_t a, size_t b)
{
	chunk_ref ref = group->kept[a];

	group->kept[a] = group->kept[b];
	group->kept[b] = ref;
}

static void join_heap(struct scope_group *group, chunk_ref ref)
{
	size_t at = 0;

	if (group->n_kept < BCTR_KEPT_SCOPES) {
		group->kept[at = group->n_kept++] = ref;
		for (; at &&
		       weight_at(group, at) < weight_at(group, (at - 1) / 2);
		     at = (at - 1) / 2)
			swap(group, at, (at - 1) / 2);
		return;
	}
	bctr_scope_drop_rows(group->kept[0]);
	group->kept[0] = ref;
	for (size_t child; (child = 2 * at + 1) < group->n_kept; at = child) {
		child += child + 1 < group->n_kept &&
			 weight_at(group, child + 1) < weight_at(group, child);
		if (weight_at(group, at) <= weight_at(group, child))
			break;
		swap(group, at, child);
	}
}

/* Frees it, and the parents that were left only for its sake. */
static void free_if_childless(chunk_ref ref)
{
	for (struct store_scope *scope = chunk_at(ref);
	     scope && scope->state == SCOPE_PARENT && !scope->n_children;) {
		const struct store_scope old = *scope;

		bctr_chunk_free(ref);
		bctr_chunk_free(old.name);
		bctr_chunk_free(old.file);
		ref = old.parent;
		scope = chunk_at(ref);
		if (scope)
			scope->n_children--;
	}
}

static void free_copies(chunk_ref ref, bool with_texts)
{
	for (chunk_ref next; ref; ref = next) {
		struct store_loan *copy = chunk_at(ref);

		next = copy->next;
		if (with_texts)
			bctr_loan_free_texts(copy);
		bctr_chunk_free(ref);
	}
}

void bctr_scope_drop_rows(chunk_ref ref)
{
	struct store_scope *scope = chunk_at(ref);
	chunk_ref copies = scope->loans;

	scope->state = SCOPE_PARENT;
	scope->loans = 0;
	free_copies(copies, true);
	free_if_childless(ref);
}

/* Returns the first of the copies, which have the texts now; or 0. */
static chunk_ref copy_loans(struct store_scope *scope)
{
	chunk_ref first = 0, *link = &first;

	for_each_loan(loan, scope) {
		size_t size =
			sizeof(*loan) + loan->n_cells * sizeof(loan->cells[0]);
		struct store_loan *copy =
			chunk_at(*link = bctr_chunk_new(size, false));

		if (!copy) {
			free_copies(first, false);
			return 0;
		}
		memcpy(&copy->chunk + 1, &loan->chunk + 1,
		       size - sizeof(loan->chunk));
		for (uint32_t i = 0;
		     loan->cell_kind == BCTR_CELL_TYPE_PROFILE &&
		     i < loan->n_cells;
		     i++)
			copy->cells[i].key =
				read_slot(bctr_shared_keys(), loan->first + i);
		copy->next = 0;
		link = &copy->next;
		finish_chunk(&copy->chunk, CHUNK_KEPT_LOAN);
	}
	for_each_loan(loan, scope) {
		loan->shape = 0;
		for (uint32_t i = 0; i < loan->n_cells; i++)
			loan->cells[i].label = loan->cells[i].file = 0;
	}
	return first;
}

static uint64_t weigh(const struct store_scope *scope)
{
	uint64_t weight = 0;

	for_each_loan(loan, scope) {
		weight += loan->earlier;
		for (uint32_t i = 0; i < loan->n_cells; i++)
			weight += loan->cells[i].last -
				  load_relaxed(&loan->cells[i].base);
	}
	return weight;
}

void bctr_scope_retire(chunk_ref ref)
{
	struct store_scope *scope = chunk_at(ref);
	struct scope_group *group = scope->owner;
	chunk_ref copies = 0;

	bctr_loans_measure(chunk_at(scope->loans), true);
	scope->weight = weigh(scope);
	if (scope->weight >
	    (group->n_kept < BCTR_KEPT_SCOPES ? 0 : weight_at(group, 0)))
		copies = copy_loans(scope);
	for_each_loan(loan, scope)
		bctr_loan_free_texts(loan);
	bctr_loans_return(scope);
	scope->forks = bctr_process.forks;
	scope->state = copies ? SCOPE_KEPT : SCOPE_PARENT;
	scope->loans = copies;
	if (copies)
		join_heap(group, ref);
	else
		free_if_childless(ref);
}
