// SPDX-License-Identifier: MIT
#include "tests/stub/machine.h"

#include <string.h>

const struct abi abi = {
	.n_regs = 32,
	.sp = 31,
	.reserved = 1u << 18 | 1u << 31,
	.flag_bits = 0xf0000000, /* N, Z, C, V */
	.vector_bytes = 512,
	.stack_align = 16,
};

void machine_end_gap(size_t length)
{
	uint32_t branch = 0x14000000 | (MACHINE_GAP_SIZE - length) / 4;

	memcpy(machine_gap + length, &branch, sizeof(branch));
}
