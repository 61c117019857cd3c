// SPDX-License-Identifier: MIT
/* Ranges of ids: lending them to scopes, reading them, and taking them back. */
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/core/block.h"
#include "lib/core/fallback.h"
#include "lib/core/process.h"
#include "lib/core/view.h"
#include "lib/scope/scope.h"

#include <string.h>

#define BUCKETS 1024
#define N_CAPACITIES 19

/* The ranges of one sum that are not lent, by capacity: a power of two. */
struct spares {
	struct spares *next;
	bctr_id sum;
	uint64_t newest_borrower;
	chunk_ref lists[N_CAPACITIES];
};

static struct spares *loan_buckets[BUCKETS];

static struct spares *spares_of(bctr_id sum)
{
	static struct arena arena;
	struct spares **bucket = &loan_buckets[sum % BUCKETS],
		      *spares = *bucket;

	while (spares && spares->sum != sum)
		spares = spares->next;
	if (spares)
		return spares;
	spares = bctr_arena_alloc(&arena, sizeof(*spares));
	if (spares) {
		spares->sum = sum;
		spares->next = *bucket;
		*bucket = spares;
	}
	return spares;
}

static unsigned int order_of(uint32_t n_cells)
{
	return n_cells > 1 ? 32 - __builtin_clz(n_cells - 1) : 0;
}

static void put_spare_loan(chunk_ref ref)
{
	struct store_loan *loan = chunk_at(ref);
	chunk_ref *list = &loan->owner->lists[order_of(loan->capacity)];

	loan->next = *list;
	*list = ref;
}

/* A child's slots have started from 0. */
static void catch_up(struct store_loan *loan)
{
	if (load_relaxed(&loan->forks) == bctr_process.forks)
		return;
	for (uint32_t i = 0; i < loan->capacity; i++)
		store_relaxed(&loan->cells[i].base, 0);
	loan->earlier = 0;
	loan->forks = bctr_process.forks;
}

static int make_spare(struct spares *spares, unsigned int order)
{
	chunk_ref ref =
		bctr_chunk_new(sizeof(struct store_loan) +
				       (sizeof(struct store_cell) << order),
			       true);
	struct store_loan *loan = chunk_at(ref);

	if (!loan)
		return bctr_fail_memory("a scope's counter");
	loan->sum = spares->sum;
	loan->capacity = 1u << order;
	loan->owner = spares;
	finish_chunk(&loan->chunk, CHUNK_LOAN);
	put_spare_loan(ref);
	return 0;
}

static int find_loan(struct store_scope *scope, bctr_id sum,
		     enum bctr_cell kind, uint32_t n_cells,
		     struct store_loan **found)
{
	for_each_loan(loan, scope) {
		if (loan->sum != sum)
			continue;
		if (loan->cell_kind != kind || loan->n_cells != n_cells)
			return bctr_fail(
				EEXIST,
				"the scope has \"%.60s\" already, of another kind or size",
				bctr_counter(sum)->name);
		*found = loan;
	}
	return 0;
}

static void lend(struct store_scope *scope, chunk_ref ref, enum bctr_cell kind,
		 uint32_t n_cells)
{
	struct store_loan *loan = chunk_at(ref),
			  *last = chunk_at(scope->last_loan);
	struct family *family = bctr_counter(loan->first)->family;

	catch_up(loan);
	loan->next = 0;
	loan->cell_kind = family->kind = kind;
	loan->n_cells = n_cells;
	family->n = n_cells - 1;
	loan->serial = ++bctr_root->scope_serial;
	loan->scope_serial = scope->serial;
	/* After its contents. Pairs with readers outside. */
	__atomic_store_n(last ? &last->next : &scope->loans, ref,
			 __ATOMIC_RELEASE);
	scope->last_loan = ref;
}

