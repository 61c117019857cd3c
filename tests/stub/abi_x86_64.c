// SPDX-License-Identifier: MIT
#include "machine.h"

#include <string.h>

const struct abi abi = {
	.n_regs = 16,
	.sp = 4,
	.reserved = 1u << 4,
	.flag_bits = 0xcd5, /* OF, DF, SF, ZF, AF, PF, CF */
	.vector_bytes = 256,
	.stack_align = 8,
	.red_zone = 128,
};

void machine_end_gap(size_t length)
{
	int32_t distance = MACHINE_GAP_SIZE - length - 5;

	machine_gap[length] = 0xe9;
	memcpy(machine_gap + length + 1, &distance, sizeof(distance));
}
