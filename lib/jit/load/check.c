// SPDX-License-Identifier: MIT
/* Checks each instruction by itself: its opcode, registers and other fields. */
#include "lib/jit/load/load.h"

/* The fields that an instruction uses. Any other must be 0. */
#define DST 0x1
#define SRC 0x2
#define OFFSET 0x4
#define IMM 0x8
#define WRITES_DST (0x10 | DST)
#define WRITES_SRC (0x20 | SRC)

#define STACK_ARGUMENTS 11 /* the register by which clang 23 finds them */

/* Each check_CLASS() returns those, or a negative errno. */

static int bad_opcode(const struct unit *unit, uint32_t at)
{
	return malformed(unit, at, "unknown opcode 0x%02x",
			 unit->insns[at].opcode);
}

static int check_alu(const struct unit *unit, uint32_t at)
{
	const struct insn *insn = &unit->insns[at];
	bool wide = insn_class(insn) == CLASS_ALU64;
	int fields = WRITES_DST | (insn_has_src(insn) ? SRC : IMM);

	switch (insn_code(insn)) {
	case ALU_DIV:
	case ALU_MOD:
		return insn->offset == 1 ? fields | OFFSET : fields;
	case ALU_MOV:
		if (insn_has_src(insn) &&
		    (insn->offset == 8 || insn->offset == 16 ||
		     (insn->offset == 32 && wide)))
			return fields | OFFSET;
		return fields;
	case ALU_NEG:
		return insn_has_src(insn) ? bad_opcode(unit, at) : WRITES_DST;
	case ALU_END:
		if (wide && insn_has_src(insn))
			return bad_opcode(unit, at);
		if (insn->imm != 16 && insn->imm != 32 && insn->imm != 64)
			return malformed(
				unit, at,
				"a byte swap's width is %d, not 16, 32 or 64",
				insn->imm);
		return WRITES_DST | IMM;
	default:
		return insn_code(insn) < ALU_END ? fields :
						   bad_opcode(unit, at);
	}
}

static int check_call(struct unit *unit, uint32_t at)
{
	struct insn *insn = &unit->insns[at];
	const struct helper *helper;

	if (insn->src == CALL_BTF)
		return malformed(
			unit, at,
			"a call by BTF id (src 2) needs a kernel, and is not supported");
	if (insn->src > CALL_BTF)
		return malformed(unit, at, "a call with the unknown src %u",
				 insn->src);
	if (insn->src == CALL_HELPER && !insn->is_linked && !insn->is_trap) {
		helper = bctr_jit_find_helper(unit->program, insn->imm);
		if (!helper)
			return fail_at(unit, at, ENOENT, "unknown helper %d",
				       insn->imm);
		insn->is_linked = true;
		insn->ref = helper - unit->program->helpers;
	}
	return SRC | IMM;
}

/* Clang 14 names the register in `imm`, and clang 19 in `dst`. */
static int check_indirect_call(struct unit *unit, uint32_t at)
{
	struct insn *insn = &unit->insns[at];

	if (insn->dst)
		return DST;
	if (insn->imm < 0 || insn->imm > OP_FP)
		return malformed(unit, at, "there is no register r%d",
				 insn->imm);
	insn->dst = insn->imm;
	return DST | IMM;
}

static int check_jump(struct unit *unit, uint32_t at)
{
	const struct insn *insn = &unit->insns[at];

	switch (insn->opcode) {
	case OPCODE_JA:
		return OFFSET;
	case OPCODE_JA32:
		return IMM;
	case OPCODE_GOTOX:
		return DST;
	case OPCODE_CALL:
		return check_call(unit, at);
	case OPCODE_CALLX:
		return check_indirect_call(unit, at);
	case OPCODE_EXIT:
		return 0;
	default:
		if (!insn_is_jump(insn) || insn_code(insn) == JMP_JA ||
		    insn_code(insn) > JMP_JSLE)
			return bad_opcode(unit, at);
		return DST | OFFSET | (insn_has_src(insn) ? SRC : IMM);
	}
}

static int check_wide_load(struct unit *unit, uint32_t at)
{
	struct insn *insn = &unit->insns[at], *second = insn + 1;

	if (insn_mode(insn) == MODE_ABS || insn_mode(insn) == MODE_IND)
		return malformed(
			unit, at,
			"opcode 0x%02x is a legacy packet access, which is not supported",
			insn->opcode);
	if (insn->opcode != OPCODE_WIDE_LOAD)
		return bad_opcode(unit, at);
	if (insn->src >= 1 && insn->src <= 6)
		return malformed(
			unit, at,
			"a wide load of a map, variable or code address (src %u) needs a kernel, and is not supported",
			insn->src);
	if (at + 1 == unit->n_insns)
		return malformed(unit, at, "the wide load is truncated");
	if (second->opcode || second->dst || second->src || second->offset)
		return malformed(
			unit, at,
			"a reserved field in the wide load's second half is not 0");
	second->is_second_half = true;
	return WRITES_DST | IMM;
}

