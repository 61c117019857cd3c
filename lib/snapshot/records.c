// SPDX-License-Identifier: MIT
/*
 * From the records of scopes to their shares, in this process or outside it.
 * What is newer than the sums, or does not hold together, is left to
 * "(others)".
 */
#include "lib/base/error.h"
#include "lib/core/name.h"
#include "lib/family/label.h"
#include "lib/profile/shape.h"
#include "lib/snapshot/snapshot.h"
#include "lib/store/scopes.h"

#include <stdlib.h>
#include <string.h>

#define EARLIER_LABEL "(earlier)"

struct record_entry {
	const struct store_scope *scope;
	bool is_shown;
};

struct walk {
	const struct scope_records *records;
	struct bctr_snapshot *snapshot, *share;
	struct record_entry *entries;
	size_t n_entries;
	uint64_t *rest; /* by sum: what no share has */
	size_t budget; /* of cells, against lists that loop */
	struct slot sum; /* of the loan at hand */
};

static const void *chunk_of(const struct walk *walk, chunk_ref ref,
			    size_t least)
{
	const struct scope_records *records = walk->records;
	size_t index = ref / REFS_PER_ROOM,
	       at = (size_t)(ref % REFS_PER_ROOM) * REF_UNIT;
	const struct store_chunk *chunk;

	if (!ref || index >= records->n_rooms ||
	    at + least > records->sizes[index])
		return NULL;
	chunk = (const void *)((const char *)records->rooms[index] + at);
	return chunk->size >= least &&
			       chunk->size <= records->sizes[index] - at ?
		       chunk :
		       NULL;
}

static const struct store_bytes *bytes_of(const struct walk *walk,
					  chunk_ref ref)
{
	const struct store_bytes *bytes = chunk_of(walk, ref, sizeof(*bytes));

	return bytes && bytes->chunk.kind == CHUNK_BYTES && bytes->length &&
			       bytes->length <=
				       bytes->chunk.size - sizeof(*bytes) ?
		       bytes :
		       NULL;
}

static const char *text_of(const struct walk *walk, chunk_ref ref)
{
	const struct store_bytes *text = bytes_of(walk, ref);

	return text && !text->bytes[text->length - 1] &&
			       !bctr_check_name(text->bytes, BCTR_MAX_NAME,
						"a text") ?
		       text->bytes :
		       NULL;
}

static const struct store_loan *checked_loan(const struct walk *walk,
					     chunk_ref ref)
{
	const struct store_loan *loan = chunk_of(walk, ref, sizeof(*loan));
	size_t n_slots = walk->records->n_slots, n;

	if (!loan || (loan->chunk.kind != CHUNK_LOAN &&
		      loan->chunk.kind != CHUNK_KEPT_LOAN))
		return NULL;
	n = loan->chunk.kind == CHUNK_LOAN ? loan->capacity : loan->n_cells;
	if (n > (loan->chunk.size - sizeof(*loan)) / sizeof(loan->cells[0]) ||
	    loan->n_cells > n || !loan->first || loan->first + n > n_slots ||
	    !loan->sum || loan->sum >= n_slots ||
	    loan->cell_kind > BCTR_CELL_TYPE_PROFILE)
		return NULL;
	return loan;
}

/* The scope's next loan that is no newer than the sums. */
static const struct store_loan *
loan_from(struct walk *walk, const struct store_scope *scope, chunk_ref ref)
{
	const struct store_loan *loan = checked_loan(walk, ref);

	if (!loan || loan->scope_serial != scope->serial ||
	    loan->serial > walk->records->last_serial ||
	    loan->n_cells >= walk->budget ||
	    (loan->chunk.kind == CHUNK_KEPT_LOAN &&
	     scope->forks != walk->records->forks))
		return NULL;
	walk->budget -= loan->n_cells + 1;
	return loan;
}

#define for_each_recorded_loan(loan, walk, scope)            \
	for (const struct store_loan *(loan) =               \
		     loan_from(walk, scope, (scope)->loans); \
	     (loan); (loan) = loan_from(walk, scope, (loan)->next))

static struct slot slot_of(const struct walk *walk, bctr_id id)
{
	return walk->records->slot(walk->records->context, id);
}

static uint64_t earlier_of(const struct walk *walk,
			   const struct store_loan *loan)
{
	return loan->forks == walk->records->forks ? loan->earlier : 0;
}

