// SPDX-License-Identifier: MIT
/*
 * The sizes of frames, from clang's -fstack-size-section. Code that uses only
 * the end of a local array does not show where that begins. A record is a
 * function's address in 8 bytes, and then a size in ULEB128.
 */
#include "lib/jit/load/object.h"

#include <string.h>

static bool read_size(const uint8_t *at, const uint8_t *end, uint64_t *size)
{
	*size = 0;
	for (int shift = 0; at < end && shift < 64; shift += 7) {
		*size |= (uint64_t)(*at & 0x7f) << shift;
		if (!(*at++ & 0x80))
			return true;
	}
	return false;
}

int bctr_jit_read_stack_size(const struct object *object,
			     const struct section *section, uint64_t offset,
			     const struct symbol *symbol)
{
	const uint8_t *records = object->bytes + section->header.sh_offset;
	uint64_t length = section->header.sh_size, addend, size;
	uint32_t insn = NONE;

	if (offset < length && length - offset > sizeof(addend) &&
	    symbol->section && symbol->section->role == SECTION_TEXT &&
	    read_size(records + offset + sizeof(addend), records + length,
		      &size)) {
		memcpy(&addend, records + offset, sizeof(addend));
		insn = insn_in(symbol->section, symbol->elf.st_value + addend);
	}
	if (insn == NONE)
		return bad_object("section %s is damaged", section->name);
	/* Each function has a record, even one whose symbol was stripped. */
	bctr_jit_delimit(object->unit, symbol->section, insn, UINT64_MAX);
	object->unit->insns[insn].stack_size = min_size(size, UINT32_MAX);
	return 0;
}