static int check_atomic(const struct unit *unit, uint32_t at)
{
	const int fields = DST | SRC | OFFSET | IMM;
	int32_t code = unit->insns[at].imm;

	if (code == ATOMIC_LOAD_ACQUIRE)
		return fields | WRITES_DST;
	if (code == ATOMIC_STORE_RELEASE)
		return fields;
	if (insn_access_size(&unit->insns[at]) < 4)
		return malformed(unit, at,
				 "the atomic operation %#x needs 4 or 8 bytes",
				 (unsigned int)code);
	if (code == ATOMIC_CMPXCHG)
		return fields;
	if (code == ATOMIC_XCHG)
		return fields | WRITES_SRC;
	switch (code & ~ATOMIC_FETCH) {
	case ATOMIC_ADD:
	case ATOMIC_OR:
	case ATOMIC_AND:
	case ATOMIC_XOR:
		return code & ATOMIC_FETCH ? fields | WRITES_SRC : fields;
	default:
		return malformed(unit, at, "unknown atomic operation %#x",
				 (unsigned int)code);
	}
}

static int check_access(const struct unit *unit, uint32_t at)
{
	const struct insn *insn = &unit->insns[at];
	bool loads = insn_class(insn) == CLASS_LDX;
	int size = insn_access_size(insn), fields;

	if (loads && (insn_mode(insn) == MODE_MEM ||
		      (insn_mode(insn) == MODE_MEMSX && size < 8)))
		fields = WRITES_DST | SRC | OFFSET;
	else if (insn_mode(insn) == MODE_MEM)
		fields = DST | OFFSET |
			 (insn_class(insn) == CLASS_ST ? IMM : SRC);
	else if (insn_mode(insn) == MODE_ATOMIC &&
		 insn_class(insn) == CLASS_STX)
		fields = check_atomic(unit, at);
	else
		return bad_opcode(unit, at);

	if (fields < 0 || (insn_is_load(insn) ? insn->src : insn->dst) != OP_FP)
		return fields;
	if (insn->offset + size > 0)
		return malformed(
			unit, at,
			"%d bytes at r10%+d are not in the frame, which lies below r10",
			size, insn->offset);
	return fields;
}

static int check_fields(const struct unit *unit, uint32_t at, int fields)
{
	const struct insn *insn = &unit->insns[at];
	const struct {
		int field;
		const char *name;
		int value;
	} all[] = { { DST, "dst", insn->dst },
		    { SRC, "src", insn->src },
		    { OFFSET, "offset", insn->offset },
		    { IMM, "imm", insn->imm } };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		if (all[i].value && !(fields & all[i].field))
			return malformed(
				unit, at,
				"the reserved field %s of opcode 0x%02x is %d",
				all[i].name, insn->opcode, all[i].value);
	if (unit->is_object &&
	    (insn->dst == STACK_ARGUMENTS || insn->src == STACK_ARGUMENTS))
		return malformed(
			unit, at,
			"arguments on the stack (r11) are not supported; pass at most five, where a struct above 8 bytes counts as two");
	if (insn->dst > OP_FP || insn->src > OP_FP)
		return malformed(unit, at, "there is no register r%u",
				 insn->dst > OP_FP ? insn->dst : insn->src);
	if (((fields & WRITES_DST) == WRITES_DST && insn->dst == OP_FP) ||
	    ((fields & WRITES_SRC) == WRITES_SRC && insn->src == OP_FP))
		return malformed(unit, at, "the register r10 is read-only");
	return 0;
}

static int check_opcode(struct unit *unit, uint32_t at)
{
	switch (insn_class(&unit->insns[at])) {
	case CLASS_ALU:
	case CLASS_ALU64:
		return check_alu(unit, at);
	case CLASS_JMP:
	case CLASS_JMP32:
		return check_jump(unit, at);
	case CLASS_LD:
		return check_wide_load(unit, at);
	default:
		return check_access(unit, at);
	}
}

int bctr_jit_check_insns(struct unit *unit)
{
	for (uint32_t at = 0; at < unit->n_insns; at++) {
		int fields, err;

		if (unit->insns[at].is_second_half || unit->insns[at].is_count)
			continue;
		fields = check_opcode(unit, at);
		err = fields < 0 ? fields : check_fields(unit, at, fields);
		if (err)
			return err;
	}
	return 0;
}
