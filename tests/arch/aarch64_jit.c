// SPDX-License-Identifier: MIT
/* The AArch64 encoders that only the JIT uses. */
#include "arch/aarch64/encode_alu.h"
#include "arch/aarch64/encode_branch.h"
#include "arch/aarch64/encode_memory.h"
#include "tests/arch/listing.h"

#include <inttypes.h>

static const struct {
	enum a64_op op;
	const char *name;
} ops[] = {
	{ A64_OP_ADD, "add" },	 { A64_OP_ADDS, "adds" }, { A64_OP_SUB, "sub" },
	{ A64_OP_SUBS, "subs" }, { A64_OP_AND, "and" },	  { A64_OP_ORR, "orr" },
	{ A64_OP_EOR, "eor" },	 { A64_OP_ANDS, "ands" }, { A64_OP_LSL, "lsl" },
	{ A64_OP_LSR, "lsr" },	 { A64_OP_ASR, "asr" },	  { A64_OP_MUL, "mul" },
	{ A64_OP_UDIV, "udiv" }, { A64_OP_SDIV, "sdiv" },
};

/* Where each kind starts in ops[]. */
enum {
	SUMS = 0,
	MASKS = 4,
	SHIFTS = 8,
	PRODUCTS = 11
};

/* These come first, as objdump shows a target from the start of the listing. */
static void list_branches(void)
{
	static const char *const conds[] = {
		[A64_EQ] = "eq", [A64_NE] = "ne", [A64_HS] = "cs",
		[A64_LO] = "cc", [A64_HI] = "hi", [A64_LS] = "ls",
		[A64_GE] = "ge", [A64_LT] = "lt", [A64_GT] = "gt",
		[A64_LE] = "le",
	};
	static const int32_t near[] = { -(1 << 20), 8, (1 << 20) - 4 },
			     far[] = { -(1 << 27), 8, (1 << 27) - 4 };
	int at = 0;

	for (int i = 0; i < 3; i++) {
		for (size_t cond = 0; cond < ARRAY_SIZE(conds); cond++) {
			if (!conds[cond])
				continue;
			a64_b_cond(out, cond, near[i]);
			intend("b.%s %d", conds[cond], 4 * at++ + near[i]);
		}
		a64_b_zero(out, A64_EQ, true, 21, near[i]);
		intend("cbz x21, %d", 4 * at++ + near[i]);
		a64_b_zero(out, A64_NE, false, 10, near[i]);
		intend("cbnz w10, %d", 4 * at++ + near[i]);
		a64_adr(out, 17, near[i]);
		intend("adr x17, %d", 4 * at++ + near[i]);
		a64_b(out, far[i]);
		intend("b %d", 4 * at++ + far[i]);
		a64_bl(out, far[i]);
		intend("bl %d", 4 * at++ + far[i]);
	}
	a64_blr(out, 17);
	intend("blr x17");
	a64_br(out, 17);
	intend("br x17");
	a64_nop(out);
	intend("nop");
	a64_ret(out);
	intend("ret");
	a64_hint(out, A64_BTI_C);
	intend("bti c");
	a64_hint(out, A64_PACIASP);
	intend("paciasp");
	a64_hint(out, A64_AUTIASP);
	intend("autiasp");
	a64_trap(out);
	intend("udf #0");
	a64_hint(out, A64_BTI_J);
	intend("bti j");
	a64_barrier(out);
	intend("dmb ish");
}

