// SPDX-License-Identifier: MIT
/* An object's relocations. Each addend lies in the place that it applies to. */
#include "lib/jit/hash.h"
#include "lib/jit/load/object.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/*
 * The addresses of functions lie far from any number or pointer, and from those
 * of another program. The low bits are for the slot.
 */
#define FUNCTION_MARK UINT64_C(0xbd00000000000000)
#define FUNCTION_HASH_BITS UINT64_C(0x00ffffffff000000)

/* LLVM's names are R_BPF_64_64, R_BPF_64_ABS64 and R_BPF_64_32. */
enum relocation_type {
	RELOCATE_NOTHING = 0,
	RELOCATE_WIDE_LOAD = 1,
	RELOCATE_DATA = 2,
	RELOCATE_CALL = 10,
};

struct relocation {
	const struct section *section;
	uint64_t offset;
	const struct symbol *symbol;
};

static int find_extern(const struct object *object, const struct symbol *symbol,
		       const struct helper **helper)
{
	*helper = bctr_jit_helper_named(object->unit, symbol->name);
	if (*helper)
		return 0;
	return bctr_fail(
		ENOENT, "symbol %s is undefined, and is not a helper%s",
		symbol->name,
		strncmp(symbol->name, "__", 2) ?
			"" :
			"; clang calls such functions for what eBPF lacks, such as 128-bit products");
}

static int find_insn(const struct object *object, const struct symbol *symbol,
		     uint64_t addend, uint32_t *insn)
{
	*insn = NONE;
	if (symbol->section && symbol->section->role == SECTION_TEXT)
		*insn = insn_in(symbol->section, symbol->elf.st_value + addend);
	if (*insn != NONE)
		return 0;
	return bad_object("symbol %s%+" PRId64 " is not an instruction",
			  symbol->name, (int64_t)addend);
}

uint64_t bctr_jit_function_address(struct unit *unit, uint32_t first)
{
	struct insn *insn = &unit->insns[first];

	insn->starts_function = true;
	if (!insn->slot)
		insn->slot = ++unit->program->n_slots;
	return unit->program->first_function +
	       (insn->slot - 1) * sizeof(*unit->program->table);
}

/*
 * clang names both a label and a static function by their section. Only what
 * lies in a known function is a label, as the other may have lost its symbol.
 */
static uint64_t code_address(struct unit *unit, const struct symbol *symbol,
			     uint32_t at)
{
	if (GELF_ST_TYPE(symbol->elf.st_info) != STT_FUNC &&
	    unit->insns[at].is_delimited)
		return bctr_jit_label_address(unit, at);
	return bctr_jit_function_address(unit, at);
}

/* Turns *value from an addend into an address. */
static int resolve(const struct object *object, const struct symbol *symbol,
		   uint64_t *value)
{
	const struct section *section = symbol->section;
	const struct helper *helper;
	uint32_t insn;
	int err;

	if (symbol->elf.st_shndx == SHN_UNDEF) {
		err = find_extern(object, symbol, &helper);
		if (!err)
			*value += helper->id;
		return err;
	}
	if (symbol->elf.st_shndx == SHN_COMMON)
		return bad_object(
			"symbol %s is common; compile without -fcommon",
			symbol->name);
	if (!section || section->role == SECTION_IGNORED ||
	    symbol->elf.st_value > section->header.sh_size)
		return bad_object("symbol %s is in no section of text or data",
				  symbol->name);
	if (section->role == SECTION_TEXT) {
		err = find_insn(object, symbol, *value, &insn);
		if (!err)
			*value = code_address(object->unit, symbol, insn);
		return err;
	}
	*value += (uintptr_t)object->unit->program->data.start +
		  section->start + symbol->elf.st_value;
	return 0;
}

static int misplaced(const struct object *object, const struct relocation *at,
		     const char *expected)
{
	return bad_object("the relocation for %s at %s+%#" PRIx64
			  " is not on %s",
			  at->symbol->name, at->section->name, at->offset,
			  expected);
}

/* The first of `n` instructions that a relocation applies to, or NULL. */
static struct insn *relocated_insn(const struct object *object,
				   const struct relocation *at, unsigned int n)
{
	if (at->section->role != SECTION_TEXT ||
	    insn_in(at->section, at->offset) == NONE ||
	    insn_in(at->section, at->offset + (n - 1) * INSN_SIZE) == NONE)
		return NULL;
	return &object->unit->insns[insn_in(at->section, at->offset)];
}

static int relocate_wide_load(struct object *object,
			      const struct relocation *at)
{
	struct insn *insn = relocated_insn(object, at, 2);
	uint64_t value;
	int err;

	if (!insn || insn->opcode != OPCODE_WIDE_LOAD)
		return misplaced(object, at, "a wide load");
	value = insn_wide_value(insn);
	err = resolve(object, at->symbol, &value);
	insn[0].imm = (int32_t)value;
	insn[1].imm = (int32_t)(value >> 32);
	if (!err && at->symbol->section &&
	    at->symbol->section->holds_jump_tables)
		err = bctr_jit_link_table(object, at->section, insn,
					  at->symbol);
	return err;
}

