// SPDX-License-Identifier: MIT
/* Turns each checked instruction into one op. */
#include "lib/jit/effects.h"
#include "lib/jit/load/load.h"

#include <endian.h>
#include <stdlib.h>

static void become_copy(struct op *op, unsigned int from, bool wide)
{
	if (wide)
		become_move(op, from, 0);
	else
		become_unary(op, OP_ZEXT, from, 4);
}

static void set_divisor(struct op *op, int32_t imm)
{
	bool is_signed = op->kind == OP_SDIV || op->kind == OP_SMOD;
	bool divides = op->kind == OP_UDIV || op->kind == OP_SDIV;

	if (imm == (divides ? 1 : 0)) {
		become_copy(op, op->a, op->wide);
	} else if (imm == 0 || imm == 1 ||
		   (is_signed && imm == -1 && !divides)) {
		become_move(op, OP_IMM, 0);
	} else if (is_signed && imm == -1) {
		op->kind = OP_NEG;
		op->b = OP_NONE;
	} else if (!is_signed && imm > 0 && !(imm & (imm - 1))) {
		op->kind = divides ? OP_SHR : OP_AND;
		op->imm = divides ? __builtin_ctz(imm) : imm - 1;
	}
}

void bctr_jit_set_imm(struct op *op, int32_t imm)
{
	op->b = OP_IMM;
	op->imm = is_shift(op) ? imm & (int32_t)(width_of(op) - 1) : imm;
	if (is_division(op))
		set_divisor(op, imm);
}

static void set_operand(struct op *op, const struct insn *insn)
{
	if (insn_has_src(insn))
		op->b = insn->src;
	else
		bctr_jit_set_imm(op, insn->imm);
}

static void translate_move(struct op *op, const struct insn *insn)
{
	bool wide = op->wide;

	if (!insn_has_src(insn)) {
		become_move(op, OP_IMM,
			    wide ? (int64_t)insn->imm : (uint32_t)insn->imm);
	} else if (insn->offset) {
		become_unary(op, OP_SEXT, insn->src, insn->offset / 8);
		op->wide = wide;
	} else {
		become_copy(op, insn->src, wide);
	}
}

static void translate_swap(struct op *op, const struct insn *insn)
{
	bool to_big = insn_has_src(insn);

	if (op->wide || to_big != (BYTE_ORDER == BIG_ENDIAN))
		become_unary(op, OP_SWAP, insn->dst, insn->imm / 8);
	else if (insn->imm < 64)
		become_unary(op, OP_ZEXT, insn->dst, insn->imm / 8);
	else
		become_move(op, insn->dst, 0);
}

static void translate_alu(struct op *op, const struct insn *insn)
{
	static const uint8_t kinds[16] = {
		[ALU_ADD] = OP_ADD,  [ALU_SUB] = OP_SUB, [ALU_MUL] = OP_MUL,
		[ALU_DIV] = OP_UDIV, [ALU_OR] = OP_OR,	 [ALU_AND] = OP_AND,
		[ALU_LSH] = OP_SHL,  [ALU_RSH] = OP_SHR, [ALU_NEG] = OP_NEG,
		[ALU_MOD] = OP_UMOD, [ALU_XOR] = OP_XOR, [ALU_ARSH] = OP_SAR,
	};

	op->kind = kinds[insn_code(insn)];
	op->wide = insn_class(insn) == CLASS_ALU64;
	op->dst = op->a = insn->dst;
	if (is_division(op) && insn->offset)
		op->kind = op->kind == OP_UDIV ? OP_SDIV : OP_SMOD;

	if (insn_code(insn) == ALU_MOV)
		translate_move(op, insn);
	else if (insn_code(insn) == ALU_END)
		translate_swap(op, insn);
	else if (insn_code(insn) != ALU_NEG)
		set_operand(op, insn);
}

static void translate_call(const struct unit *unit, struct op *op,
			   const struct insn *insn)
{
	const struct bctr_program *program = unit->program;
	const struct helper *helper = &program->helpers[insn->ref];

	if (insn->opcode == OPCODE_CALLX) {
		op->kind = OP_CALL_INDIRECT;
		op->b = insn->dst;
		op->imm = (int64_t)program->first_function;
		op->offset = program->n_slots * sizeof(*program->table);
	} else if (insn_is_local_call(insn)) {
		op->kind = OP_CALL;
		op->target =
			bctr_jit_function_at(unit, insn_target(insn, op->insn));
	} else if (helper->is_safepoint) {
		op->kind = OP_CALL_CHECKED;
		op->b = OP_IMM;
		op->imm = helper->id;
	} else {
		op->kind = OP_CALL_HELPER;
		op->imm = (uintptr_t)helper->fn;
	}
}

