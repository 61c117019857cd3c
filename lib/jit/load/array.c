// SPDX-License-Identifier: MIT
/* Reading an array of instructions. */
#include "lib/jit/hash.h"
#include "lib/jit/load/load.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

int bctr_jit_reserve_insns(struct unit *unit, size_t n)
{
	if (!n)
		return bctr_fail(
			ENOEXEC,
			"the program is empty: it has no instructions");
	if (n > BCTR_JIT_MAX_INSNS)
		return bctr_fail(E2BIG,
				 "%zu instructions are past the limit of %d", n,
				 BCTR_JIT_MAX_INSNS);
	unit->insns = calloc(n, sizeof(*unit->insns));
	if (!unit->insns)
		return fail_memory();
	unit->n_insns = n;
	return 0;
}

void bctr_jit_decode(struct insn *insns, const uint8_t *bytes, size_t n)
{
	/* The byte order also decides which register has which nibble. */
	const unsigned int dst_shift = BYTE_ORDER == BIG_ENDIAN ? 4 : 0;

	for (struct insn *insn = insns; insn < insns + n; insn++) {
		insn->opcode = bytes[0];
		insn->dst = bytes[1] >> dst_shift & 15;
		insn->src = bytes[1] >> (4 - dst_shift) & 15;
		memcpy(&insn->offset, bytes + 2, sizeof(insn->offset));
		memcpy(&insn->imm, bytes + 4, sizeof(insn->imm));
		bytes += INSN_SIZE;
	}
	insns->starts_function = true;
}

void bctr_jit_hash_insns(struct unit *unit)
{
	for (uint32_t at = 0; at < unit->n_insns; at++) {
		const struct insn *insn = &unit->insns[at];
		uint64_t word = insn->opcode | insn->dst << 8 | insn->src << 12;

		word |= (uint64_t)(uint16_t)insn->offset << 16;
		word |= (uint64_t)(uint32_t)insn->imm << 32;
		unit->hash = hash_word(unit->hash, word);
	}
}

int bctr_jit_read_array(struct unit *unit, const void *bytes, size_t length)
{
	int err;

	if (length % INSN_SIZE)
		return bctr_fail(
			ENOEXEC,
			"instruction %zu: truncated, as %zu bytes are not a multiple of 8",
			length / INSN_SIZE, length);
	err = bctr_jit_reserve_insns(unit, length / INSN_SIZE);
	if (err)
		return err;
	bctr_jit_decode(unit->insns, bytes, unit->n_insns);
	bctr_jit_hash_insns(unit);
	return 0;
}