static int relocate_call(const struct object *object,
			 const struct relocation *at)
{
	struct insn *insn = relocated_insn(object, at, 1);
	const struct helper *helper;
	uint32_t target;
	int err;

	if (!insn || !insn_is_local_call(insn))
		return misplaced(object, at, "a call");
	if (at->symbol->elf.st_shndx == SHN_UNDEF) {
		insn->src = CALL_HELPER;
		insn->is_trap = !strcmp(at->symbol->name, "__bpf_trap");
		if (insn->is_trap)
			return 0;
		err = find_extern(object, at->symbol, &helper);
		if (err)
			return err;
		insn->is_linked = true;
		insn->ref = helper - object->unit->program->helpers;
		return 0;
	}
	err = find_insn(object, at->symbol,
			((int64_t)insn->imm + 1) * INSN_SIZE, &target);
	if (!err)
		insn->imm = target - (insn - object->unit->insns) - 1;
	return err;
}

static int relocate_data(const struct object *object,
			 const struct relocation *at)
{
	const struct section *section = at->section, *to = at->symbol->section;
	uint64_t value;
	uint8_t *place;
	uint32_t insn;
	int err;

	if (section->role == SECTION_TEXT ||
	    section->header.sh_size < sizeof(value) ||
	    at->offset > section->header.sh_size - sizeof(value))
		return misplaced(object, at, "8 bytes of data");
	place = object->unit->program->data.start + section->start + at->offset;
	memcpy(&value, place, sizeof(value));
	if (section->holds_counts && to && to->role == SECTION_TEXT) {
		/* A count's record gets the number of its instruction. */
		err = find_insn(object, at->symbol, value, &insn);
		value = insn;
	} else {
		err = resolve(object, at->symbol, &value);
	}
	memcpy(place, &value, sizeof(value));
	return err;
}

/* What it names is part of the code. Where that lies in this load is not. */
static void hash_relocation(struct unit *unit, const struct relocation *at)
{
	uint64_t hash = hash_word(unit->hash, at->section->start + at->offset);

	hash = hash_word(hash, at->symbol->elf.st_value);
	unit->hash = hash_text(hash, at->symbol->name);
}

static int apply(struct object *object, const struct section *section,
		 const GElf_Rel *rel)
{
	struct relocation at = { section, rel->r_offset, NULL };

	if (GELF_R_SYM(rel->r_info) >= object->n_symbols)
		return bad_object("a relocation in %s names no known symbol",
				  section->name);
	at.symbol = &object->symbols[GELF_R_SYM(rel->r_info)];
	if (section->role == SECTION_TEXT || section->holds_counts)
		hash_relocation(object->unit, &at);

	if (section == object->btf_ext)
		return bctr_jit_read_line(object, at.offset, at.symbol);
	if (section->holds_stack_sizes)
		return bctr_jit_read_stack_size(object, section, at.offset,
						at.symbol);

	switch (GELF_R_TYPE(rel->r_info)) {
	case RELOCATE_NOTHING:
		return 0;
	case RELOCATE_WIDE_LOAD:
		return relocate_wide_load(object, &at);
	case RELOCATE_DATA:
		return relocate_data(object, &at);
	case RELOCATE_CALL:
		return relocate_call(object, &at);
	default:
		return bad_object("unknown relocation type %u for %s, in %s",
				  (unsigned int)GELF_R_TYPE(rel->r_info),
				  at.symbol->name, section->name);
	}
}

static int apply_all(struct object *object, const struct section *table,
		     bool for_stack_sizes)
{
	const struct section *section;
	Elf_Data *data;
	GElf_Rel rel;
	int err = 0;

	if (table->header.sh_info >= object->n_sections)
		return bad_object("%s relocates no known section", table->name);
	section = &object->sections[table->header.sh_info];
	if (section->holds_stack_sizes != for_stack_sizes)
		return 0;
	if (section->role == SECTION_IGNORED && !section->holds_stack_sizes &&
	    section != object->btf_ext)
		return 0;
	if (section->holds_jump_tables)
		return bad_object(
			".jumptables has relocations, but must hold plain offsets");
	data = elf_getdata(table->scn, NULL);
	if (!data || data->d_type != ELF_T_REL)
		return bad_object(
			"the relocations in %s are damaged, or have addends",
			table->name);
	for (int i = 0; !err && gelf_getrel(data, i, &rel); i++)
		err = apply(object, section, &rel);
	return err;
}

static bool holds_relocations(const struct section *section)
{
	return section->header.sh_type == SHT_REL ||
	       section->header.sh_type == SHT_RELA;
}

static int apply_tables(struct object *object, bool for_stack_sizes)
{
	int err = 0;

	for (size_t i = 0; i < object->n_sections && !err; i++)
		if (holds_relocations(&object->sections[i]))
			err = apply_all(object, &object->sections[i],
					for_stack_sizes);
	return err;
}

int bctr_jit_relocate(struct object *object)
{
	struct unit *unit = object->unit;
	struct bctr_program *program = unit->program;

	bctr_jit_hash_insns(unit);
	program->first_function = FUNCTION_MARK |
				  (unit->hash & FUNCTION_HASH_BITS);
	/* Stack sizes go first, as they tell where functions start. */
	return apply_tables(object, true) ?: apply_tables(object, false);
}
