// SPDX-License-Identifier: MIT
#include "tests/stub/machine.h"

#include <string.h>

const struct abi abi = {
	.n_regs = 16,
	.sp = 4,
	.reserved = 1u << 4,
	.flag_bits = 0xcd5, /* OF, DF, SF, ZF, AF, PF, CF */
	.vector_bytes = 512,
	.stack_align = 8,
	.red_zone = 128,
};

char machine_has_avx;

void machine_end_gap(size_t length)
{
	int32_t distance = MACHINE_GAP_SIZE - length - 5;

	machine_has_avx = __builtin_cpu_supports("avx") != 0;
	/* Then there are no upper halves that could change. */
	if (!machine_has_avx)
		memcpy(machine_after.vectors, machine_before.vectors,
		       sizeof(machine_after.vectors));

	machine_gap[length] = 0xe9;
	memcpy(machine_gap + length + 1, &distance, sizeof(distance));
}