static uint64_t count_of(const struct walk *walk, const struct store_loan *loan,
			 uint32_t index)
{
	const struct store_cell *cell = &loan->cells[index];
	uint64_t base = loan->forks == walk->records->forks ? cell->base : 0;
	uint64_t total = slot_of(walk, loan->first + index).total;

	if (loan->chunk.kind == CHUNK_KEPT_LOAN)
		return cell->last - base;
	/*
	 * A release or a reset has moved the base since the sums. After a reset
	 * the scope lives on, and a read may have moved `last` again.
	 */
	if ((int64_t)(total - base) < 0 &&
	    (base == cell->last || loan->cell_kind == BCTR_CELL_TYPE_PROFILE))
		return 0;
	return total - base;
}

static int add_record_row(struct bctr_counter *row, void *arg)
{
	struct walk *walk = arg;
	char label[LABEL_SIZE];
	int err;

	if (!row->total)
		return 0;
	row->size = sizeof(*row);
	row->group = walk->sum.group;
	row->delta = walk->records->has_deltas ? row->total : 0;
	row->file = row->file ?: row->line ? walk->share->scope.file : NULL;
	err = bctr_snapshot_add_counter(walk->share, row);
	if (err == -EEXIST && row->label) {
		struct bctr_counter again = *row;

		snprintf(label, sizeof(label), "%.4000s #%zu", row->label,
			 walk->share->counters.n);
		again.label = label;
		err = bctr_snapshot_add_counter(walk->share, &again);
	}
	return err == -ENOMEM ? err : 0;
}

static int add_cell(struct walk *walk, const struct store_loan *loan,
		    uint32_t index, uint64_t count)
{
	const struct store_cell *cell = &loan->cells[index];
	struct bctr_counter row = { .name = walk->sum.name,
				    .total = count,
				    .cell = loan->cell_kind,
				    .file = text_of(walk, cell->file),
				    .line = cell->line };
	char number[NUMBER_SIZE];

	if (row.cell && index + 1 == loan->n_cells)
		row.flags = BCTR_COUNTER_OVERFLOW;
	else if (row.cell == BCTR_CELL_FAMILY)
		row.key = index;
	else if (row.cell)
		row.key = loan->chunk.kind == CHUNK_LOAN ?
				  slot_of(walk, loan->first + index).key :
				  cell->key;
	if (row.cell) {
		bctr_number_label(row.cell, row.key, row.flags, number);
		row.label = text_of(walk, cell->label) ?: number;
	}
	return add_record_row(&row, walk);
}

static int add_loan(struct walk *walk, const struct store_loan *loan)
{
	const struct store_bytes *shape = bytes_of(walk, loan->shape);
	uint64_t *counts = shape ? calloc(loan->n_cells + 1, sizeof(*counts)) :
				   NULL;
	struct bctr_counter earlier = { .label = EARLIER_LABEL,
					.total = earlier_of(walk, loan),
					.cell = BCTR_CELL_TYPE_PROFILE };
	int err;

	if (shape && !counts)
		return bctr_fail_memory("a snapshot's profiles");
	walk->sum = slot_of(walk, loan->sum);
	earlier.name = walk->sum.name;
	walk->rest[loan->sum] -= earlier.total;
	err = add_record_row(&earlier, walk);
	for (uint32_t i = 0; !err && i < loan->n_cells; i++) {
		uint64_t count = count_of(walk, loan, i);

		walk->rest[loan->sum] -= count;
		if (counts)
			counts[i] = count;
		else if (count)
			err = add_cell(walk, loan, i, count);
	}
	if (!err && counts && loan->n_cells)
		err = bctr_shape_rows(shape->bytes, shape->length, counts,
				      loan->n_cells - 1, add_record_row, walk);
	free(counts);
	return err;
}

static int by_entry_serial(const void *left, const void *right)
{
	uint64_t a = ((const struct record_entry *)left)->scope->serial;
	uint64_t b = ((const struct record_entry *)right)->scope->serial;

	return (a > b) - (a < b);
}

static struct record_entry *parent_of(const struct walk *walk,
				      const struct record_entry *child)
{
	const struct store_scope wanted = {
		.serial = child->scope->parent_serial
	};

	return bsearch(&(struct record_entry){ .scope = &wanted },
		       walk->entries, child - walk->entries, sizeof(*child),
		       by_entry_serial);
}

static int add_scope(struct walk *walk, const struct record_entry *entry)
{
	const struct store_scope *scope = entry->scope;
	BCTR_SIZED(bctr_scope_info, info, .group = text_of(walk, scope->group),
		   .name = text_of(walk, scope->name),
		   .file = text_of(walk, scope->file), .id = scope->serial,
		   .code = scope->code, .code_size = scope->code_size,
		   .line = scope->line);
	int err;

	info.parent = parent_of(walk, entry) ? scope->parent_serial : 0;
	info.flags = scope->state == SCOPE_LIVE ? 0 : BCTR_SCOPE_INFO_RELEASED;
	err = bctr_snapshot_add_scope(walk->snapshot, &info, &walk->share);
	for_each_recorded_loan(loan, walk, scope)
		err = err ?: add_loan(walk, loan);
	return err == -ENOMEM ? err : 0;
}

