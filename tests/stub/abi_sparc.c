// SPDX-License-Identifier: MIT
#include "tests/stub/machine.h"

#include <string.h>

const struct abi abi = {
	.n_regs = 32,
	.sp = 14,
	/* %g0, %g6, %g7, %sp, %fp */
	.reserved = 1u << 0 | 1u << 6 | 1u << 7 | 1u << 14 | 1u << 30,
	.flag_bits = 0xff, /* icc and xcc */
	.vector_bytes = 256,
	.stack_bias = 2047,
	.stack_align = 16,
	.window_area = 128,
};

void machine_end_gap(size_t length)
{
	/* ba,a, which skips its delay slot */
	uint32_t branch = 0x30800000 | (MACHINE_GAP_SIZE - length) / 4;

	memcpy(machine_gap + length, &branch, sizeof(branch));
}
