// SPDX-License-Identifier: MIT
/* Embeds the JIT: runs an array of instructions that calls a helper of ours. */
#include <benchctr/benchctr.h>
#include <benchctr/jit.h>
#include <inttypes.h>
#include <stdio.h>

#define HELPER_SQUARE 100

/* RFC 9669's encoding. Bit-fields follow the byte order, just as it does. */
struct insn {
	uint8_t opcode;
	uint8_t dst : 4, src : 4;
	int16_t offset;
	int32_t imm;
};

/* Adds up the squares of the 32-bit numbers in its memory. */
static const struct insn sum_of_squares[] = {
	{ 0xbf, 6, 1, 0, 0 }, /* r6 = r1 */
	{ 0xbf, 7, 1, 0, 0 }, /* r7 = r1 */
	{ 0x0f, 7, 2, 0, 0 }, /* r7 += r2 */
	{ 0xb7, 8, 0, 0, 0 }, /* r8 = 0 */
	{ 0x3d, 6, 7, 5, 0 }, /* loop: if r6 >= r7 goto done */
	{ 0x61, 1, 6, 0, 0 }, /* r1 = *(u32 *)r6 */
	{ 0x85, 0, 0, 0, HELPER_SQUARE }, /* r0 = square(r1) */
	{ 0x0f, 8, 0, 0, 0 }, /* r8 += r0 */
	{ 0x07, 6, 0, 0, 4 }, /* r6 += 4 */
	{ 0x05, 0, 0, -6, 0 }, /* goto loop */
	{ 0xbf, 0, 8, 0, 0 }, /* done: r0 = r8 */
	{ 0x95, 0, 0, 0, 0 }, /* exit */
};

static uint64_t square(uint64_t r1, uint64_t r2, uint64_t r3, uint64_t r4,
		       uint64_t r5)
{
	BCTR_COUNT("embed", "squares", 1);
	return r1 * r1;
}

int main(void)
{
	/* C, loaded by bctr_jit_load_elf(), would call it by its name. */
	const struct bctr_helper helper = {
		.fn = square,
		.name = "square",
		.number = HELPER_SQUARE,
	};
	const struct bctr_jit_options options = {
		.size = sizeof(options),
		.helpers = &helper,
		.n_helpers = 1,
	};
	uint32_t numbers[] = { 1, 2, 3, 4 };
	struct bctr_program *program;
	uint64_t result;
	int err;

	err = bctr_jit_load(sum_of_squares, sizeof(sum_of_squares), &options,
			    &program);
	if (!err)
		err = bctr_jit_run(program, numbers, sizeof(numbers), &result);
	if (err)
		fprintf(stderr, "embed: %s\n", bctr_last_error());
	else
		printf("%" PRIu64 "\n", result);
	bctr_jit_free(program);
	return err ? 1 : 0;
}
