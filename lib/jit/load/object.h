/* SPDX-License-Identifier: MIT */
/* An ELF object while it is read: elf.c places it, and link.c links it. */
#ifndef LIB_JIT_LOAD_OBJECT_H
#define LIB_JIT_LOAD_OBJECT_H

#include "lib/jit/load/load.h"

#include <gelf.h>

enum section_role {
	SECTION_IGNORED,
	SECTION_TEXT,
	SECTION_CONSTANTS,
	SECTION_VARIABLES,
};

struct section {
	Elf_Scn *scn;
	GElf_Shdr header;
	const char *name;
	enum section_role role;
	bool holds_counts; /* the records of BCTR_COUNT */
	bool holds_stack_sizes;
	bool holds_jump_tables;
	/* Its first instruction, or its offset in the program's data. */
	size_t start;
};

struct symbol {
	const char *name;
	const struct section *section; /* NULL unless it is in one */
	GElf_Sym elf;
};

struct object {
	struct unit *unit;
	const uint8_t *bytes;
	size_t length;
	Elf *elf;
	struct section *sections;
	size_t n_sections;
	struct symbol *symbols;
	size_t n_symbols;
	const struct section *btf, *btf_ext; /* NULL unless it is profiled */
	size_t constants_size; /* whole pages, at the start of the data */
	size_t n_table_entries; /* that have been read */
};

#define bad_object(...) bctr_fail(ENOEXEC, __VA_ARGS__)

int bctr_jit_read_symbols(struct object *object);
int bctr_jit_find_entry(struct object *object);
int bctr_jit_relocate(struct object *object);
int bctr_jit_mark_counts(struct object *object);
int bctr_jit_read_sources(struct object *object);
/* The record that a relocation at `offset` into the section belongs to. */
int bctr_jit_read_line(const struct object *object, uint64_t offset,
		       const struct symbol *symbol);
int bctr_jit_read_stack_size(const struct object *object,
			     const struct section *section, uint64_t offset,
			     const struct symbol *symbol);

/* The object says that a function starts there, and has `size` at most. */
void bctr_jit_delimit(struct unit *unit, const struct section *text,
		      uint32_t first, uint64_t size);

/* What the program holds as the address of a function, or of a label. */
uint64_t bctr_jit_function_address(struct unit *unit, uint32_t first);
uint64_t bctr_jit_label_address(struct unit *unit, uint32_t at);
/* For `load`, a wide load in `text` of a symbol in .jumptables. */
int bctr_jit_link_table(struct object *object, const struct section *text,
			struct insn *load, const struct symbol *symbol);

/* The instruction at `offset` bytes into a text section, or NONE. */
static inline uint32_t insn_in(const struct section *section, uint64_t offset)
{
	if (offset % INSN_SIZE || offset >= section->header.sh_size)
		return NONE;
	return section->start + offset / INSN_SIZE;
}

#endif
