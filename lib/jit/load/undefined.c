// SPDX-License-Identifier: MIT
/*
 * Refuses an object that uses a register which no path has set, as one with
 * another calling convention would.
 *
 * C may copy what it has not initialised, such as the rest of a struct, and
 * clang then takes whatever a register holds. So these are no uses:
 *
 * - An argument, or a move, which leaves its `dst` undefined too. But a move
 *   to r0 in a block that returns it is a use.
 * - A store to the frame, which may be a spill.
 * - A store of r1, which clang picks when any register will do.
 *
 * clang also copies a short block from a join to the end of each path, even of
 * one that does not set its operands. It copies none that branches or returns.
 *
 * - If it had given out registers by then, the instruction has a twin that
 *   finds its own set.
 * - If not, the operand is r1, or the register that gets the result.
 */
#include "lib/jit/effects.h"
#include "lib/jit/load/load.h"

#include <stdlib.h>

struct node {
	uint32_t defined; /* at the block's head, by some path */
	uint32_t next_queued;
	bool is_queued;
};

struct checker {
	const struct unit *unit;
	const struct function *function;
	uint32_t *defined; /* before each of its ops */
};

static uint32_t *defined_at(const struct checker *checker, uint32_t at)
{
	return &checker->defined[at - checker->function->first];
}

/* The register that it copies, or the empty set. */
static uint32_t regs_moved(const struct op *op)
{
	return op->kind == OP_MOV || (op->kind == OP_ZEXT && op->size == 4) ?
		       regs_read(op) :
		       0;
}

static uint32_t regs_used(const struct op *op)
{
	if (regs_moved(op) || op->kind == OP_RETURN)
		return 0;
	if (op->kind == OP_STORE && (op->a == OP_FP || op->b == 1))
		return reg_set(op->a);
	return is_call(op) ? reg_set(op->b) : regs_read(op);
}

static uint32_t defined_after(const struct op *op, uint32_t before)
{
	uint32_t kept = before & ~regs_written(op);

	if (op->kind == OP_CALL || op->kind == OP_CALL_INDIRECT)
		return kept | reg_set(0) | reg_set(2);
	if (is_call(op))
		return kept | reg_set(0);
	return regs_moved(op) & ~before ? kept : kept | reg_set(op->dst);
}

/* A block's set only grows, so this is linear. */
static void solve(const struct checker *checker, struct node *nodes)
{
	uint32_t queue = 0;

	nodes[0] = (struct node){ ARGUMENT_REGS | reg_set(OP_FP), NONE, true };
	while (queue != NONE) {
		const struct block *block = &checker->function->blocks[queue];
		uint32_t defined = nodes[queue].defined;

		nodes[queue].is_queued = false;
		queue = nodes[queue].next_queued;
		for (uint32_t at = block->first; at < block->end; at++) {
			*defined_at(checker, at) = defined;
			defined =
				defined_after(&checker->unit->ops[at], defined);
		}
		for_each_exit(edge, block) {
			struct node *to = &nodes[edge->to];

			if (defined & ~to->defined && !to->is_queued) {
				to->is_queued = true;
				to->next_queued = queue;
				queue = edge->to;
			}
			to->defined |= defined;
		}
	}
}

static bool is_twin(const struct checker *checker, uint32_t at, uint32_t other,
		    uint32_t regs)
{
	const struct insn *a = &checker->unit->insns[at], *b;

	if (other < checker->function->first || other >= checker->function->end)
		return false;
	b = &checker->unit->insns[other];
	return a->opcode == b->opcode && a->dst == b->dst && a->src == b->src &&
	       a->offset == b->offset && a->imm == b->imm &&
	       *defined_at(checker, other) & regs;
}

static int check_use(const struct checker *checker, uint32_t at, uint32_t regs)
{
	const struct function *function = checker->function;

	regs &= ~*defined_at(checker, at);
	if (!regs)
		return 0;
	for (uint32_t way = 1; way < function->end - function->first; way++)
		if (is_twin(checker, at, at - way, regs) ||
		    is_twin(checker, at, at + way, regs))
			return 0;
	return malformed(
		checker->unit, at,
		"it reads r%d, which is undefined: a function gets r1 to r5 and returns r0 and r2, and a helper returns only r0",
		__builtin_ctz(regs));
}

static uint32_t regs_excused(const struct op *op, const struct op *last)
{
	if (last->kind == OP_BRANCH || last->kind == OP_RETURN)
		return 0;
	return reg_set(1) | (is_pure(op) ? reg_set(op->dst) : 0);
}

static int check_block(const struct checker *checker, const struct block *block)
{
	const struct op *ops = checker->unit->ops;
	const struct op *last = &ops[block->end - 1];
	uint32_t result = NONE; /* the last op that wrote r0 */
	int err = 0;

	for (uint32_t at = block->first; at < block->end && !err; at++) {
		err = check_use(checker, at,
				regs_used(&ops[at]) &
					~regs_excused(&ops[at], last));
		if (regs_written(&ops[at]) & reg_set(0))
			result = at;
	}
	if (err || result == NONE || last->kind != OP_RETURN)
		return err;
	return check_use(checker, result, regs_moved(&ops[result]));
}

/* Bare instructions have no compiler, and may read what they like. */
int bctr_jit_refuse_undefined(struct unit *unit, struct function *function)
{
	struct checker checker = { unit, function, NULL };
	struct node *nodes;
	int err;

	if (!unit->is_object)
		return 0;
	checker.defined =
		calloc(function->end - function->first, sizeof(uint32_t));
	nodes = calloc(function->n_blocks, sizeof(*nodes));
	err = checker.defined && nodes ? 0 : fail_memory();
	if (!err)
		solve(&checker, nodes);
	for (uint32_t i = 0; i < function->n_blocks && !err; i++)
		if (function->blocks[i].is_reachable)
			err = check_block(&checker, &function->blocks[i]);
	free(nodes);
	free(checker.defined);
	return err;
}