/* Until blocks are laid out, a jump's target is an instruction. */
static void translate_jump(const struct unit *unit, struct op *op,
			   const struct insn *insn)
{
	static const uint8_t conds[16] = {
		[JMP_JEQ] = COND_EQ,   [JMP_JNE] = COND_NE,
		[JMP_JGT] = COND_UGT,  [JMP_JGE] = COND_UGE,
		[JMP_JLT] = COND_ULT,  [JMP_JLE] = COND_ULE,
		[JMP_JSGT] = COND_SGT, [JMP_JSGE] = COND_SGE,
		[JMP_JSLT] = COND_SLT, [JMP_JSLE] = COND_SLE,
		[JMP_JSET] = COND_SET,
	};

	if (insn->is_trap) {
		op->kind = OP_LEAVE;
		op->imm = fault_status(FAULT_TRAP, op->insn);
	} else if (insn->opcode == OPCODE_GOTOX) {
		op->kind = OP_JUMP_TABLE;
		op->b = insn->dst;
	} else if (insn_code(insn) == JMP_CALL) {
		translate_call(unit, op, insn);
	} else if (insn_code(insn) == JMP_EXIT) {
		op->kind = OP_RETURN;
	} else if (insn_code(insn) == JMP_JA) {
		op->kind = OP_JUMP;
		op->target = insn_target(insn, op->insn);
	} else {
		op->kind = OP_BRANCH;
		op->target = insn_target(insn, op->insn);
		op->cond = conds[insn_code(insn)];
		op->wide = insn_class(insn) == CLASS_JMP;
		op->a = insn->dst;
		set_operand(op, insn);
	}
}

static enum op_kind atomic_kind(int32_t code)
{
	switch (code | ATOMIC_FETCH) {
	case ATOMIC_ADD | ATOMIC_FETCH:
		return OP_ATOMIC_ADD;
	case ATOMIC_OR | ATOMIC_FETCH:
		return OP_ATOMIC_OR;
	case ATOMIC_AND | ATOMIC_FETCH:
		return OP_ATOMIC_AND;
	case ATOMIC_XOR | ATOMIC_FETCH:
		return OP_ATOMIC_XOR;
	case ATOMIC_STORE_RELEASE | ATOMIC_FETCH:
		return OP_STORE_RELEASE;
	case ATOMIC_XCHG:
		return OP_XCHG;
	default:
		return OP_CMPXCHG;
	}
}

static void translate_access(struct op *op, const struct insn *insn)
{
	static const uint8_t loads[] = { [MODE_MEM] = OP_LOAD,
					 [MODE_MEMSX] = OP_LOAD_SIGNED,
					 [MODE_ATOMIC] = OP_LOAD_ACQUIRE };

	op->size = insn_access_size(insn);
	op->offset = insn->offset;
	if (insn_is_load(insn)) {
		op->kind = loads[insn_mode(insn)];
		op->dst = insn->dst;
		op->a = insn->src;
		return;
	}
	op->kind = OP_STORE;
	op->wide = op->size == 8;
	op->a = insn->dst;
	op->b = insn->src;
	if (insn_class(insn) == CLASS_ST) {
		bctr_jit_set_imm(op, insn->imm);
	} else if (insn_mode(insn) == MODE_ATOMIC) {
		op->kind = atomic_kind(insn->imm);
		if (insn->imm & ATOMIC_FETCH)
			op->dst = op->kind == OP_CMPXCHG ? 0 : insn->src;
	}
}

static void translate_count(struct op *op, const struct insn *insn)
{
	op->kind = OP_COUNT;
	op->target = insn->ref;
	op->b = insn->opcode == OPCODE_JA ? OP_IMM : insn->dst;
	op->imm = insn->imm;
}

static void translate_insn(const struct unit *unit, struct op *op,
			   const struct insn *insn)
{
	switch (insn_class(insn)) {
	case CLASS_ALU:
	case CLASS_ALU64:
		translate_alu(op, insn);
		break;
	case CLASS_JMP:
	case CLASS_JMP32:
		translate_jump(unit, op, insn);
		break;
	case CLASS_LD:
		op->dst = insn->dst;
		become_move(op, OP_IMM, insn_wide_value(insn));
		break;
	default:
		translate_access(op, insn);
	}
}

int bctr_jit_translate(struct unit *unit)
{
	unit->ops = calloc(unit->n_insns, sizeof(*unit->ops));
	unit->live = calloc(unit->n_insns, sizeof(*unit->live));
	if (!unit->ops || !unit->live)
		return fail_memory();

	for (uint32_t at = 0; at < unit->n_insns; at++) {
		const struct insn *insn = &unit->insns[at];

		unit->ops[at] = make_op(OP_NOP, at);
		if (insn->is_count)
			translate_count(&unit->ops[at], insn);
		else if (!insn->is_second_half)
			translate_insn(unit, &unit->ops[at], insn);
	}
	return 0;
}
