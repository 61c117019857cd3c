// SPDX-License-Identifier: MIT
#include "arch/aarch64/encode.h"
#include "tests/arch/listing.h"

#include <inttypes.h>
#include <stdio.h>

static const char *name(unsigned int reg)
{
	static char names[32][4];

	snprintf(names[reg], sizeof(names[reg]), "x%u", reg % 32);
	return reg == A64_SP ? "sp" : names[reg];
}

static void list_transfers(unsigned int reg, unsigned int base, bool load)
{
	static const int32_t scaled[] = { 0, 8, 32760 },
			     unscaled[] = { -256, -8, 255 };
	static const int32_t paired[] = { -512, 8, 504 };
	enum a64_transfer transfer = load ? A64_LOAD : A64_STORE;
	const char *op = load ? "ld" : "st";
	unsigned int second = (reg + 7) % 31;

	for (int i = 0; i < 3; i++) {
		a64_transfer(out, transfer, reg, base, scaled[i], A64_OFFSET);
		intend("%sr x%u, [%s, #%d]", op, reg, name(base), scaled[i]);
		a64_transfer(out, transfer, reg, base, unscaled[i], A64_OFFSET);
		intend("%sur x%u, [%s, #%d]", op, reg, name(base), unscaled[i]);
		a64_transfer_pair(out, transfer, reg, second, base, paired[i],
				  A64_OFFSET);
		intend("%sp x%u, x%u, [%s, #%d]", op, reg, second, name(base),
		       paired[i]);
	}
	a64_transfer(out, transfer, reg, base, -16, A64_PRE_INDEX);
	intend("%sr x%u, [%s, #-16]!", op, reg, name(base));
	a64_transfer(out, transfer, reg, base, 16, A64_POST_INDEX);
	intend("%sr x%u, [%s], #16", op, reg, name(base));
	a64_transfer_pair(out, transfer, reg, second, base, -32, A64_PRE_INDEX);
	intend("%sp x%u, x%u, [%s, #-32]!", op, reg, second, name(base));
	a64_transfer_pair(out, transfer, reg, second, base, 32, A64_POST_INDEX);
	intend("%sp x%u, x%u, [%s], #32", op, reg, second, name(base));
}

static void list_arithmetic(unsigned int reg, unsigned int other)
{
	a64_add_imm(out, A64_ADD, reg, other, 4095);
	intend("add x%u, %s, #4095", reg, name(other));
	a64_add_imm(out, A64_SUB, other, reg, 1);
	intend("sub %s, x%u, #1", name(other), reg);
	a64_add_imm(out, A64_ADD, reg, other, 4096);
	intend("add x%u, %s, #1, lsl #12", reg, name(other));
	a64_add_imm(out, A64_SUB, reg, other, 0xfff000);
	intend("sub x%u, %s, #4095, lsl #12", reg, name(other));
	a64_add(out, reg, other, 30 - reg);
	intend("add x%u, %s, x%u", reg, name(other), 30 - reg);
}

static void list_moves(unsigned int reg)
{
	a64_thread_pointer(out, reg);
	intend("mrs x%u, tpidr_el0", reg);
	a64_mov(out, reg, 30 - reg);
	intend("mov x%u, x%u", reg, 30 - reg);
	for (unsigned int shift = 0; shift < 64; shift += 16) {
		uint64_t value = UINT64_C(0x8421) << shift;

		a64_set(out, reg, value, 0);
		intend("mov x%u, #%" PRIu64, reg, value);
		a64_set(out, reg, ~value, 0);
		intend("mov x%u, #%" PRIu64, reg, ~value);
		a64_move_wide(out, A64_MOVK, reg, 0x8421, shift);
		intend(shift ? "movk x%u, #0x8421, lsl #%u" :
			       "movk x%u, #0x8421",
		       reg, shift);
	}
}

static void list_encoders(void)
{
	list_aarch64_jit_encoders();
	for (unsigned int reg = 0; reg < 31; reg++) {
		list_moves(reg);
		for (unsigned int other = 0; other < 32; other++) {
			list_arithmetic(reg, other);
			list_transfers(reg, other, (reg ^ other) & 1);
		}
	}
}

#define IN_X28 .base = BCTR_BASE_REG, .base_reg = 28
#define X16 .free_regs = 1 << 16
#define X16_X17 .free_regs = 3 << 16
#define ONE                           \
	{                             \
		{                     \
			1, .value = 1 \
		}                     \
	}

static const struct form forms[] = {
	{ "Base in x28, x16 free", { IN_X28, X16 }, ONE },
	{ "The same for slot 4,095, then adding x1",
	  { IN_X28, X16 },
	  { { 4095, .value = 4095 }, { 2, .from_reg = 1, .reg = 1 } } },
	{ "Slot 4,096 and up, x16 and x17 free",
	  { IN_X28, X16_X17 },
	  { { 4097, .value = 1 } } },
	{ "A constant of up to 24 bits",
	  { IN_X28, X16 },
	  { { 1, .value = 4097 } } },
	{ "A larger constant",
	  { IN_X28, X16_X17 },
	  { { 1, .value = 0x1234567 } } },
	{ "Base in a field behind x28",
	  { .base = BCTR_BASE_FIELD,
	    .base_reg = 28,
	    .base_offset = 24,
	    X16_X17 },
	  ONE },
	{ "TLS, attached, x16 and x17 free", { ATTACHED, X16_X17 }, ONE },
	{ "TLS, attached, x16 free", { ATTACHED, X16 }, ONE },
	{ "TLS, attached, two save slots",
	  { ATTACHED, .save_slots = 2, .save_reg = A64_SP, .save_offset = 16 },
	  ONE },
	{ "TLS, attached", { ATTACHED }, ONE },
	{ "TLS, x16 and x17 free", { X16_X17 }, ONE },
	{ "No facts at all", { 0 }, ONE },
	{ "Room to patch the id and a 32-bit value",
	  { IN_X28, .free_regs = 7 },
	  { { 1, .flags = BCTR_INCR_PATCH_ID | BCTR_INCR_PATCH_VALUE32,
	      .value = 1 } } },
	{ 0 },
};

const struct listing aarch64_listing = {
	"aarch64", BCTR_ARCH_AARCH64, 16, list_encoders, forms, 7, 3
};
