// SPDX-License-Identifier: MIT
#include "arch/sparc/encode_branch.h"
#include "tests/arch/listing.h"

#include <stdio.h>

static const char *name(unsigned int reg)
{
	static char names[32][4];

	snprintf(names[reg], sizeof(names[reg]), "%%%c%u", "goli"[reg / 8],
		 reg % 8);
	return reg == SPARC_SP ? "%sp" : reg == SPARC_FP ? "%fp" : names[reg];
}

/* None of the registers is %g0, for which objdump has other spellings. */
static void list_format_3(unsigned int rs1, unsigned int rs2, unsigned int rd)
{
	static const int32_t edges[] = { -4096, -1, 2, 4095 };
	static const struct {
		enum sparc_op op;
		const char *name;
	} ops[] = { { SPARC_ADD, "add" },     { SPARC_OR, "or" },
		    { SPARC_XOR, "xor" },     { SPARC_SUB, "sub" },
		    { SPARC_AND, "and" },     { SPARC_ANDCC, "andcc" },
		    { SPARC_SUBCC, "subcc" }, { SPARC_MULX, "mulx" },
		    { SPARC_UDIVX, "udivx" }, { SPARC_SDIVX, "sdivx" },
		    { SPARC_SAVE, "save" },   { SPARC_RESTORE, "restore" } };

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++) {
		int32_t value = edges[(i + rs1) % ARRAY_SIZE(edges)];

		sparc_op(out, ops[i].op, rs1, rs2, rd);
		intend("%s %s, %s, %s", ops[i].name, name(rs1), name(rs2),
		       name(rd));
		sparc_op_imm(out, ops[i].op, rs1, value, rd);
		intend("%s %s, %d, %s", ops[i].name, name(rs1), value,
		       name(rd));
		sparc_op_imm(out, SPARC_LDX, rs1, value, rd);
		intend("ldx [ %s + %d ], %s", name(rs1), value, name(rd));
		sparc_op_imm(out, SPARC_STX, rs1, value, rd);
		intend("stx %s, [ %s + %d ]", name(rd), name(rs1), value);
	}
	sparc_op(out, SPARC_LDX, rs1, rs2, rd);
	intend("ldx [ %s + %s ], %s", name(rs1), name(rs2), name(rd));
	sparc_sllx(out, rs1, rs2 * 2 + 1, rd);
	intend("sllx %s, %u, %s", name(rs1), rs2 * 2 + 1, name(rd));
}

static void list_shifts(unsigned int rs1, unsigned int rs2, unsigned int rd)
{
	static const enum sparc_op ops[] = { SPARC_SLL, SPARC_SRL, SPARC_SRA };
	static const char *const names[][2] = { { "sll", "sllx" },
						{ "srl", "srlx" },
						{ "sra", "srax" } };

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++) {
		for (int wide = 0; wide < 2; wide++) {
			sparc_shift(out, ops[i], wide, rs1, rs2, rd);
			intend("%s %s, %s, %s", names[i][wide], name(rs1),
			       name(rs2), name(rd));
			sparc_shift_imm(out, ops[i], wide, rs1, 32 + rs2, rd);
			intend("%s %s, %u, %s", names[i][wide], name(rs1),
			       32 * wide + rs2, name(rd));
		}
	}
}

static void list_accesses(unsigned int rs1, unsigned int rs2, unsigned int rd)
{
	static const struct {
		enum sparc_op op;
		const char *name;
	} ops[] = { { SPARC_LDUB, "ldub" }, { SPARC_LDUH, "lduh" },
		    { SPARC_LDUW, "ld" },   { SPARC_LDSB, "ldsb" },
		    { SPARC_LDSH, "ldsh" }, { SPARC_LDSW, "ldsw" },
		    { SPARC_STB, "stb" },   { SPARC_STH, "sth" },
		    { SPARC_STW, "st" } };

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++) {
		sparc_op_imm(out, ops[i].op, rs1, -4096, rd);
		if (ops[i].name[0] == 'l')
			intend("%s [ %s + -4096 ], %s", ops[i].name, name(rs1),
			       name(rd));
		else
			intend("%s %s, [ %s + -4096 ]", ops[i].name, name(rd),
			       name(rs1));
	}
	for (int i = 0; i < 3; i++) {
		static const char *const loads[] = { "lduha", "lda", "ldxa" };

		sparc_load_little(out, 2 << i, rs1, rd);
		intend("%s [ %s ] #ASI_P_L, %s", loads[i], name(rs1), name(rd));
	}
	sparc_cas(out, false, rs1, rs2, rd);
	intend("cas [ %s ], %s, %s", name(rs1), name(rs2), name(rd));
	sparc_cas(out, true, rs1, rs2, rd);
	intend("casx [ %s ], %s, %s", name(rs1), name(rs2), name(rd));
}