static int take_chunk(struct walk *walk, chunk_ref ref)
{
	const struct store_scope *scope = chunk_of(walk, ref, sizeof(*scope));
	const struct store_loan *loan = checked_loan(walk, ref);
	struct record_entry *entries;

	for (uint32_t i = 0;
	     loan && loan->chunk.kind == CHUNK_LOAN && i < loan->capacity; i++)
		walk->rest[loan->sum] += slot_of(walk, loan->first + i).total;
	if (!scope || scope->chunk.kind != CHUNK_SCOPE || !scope->serial ||
	    !text_of(walk, scope->group) || !text_of(walk, scope->name))
		return 0;
	entries = bctr_grow(walk->entries, walk->n_entries, sizeof(*entries));
	if (!entries)
		return bctr_fail_memory("a snapshot's scopes");
	entries[walk->n_entries++] = (struct record_entry){ .scope = scope };
	walk->entries = entries;
	return 0;
}

static int list_scopes(struct walk *walk)
{
	int err = 0;

	for (size_t index = 0; index < walk->records->n_rooms; index++) {
		const struct store_chunk *chunk;

		walk->budget += walk->records->sizes[index] / REF_UNIT;
		for (size_t at = 1; !err && at < REFS_PER_ROOM;
		     at += chunk->size / REF_UNIT) {
			chunk = chunk_of(walk, index * REFS_PER_ROOM + at,
					 sizeof(*chunk));
			if (!chunk)
				break;
			err = take_chunk(walk, index * REFS_PER_ROOM + at);
		}
	}
	if (walk->n_entries)
		qsort(walk->entries, walk->n_entries,
		      sizeof(struct record_entry), by_entry_serial);
	return err;
}

static void choose_scopes(struct walk *walk)
{
	for (size_t i = walk->n_entries; i--;) {
		struct record_entry *entry = &walk->entries[i], *parent;

		for_each_recorded_loan(loan, walk, entry->scope)
		{
			entry->is_shown |= earlier_of(walk, loan) != 0;
			for (uint32_t j = 0; j < loan->n_cells; j++)
				entry->is_shown |= count_of(walk, loan, j) != 0;
		}
		parent = entry->is_shown ? parent_of(walk, entry) : NULL;
		if (parent)
			parent->is_shown = true;
	}
}

/* A share for each group. `groups` has its index as a row's key. */
static int add_rest(struct walk *walk, struct table *groups, bctr_id id)
{
	const struct slot sum = slot_of(walk, id);
	BCTR_SIZED(bctr_scope_info, info, .group = sum.group,
		   .name = OTHER_SCOPES_NAME,
		   .flags = BCTR_SCOPE_INFO_RELEASED);
	const struct bctr_counter like = { .group = sum.group,
					   .name = "",
					   .key = walk->snapshot->n_scopes };
	const struct bctr_counter *group = bctr_table_find(groups, &like);
	int err = group ? 0 :
			  bctr_snapshot_add_scope(walk->snapshot, &info,
						  &walk->share);

	if (err)
		return err == -ENOMEM ? err : 0;
	group = group ?: bctr_table_append(groups, &like);
	if (!group)
		return -ENOMEM;
	walk->share = walk->snapshot->scopes[group->key];
	walk->sum = sum;
	return add_record_row(&(struct bctr_counter){ .name = sum.name,
						      .total = walk->rest[id] },
			      walk);
}

int bctr_snapshot_add_records(struct bctr_snapshot *snapshot,
			      const struct scope_records *records)
{
	struct walk walk = { records, snapshot,
			     .rest = calloc(records->n_slots + 1,
					    sizeof(uint64_t)) };
	struct table groups = { 0 };
	int err = walk.rest ? list_scopes(&walk) :
			      bctr_fail_memory("a snapshot's scopes");

	if (!err)
		choose_scopes(&walk);
	for (size_t i = 0; !err && i < walk.n_entries; i++)
		if (walk.entries[i].is_shown)
			err = add_scope(&walk, &walk.entries[i]);
	/*
	 * It is below 0 if a scope counted on, and was released, since the
	 * sums.
	 */
	for (bctr_id id = 1; !err && id < records->n_slots; id++)
		if ((int64_t)walk.rest[id] > 0 && slot_of(&walk, id).group)
			err = add_rest(&walk, &groups, id);
	bctr_table_free(&groups);
	free(walk.entries);
	free(walk.rest);
	return err;
}