static void list_alu(bool wide, unsigned int dst, unsigned int left,
		     unsigned int right)
{
	char r = wide ? 'x' : 'w';
	unsigned int count = wide ? 2 * dst + 1 : dst + 1;

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++) {
		a64_op(out, ops[i].op, wide, dst, left, right);
		intend("%s %c%u, %c%u, %c%u", ops[i].name, r, dst, r, left, r,
		       right);
	}
	for (int i = SUMS; i < MASKS; i++) {
		a64_sum_imm(out, ops[i].op, wide, dst, left, 4095);
		intend("%s %c%u, %c%u, #4095", ops[i].name, r, dst, r, left);
		a64_sum_imm(out, ops[i].op, wide, dst, left, 4096);
		intend("%s %c%u, %c%u, #1, lsl #12", ops[i].name, r, dst, r,
		       left);
	}
	for (int i = SHIFTS; i < PRODUCTS; i++) {
		a64_shift_imm(out, ops[i].op, wide, dst, left, count);
		intend("%s %c%u, %c%u, #%u", ops[i].name, r, dst, r, left,
		       count);
	}
	for (int i = 0; i < 2 + wide; i++) {
		a64_sign_extend(out, wide, dst, left, 8 << i);
		intend("sxt%c %c%u, w%u", "bhw"[i], r, dst, left);
	}
	a64_msub(out, wide, dst, left, right, 30 - dst);
	intend("msub %c%u, %c%u, %c%u, %c%u", r, dst, r, left, r, right, r,
	       30 - dst);
	a64_reverse_bytes(out, wide, dst, left);
	intend("rev %c%u, %c%u", r, dst, r, left);
}

/* Every logical immediate that there is. */
static void list_masks(bool wide, unsigned int size)
{
	char r = wide ? 'x' : 'w';

	for (unsigned int ones = 1; ones < size; ones++) {
		for (unsigned int start = 0; start < size; start++) {
			int i = MASKS + start % 4;
			uint64_t mask = 0;

			for (unsigned int bit = 0; bit < 32u << wide; bit++)
				if ((bit - start) % size < ones)
					mask |= UINT64_C(1) << bit;
			a64_mask_imm(out, ops[i].op, wide, 5, 26, mask);
			intend("%s %c5, %c26, #%" PRIu64, ops[i].name, r, r,
			       mask);
		}
	}
}

static void list_accesses(int log_bytes, unsigned int reg, unsigned int base)
{
	static const enum a64_access kinds[] = { A64_STR, A64_LDR, A64_LDRS };
	static const char *const suffixes[][4] = { { "b", "h", "", "" },
						   { "sb", "sh", "sw" } };
	int bytes = 1 << log_bytes;

	for (int i = 0; i < (bytes == 8 ? 2 : 3); i++) {
		const char *op = kinds[i] == A64_STR ? "st" : "ld";
		const char *suffix = suffixes[kinds[i] == A64_LDRS][log_bytes];
		char r = bytes == 8 || kinds[i] == A64_LDRS ? 'x' : 'w';

		a64_access(out, kinds[i], bytes, reg, base, 4095 * bytes);
		intend("%sr%s %c%u, [x%u, #%d]", op, suffix, r, reg, base,
		       4095 * bytes);
		a64_access(out, kinds[i], bytes, reg, base, -256);
		intend("%sur%s %c%u, [x%u, #-256]", op, suffix, r, reg, base);
		a64_access_indexed(out, kinds[i], bytes, reg, base, 30 - reg);
		intend("%sr%s %c%u, [x%u, x%u]", op, suffix, r, reg, base,
		       30 - reg);
	}
	a64_ldar(out, bytes, reg, base);
	intend("ldar%s %c%u, [x%u]", suffixes[0][log_bytes], "wx"[bytes == 8],
	       reg, base);
	a64_stlr(out, bytes, reg, base);
	intend("stlr%s %c%u, [x%u]", suffixes[0][log_bytes], "wx"[bytes == 8],
	       reg, base);
	if (bytes < 4)
		return;
	a64_ldaxr(out, bytes, reg, base);
	intend("ldaxr %c%u, [x%u]", "wx"[bytes == 8], reg, base);
	a64_stlxr(out, bytes, (reg + 1) % 31, reg, base);
	intend("stlxr w%u, %c%u, [x%u]", (reg + 1) % 31, "wx"[bytes == 8], reg,
	       base);
}

void list_aarch64_jit_encoders(void)
{
	list_branches();
	for (unsigned int reg = 0; reg < 31; reg++) {
		list_alu(false, reg, (reg + 7) % 31, (reg + 19) % 31);
		list_alu(true, reg, (reg + 7) % 31, (reg + 19) % 31);
		for (int log_bytes = 0; log_bytes < 4; log_bytes++)
			list_accesses(log_bytes, reg, (reg + 11) % 31);
	}
	for (unsigned int size = 2; size <= 32; size *= 2) {
		list_masks(false, size);
		list_masks(true, size);
	}
	list_masks(true, 64);
}
