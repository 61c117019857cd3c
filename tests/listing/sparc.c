// SPDX-License-Identifier: MIT
#include "arch/sparc/encode.h"
#include "listing.h"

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
	} ops[] = { { SPARC_ADD, "add" },
		    { SPARC_OR, "or" },
		    { SPARC_XOR, "xor" },
		    { SPARC_SUB, "sub" } };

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

static void list_encoders(void)
{
	for (unsigned int rd = 1; rd < 32; rd++) {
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
#define G1_G4 .free_regs = 1 << SPARC_G1 | 1 << SPARC_G4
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
	{ "TLS, %g1 and %g4 free", { G1_G4 }, ONE },
	{ "TLS, %g1 free, a save slot",
	  { G1, .save_slots = 1, .save_reg = SPARC_FP,
	    .save_offset = SPARC_STACK_BIAS - 8 },
	  ONE },
	{ "No facts at all", { 0 }, ONE },
	{ "Room to patch the id and a 32-bit value",
	  { IN_L0, .free_regs = 7 << SPARC_O0 },
	  { { 1, .flags = BCTR_INCR_PATCH_ID | BCTR_INCR_PATCH_VALUE32,
	      .value = 1 } } },
	{ 0 },
};

const struct listing sparc_listing = { "sparc64", BCTR_ARCH_SPARC64, -64,
				       list_encoders, forms };