/* These come first, as objdump shows a target from the start of the listing. */
static void list_branches(void)
{
	static const char *const conds[] = {
		[SPARC_E] = "e",     [SPARC_LE] = "le", [SPARC_L] = "l",
		[SPARC_LEU] = "leu", [SPARC_LU] = "cs", [SPARC_NE] = "ne",
		[SPARC_G] = "g",     [SPARC_GE] = "ge", [SPARC_GU] = "gu",
		[SPARC_GEU] = "cc",
	};
	static const int32_t near[] = { -(1 << 20), 8, (1 << 20) - 4 },
			     far[] = { -(1 << 23), 8, (1 << 23) - 4 };
	int at = 0;

	for (int i = 0; i < 3; i++) {
		for (size_t cond = 0; cond < ARRAY_SIZE(conds); cond++) {
			if (!conds[cond])
				continue;
			sparc_branch(out, cond, true, true, near[i]);
			intend("b%s %%xcc, %d", conds[cond],
			       4 * at++ + near[i]);
			sparc_branch(out, cond, false, false, near[i]);
			intend("b%s,pn %%icc, %d", conds[cond],
			       4 * at++ + near[i]);
		}
		sparc_branch_annulled(out, SPARC_E, true, near[i]);
		intend("be,a %%xcc, %d", 4 * at++ + near[i]);
		sparc_jump(out, far[i]);
		intend("b,a %d", 4 * at++ + far[i]);
		sparc_call(out, 128 * far[i]);
		intend("call %d", 4 * at++ + 128 * far[i]);
	}
	sparc_op_imm(out, SPARC_JMPL, SPARC_I7, 8, SPARC_G0);
	intend("ret");
	sparc_op(out, SPARC_JMPL, SPARC_G1, SPARC_G0, SPARC_O7);
	intend("call %%g1");
	sparc_nop(out);
	intend("nop");
	sparc_trap(out);
	intend("illtrap 0");
	sparc_membar(out, SPARC_LOAD_LOAD | SPARC_LOAD_STORE);
	intend("membar #LoadStore|#LoadLoad");
	sparc_membar(out, SPARC_LOAD_STORE | SPARC_STORE_STORE);
	intend("membar #StoreStore|#LoadStore");
	sparc_barrier(out);
	intend("membar #StoreStore|#LoadStore|#StoreLoad|#LoadLoad");
}

static void list_encoders(void)
{
	list_branches();
	for (unsigned int rd = 1; rd < 32; rd++) {
		list_shifts(1 + (rd + 6) % 31, 1 + (rd + 18) % 31, rd);
		list_accesses(1 + (rd + 6) % 31, 1 + (rd + 18) % 31, rd);
		sparc_set33(out, 0xfffffc00, rd, false);
		intend("sethi %%hi(0xfffffc00), %s", name(rd));
		sparc_set33(out, -4096, rd, false);
		intend("mov -4096, %s", name(rd));
		for (unsigned int rs1 = 1; rs1 < 32; rs1++)
			list_format_3(rs1, 1 + (rs1 + rd) % 31, rd);
	}
}

#define IN_L0 .base = BCTR_BASE_REG, .base_reg = SPARC_L0
#define G1 .free_regs = 1 << SPARC_G1
#define G1_G4 .free_regs = (1 << SPARC_G1 | 1 << SPARC_G4)
#define ONE                           \
	{                             \
		{                     \
			1, .value = 1 \
		}                     \
	}

static const struct form forms[] = {
	{ "Base in %l0, %g1 free", { IN_L0, G1 }, ONE },
	{ "The same for slot 511, then adding %o0",
	  { IN_L0, G1 },
	  { { 511, .value = 4095 }, { 2, .from_reg = 1, .reg = SPARC_O0 } } },
	{ "Slots 512 to 1,023, %g1 and %g4 free",
	  { IN_L0, G1_G4 },
	  { { 512, .value = 1 } } },
	{ "Slot 1,024 and up", { IN_L0, G1_G4 }, { { 1025, .value = 1 } } },
	{ "A constant of up to 32 bits",
	  { IN_L0, G1_G4 },
	  { { 1, .value = 0x1234567 } } },
	{ "A constant of 64 bits",
	  { IN_L0, G1_G4 },
	  { { 1, .value = 0x123456789abcdef } } },
	{ "Base in a field behind %g2",
	  { .base = BCTR_BASE_FIELD,
	    .base_reg = SPARC_G2,
	    .base_offset = 24,
	    G1_G4 },
	  ONE },
	{ "TLS, attached, %g1 and %g4 free", { ATTACHED, G1_G4 }, ONE },
	{ "TLS, attached, %g1 free, a save slot",
	  { ATTACHED, G1, .save_slots = 1, .save_reg = SPARC_FP,
	    .save_offset = SPARC_STACK_BIAS - 8 },
	  ONE },
	{ "TLS, attached", { ATTACHED }, ONE },
	{ "TLS, %g1 and %g4 free", { G1_G4 }, ONE },
	{ "No facts at all", { 0 }, ONE },
	{ "Room to patch the id and a 32-bit value",
	  { IN_L0, .free_regs = 7 << SPARC_O0 },
	  { { 1, .flags = BCTR_INCR_PATCH_ID | BCTR_INCR_PATCH_VALUE32,
	      .value = 1 } } },
	{ 0 },
};

const struct listing sparc_listing = { "sparc64", BCTR_ARCH_SPARC64,
				       -64,	  list_encoders,
				       forms,	  7 << SPARC_O0,
				       SPARC_I0 };
