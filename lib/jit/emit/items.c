// SPDX-License-Identifier: MIT
/*
 * Appends ops to the program's items, and puts off the code that is seldom run:
 *
 *	test, and go to slow		slow:	serve the request
 * resume:	...				go to resume
 *					cancel:	leave the run
 *	branch to detour		detour:	count the edge
 *						go to its target
 */
#include "lib/jit/emit/items.h"
#include "lib/jit/effects.h"

#include <stdlib.h>

#define MAX_COLD_DISTANCE 2048 /* items */

/* The labels of a poll, from its test's target on. */
enum {
	LABEL_SLOW,
	LABEL_RESUME,
	LABEL_CANCEL,
	N_POLL_LABELS
};

uint32_t bctr_jit_new_labels(struct unit *unit, uint32_t n)
{
	unit->n_labels = max_u64(unit->n_labels, unit->n_functions) + n;
	return unit->n_labels - n;
}

void bctr_jit_append(struct items *items, struct op op, uint32_t cell)
{
	struct unit *unit = items->unit;

	if (unit->n_items == unit->max_items) {
		size_t more = max_u64(2 * unit->max_items, unit->n_insns + 64);
		struct item *grown =
			reallocarray(unit->items, more, sizeof(*grown));

		if (!grown) {
			items->has_failed = true;
			return;
		}
		unit->items = grown;
		unit->max_items = more;
	}
	unit->items[unit->n_items++] = (struct item){ .op = op, .cell = cell };
}

void bctr_jit_append_to(struct items *items, enum op_kind kind, uint32_t target,
			uint32_t insn)
{
	struct op op = make_op(kind, insn);

	op.target = target;
	bctr_jit_append(items, op, NO_CELL);
}

static void append_count(struct items *items, uint32_t cell, uint32_t insn)
{
	struct op op = make_op(OP_COUNT, insn);

	if (cell == NO_CELL)
		return;
	op.target = cell;
	op.b = OP_IMM;
	op.imm = 1;
	bctr_jit_append(items, op, NO_CELL);
}

void bctr_jit_append_counts(struct items *items, const struct cell_pair *cells,
			    uint32_t insn)
{
	append_count(items, cells->direct, insn);
	append_count(items, cells->probe, insn);
}

uint32_t bctr_jit_owe_cold_code(struct items *items, uint32_t n_labels)
{
	if (!items->cold_from)
		items->cold_from = items->unit->n_items;
	return bctr_jit_new_labels(items->unit, n_labels);
}

void bctr_jit_append_poll(struct items *items, uint32_t cell, uint32_t insn)
{
	struct op test = make_op(OP_POLL_TEST, insn);

	test.target = bctr_jit_owe_cold_code(items, N_POLL_LABELS);
	bctr_jit_append(items, test, cell);
	bctr_jit_append_to(items, OP_LABEL, test.target + LABEL_RESUME, insn);
}

void bctr_jit_append_stack_check(struct items *items, uint32_t insn)
{
	struct op check = make_op(OP_CHECK_STACK, insn);

	check.target = bctr_jit_owe_cold_code(items, 1);
	bctr_jit_append(items, check, NO_CELL);
}

uint32_t bctr_jit_add_detour(struct items *items, const struct cell_pair *cells,
			     uint32_t target, uint32_t insn)
{
	uint32_t label = bctr_jit_owe_cold_code(items, 1);

	items->detours[items->n_detours++] =
		(struct detour){ label, target, insn, *cells };
	return label;
}

/* A run is abandoned at a place of its own for each poll and each function. */
static void append_leave(struct items *items, const struct item *test,
			 uint32_t label, int error)
{
	struct op op = make_op(OP_LEAVE, test->op.insn);

	op.imm = -error;
	bctr_jit_append_to(items, OP_LABEL, label, op.insn);
	bctr_jit_append(items, op, test->cell);
}

static void append_slow_path(struct items *items, const struct item *test)
{
	uint32_t labels = test->op.target, insn = test->op.insn;

	bctr_jit_append_to(items, OP_LABEL, labels + LABEL_SLOW, insn);
	bctr_jit_append_to(items, OP_POLL_SLOW, labels + LABEL_CANCEL, insn);
	bctr_jit_append_to(items, OP_JUMP, labels + LABEL_RESUME, insn);
	append_leave(items, test, labels + LABEL_CANCEL, ECANCELED);
}

void bctr_jit_append_cold_code(struct items *items)
{
	struct unit *unit = items->unit;
	size_t end = unit->n_items;

	for (uint32_t i = 0; i < items->n_detours; i++) {
		const struct detour *detour = &items->detours[i];

		bctr_jit_append_to(items, OP_LABEL, detour->label,
				   detour->insn);
		bctr_jit_append_counts(items, &detour->cells, detour->insn);
		bctr_jit_append_to(items, OP_JUMP, detour->target,
				   detour->insn);
	}
	for (size_t i = items->cold_from; i && i < end; i++) {
		/* A copy, as appending moves the items. */
		const struct item item = unit->items[i];

		if (item.op.kind == OP_CHECK_STACK)
			append_leave(items, &item, item.op.target, EOVERFLOW);
		else if (item.op.kind == OP_POLL_TEST)
			append_slow_path(items, &item);
		else if (item.op.kind == OP_COUNT_AT && !items->has_failed)
			bctr_jit_append_cold_search(items, &unit->items[i]);
	}
	for (size_t i = end; i < unit->n_items; i++)
		unit->items[i].is_cold = true;
	items->cold_from = 0;
	items->n_detours = 0;
}

void bctr_jit_keep_cold_code_near(struct items *items, uint32_t insn)
{
	uint32_t after;

	if (!items->cold_from ||
	    items->unit->n_items < items->cold_from + MAX_COLD_DISTANCE)
		return;
	after = bctr_jit_new_labels(items->unit, 1);
	bctr_jit_append_to(items, OP_JUMP, after, insn);
	bctr_jit_append_cold_code(items);
	bctr_jit_append_to(items, OP_LABEL, after, insn);
}