int bctr_loan_take(struct store_scope *scope, bctr_id sum, enum bctr_cell kind,
		   uint32_t n_cells, struct store_loan **result)
{
	struct spares *spares = spares_of(sum);
	unsigned int order = order_of(n_cells);
	struct store_loan *loan;
	chunk_ref ref;
	int err = 0;

	*result = NULL;
	if (!spares)
		return bctr_fail_memory("a scope's counter");
	if (spares->newest_borrower >= scope->serial)
		err = find_loan(scope, sum, kind, n_cells, result);
	if (err || *result)
		return err;
	err = spares->lists[order] ? 0 : make_spare(spares, order);
	if (err)
		return err;
	ref = spares->lists[order];
	loan = chunk_at(ref);
	/*
	 * Without ids it stays a spare, so that failures take no more memory.
	 */
	err = loan->first ? 0 : bctr_register_range(loan);
	if (err)
		return err;
	spares->lists[order] = loan->next;
	spares->newest_borrower =
		max_u64(spares->newest_borrower, scope->serial);
	lend(scope, ref, kind, n_cells);
	*result = loan;
	return 0;
}

static void add_block(struct store_loan *loan, bool all, const uint64_t *base)
{
	for (; loan; loan = all ? chunk_at(loan->next) : NULL)
		for (uint32_t i = 0; i < loan->n_cells; i++)
			loan->cells[i].last += read_slot(base, loan->first + i);
}

void bctr_loans_measure(struct store_loan *loans, bool all)
{
	struct view *view = bctr_view_enter();

	for (struct store_loan *loan = loans; loan;
	     loan = all ? chunk_at(loan->next) : NULL) {
		catch_up(loan);
		for (bctr_id id = loan->first; id < loan->first + loan->n_cells;
		     id++)
			loan->cells[id - loan->first].last =
				bctr_fallback_read(id) +
				(id < view->pool_slots ? view->pool[id] : 0);
	}
	for_each_thread(thread)
		if (view_counts(view, thread))
			add_block(loans, all, thread->base);
	bctr_view_leave_quickly(view);
}

void bctr_loan_free_texts(struct store_loan *loan)
{
	chunk_ref shape = loan->shape;

	loan->shape = 0;
	bctr_chunk_free(shape);
	for (uint32_t i = 0; i < loan->n_cells; i++) {
		chunk_ref label = loan->cells[i].label,
			  file = loan->cells[i].file;

		loan->cells[i].label = loan->cells[i].file =
			loan->cells[i].line = 0;
		if (label | file) {
			bctr_chunk_free(label);
			bctr_chunk_free(file);
		}
	}
}

void bctr_loan_restart(struct store_loan *loan)
{
	for (uint32_t i = 0; i < loan->n_cells; i++) {
		store_relaxed(&loan->cells[i].base, loan->cells[i].last);
		if (loan->cell_kind == BCTR_CELL_TYPE_PROFILE)
			clear_slot(bctr_shared_keys(), loan->first + i);
	}
}

/* Their texts have been freed, or have passed to their copies. */
void bctr_loans_return(struct store_scope *scope)
{
	chunk_ref ref = scope->loans;

	scope->loans = scope->last_loan = 0;
	for (chunk_ref next; ref; ref = next) {
		struct store_loan *loan = chunk_at(ref);

		next = loan->next;
		bctr_loan_restart(loan);
		bctr_counter(loan->first)->family->kind = BCTR_CELL_NONE;
		loan->earlier = 0;
		loan->scope_serial = 0;
		put_spare_loan(ref);
	}
}

void bctr_loans_relist(void)
{
	for (size_t i = 0; i < BUCKETS; i++)
		for (struct spares *spares = loan_buckets[i]; spares;
		     spares = spares->next)
			memset(spares->lists, 0, sizeof(spares->lists));
	for_each_chunk(ref) {
		const struct store_loan *loan = chunk_at(ref);

		if (loan->chunk.kind == CHUNK_LOAN && !loan->scope_serial &&
		    loan->first)
			put_spare_loan(ref);
	}
}
