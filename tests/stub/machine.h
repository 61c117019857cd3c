/* SPDX-License-Identifier: MIT */
/* Runs a stub on a machine state of the test's choosing. One per processor. */
#ifndef TESTS_STUB_MACHINE_H
#define TESTS_STUB_MACHINE_H

/* Offsets in struct machine, for the assembler. */
#define MACHINE_FLAGS 256
#define MACHINE_VECTORS 272
#define MACHINE_GAP_SIZE 65536

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

struct machine {
	uint64_t regs[32];
	uint64_t flags[2];
	uint8_t vectors[512];
};

/* From the ABI, not from the library. */
struct abi {
	unsigned int n_regs, sp;
	uint32_t reserved; /* never free */

	uint64_t flag_bits; /* in flags[0] */
	size_t vector_bytes;
	size_t stack_bias, stack_align, red_zone;
	size_t window_area; /* at the stack pointer, the kernel's at any time */
};

extern const struct abi abi;
extern struct machine machine_before, machine_after;

/*
 * Loads machine_before, runs the gap, and stores machine_after. Registers that
 * it cannot load, it stores in machine_before too.
 */
void machine_run(struct machine *before, struct machine *after);
extern uint8_t machine_gap[MACHINE_GAP_SIZE];

/* Changes every register that a C function may change. */
void machine_scramble(void);

/* Ends the code in the gap, after `length` bytes, with a jump to its end. */
void machine_end_gap(size_t length);

#endif
#endif
