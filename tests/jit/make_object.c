// SPDX-License-Identifier: MIT
/* Only an object can have jump tables, so this wraps bytecode in one. */
#include "tests/jit/harness.h"

#include <elf.h>
#include <endian.h>
#include <stdlib.h>

enum {
	STRINGS = 1,
	TEXT,
	TABLES,
	RELOCATIONS,
	SYMBOLS,
	N_SECTIONS
};

/* One for each link follows. */
enum {
	ENTRY_SYMBOL = 1,
	FIRST_LINK_SYMBOL
};

static const struct strings {
	char none[1], text[6], tables[12], entry[6], trap[11], table[7];
} strings = { "", ".text", ".jumptables", "entry", "__bpf_trap", "BPF.JT" };

#define NAME(field) offsetof(struct strings, field)

static void link_insn(const struct link *link, size_t number, Elf64_Sym *symbol,
		      Elf64_Rel *relocation)
{
	relocation->r_offset = link->insn * sizeof(struct insn);
	relocation->r_info =
		ELF64_R_INFO(number, link->is_trap ? R_BPF_64_32 : R_BPF_64_64);
	*symbol = (Elf64_Sym){
		.st_name = link->is_trap ? NAME(trap) : NAME(table),
		.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
		.st_shndx = link->is_trap ? SHN_UNDEF : TABLES,
		.st_value = link->first * sizeof(uint64_t),
		.st_size = link->n * sizeof(uint64_t),
	};
}

static struct object write_sections(Elf64_Shdr *sections,
				    const void *const *contents)
{
	const Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
			     BYTE_ORDER == BIG_ENDIAN ? ELFDATA2MSB :
							ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_REL,
		.e_machine = EM_BPF,
		.e_version = EV_CURRENT,
		.e_shoff = sizeof(header),
		.e_ehsize = sizeof(header),
		.e_shentsize = sizeof(*sections),
		.e_shnum = N_SECTIONS,
		.e_shstrndx = STRINGS,
	};
	struct object object = { .size = sizeof(header) +
					 N_SECTIONS * sizeof(*sections) };

	for (int i = STRINGS; i < N_SECTIONS; i++) {
		sections[i].sh_offset = object.size;
		object.size += (sections[i].sh_size + 7) & -8;
	}
	object.bytes = calloc(object.size, 1);
	memcpy(object.bytes, &header, sizeof(header));
	memcpy(object.bytes + sizeof(header), sections,
	       N_SECTIONS * sizeof(*sections));
	for (int i = STRINGS; i < N_SECTIONS; i++)
		if (sections[i].sh_size)
			memcpy(object.bytes + sections[i].sh_offset,
			       contents[i], sections[i].sh_size);
	return object;
}

struct object make_object(const struct bytecode *code)
{
	size_t n_symbols = FIRST_LINK_SYMBOL + code->n_links;
	Elf64_Sym *symbols = calloc(n_symbols, sizeof(*symbols));
	Elf64_Rel *relocations = calloc(code->n_links, sizeof(*relocations));
	const void *const contents[N_SECTIONS] = { NULL,	&strings,
						   code->insns, code->entries,
						   relocations, symbols };
	Elf64_Shdr sections[N_SECTIONS] = {
		[STRINGS] = { .sh_type = SHT_STRTAB,
			      .sh_size = sizeof(strings) },
		[TEXT] = { .sh_name = NAME(text),
			   .sh_type = SHT_PROGBITS,
			   .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
			   .sh_size = code->count * sizeof(struct insn) },
		[TABLES] = { .sh_name = NAME(tables),
			     .sh_type = SHT_PROGBITS,
			     .sh_size = code->n_entries * sizeof(uint64_t) },
		[RELOCATIONS] = { .sh_type = SHT_REL,
				  .sh_size = code->n_links * sizeof(Elf64_Rel),
				  .sh_link = SYMBOLS,
				  .sh_info = TEXT },
		[SYMBOLS] = { .sh_type = SHT_SYMTAB,
			      .sh_size = n_symbols * sizeof(Elf64_Sym),
			      .sh_link = STRINGS },
	};
	struct object object;

	symbols[ENTRY_SYMBOL] =
		(Elf64_Sym){ .st_name = NAME(entry),
			     .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
			     .st_shndx = TEXT };
	for (size_t i = 0; i < code->n_links; i++)
		link_insn(&code->links[i], FIRST_LINK_SYMBOL + i,
			  &symbols[FIRST_LINK_SYMBOL + i], &relocations[i]);
	object = write_sections(sections, contents);
	free(relocations);
	free(symbols);
	return object;
}
