// SPDX-License-Identifier: MIT
/* An object's symbols: its functions, and which of them is the entry. */
#include "lib/jit/load/object.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_ENTRY "entry"

static bool is_function(const struct symbol *symbol)
{
	return GELF_ST_TYPE(symbol->elf.st_info) == STT_FUNC &&
	       symbol->section && symbol->section->role == SECTION_TEXT;
}

void bctr_jit_delimit(struct unit *unit, const struct section *text,
		      uint32_t first, uint64_t size)
{
	uint64_t end = min_size(first + size / INSN_SIZE,
				text->start + text->header.sh_size / INSN_SIZE);

	unit->insns[first].starts_function = true;
	for (uint32_t at = first; at < end && !unit->insns[at].is_delimited;
	     at++)
		unit->insns[at].is_delimited = true;
}

static int read_symbol(struct object *object, Elf_Data *table, size_t index,
		       size_t names_size)
{
	struct symbol *symbol = &object->symbols[index];
	const GElf_Sym *elf = &symbol->elf;
	uint32_t insn;

	if (!gelf_getsym(table, index, &symbol->elf) ||
	    elf->st_name >= names_size)
		return bad_object("symbol %zu is damaged", index);
	symbol->name = object->unit->program->symbols + elf->st_name;
	if (elf->st_shndx != SHN_UNDEF && elf->st_shndx < SHN_LORESERVE &&
	    elf->st_shndx < object->n_sections)
		symbol->section = &object->sections[elf->st_shndx];
	if (symbol->section && GELF_ST_TYPE(elf->st_info) == STT_SECTION)
		symbol->name = symbol->section->name;
	if (!is_function(symbol))
		return 0;

	insn = insn_in(symbol->section, elf->st_value);
	if (insn == NONE)
		return bad_object("function %s starts at no instruction of %s",
				  symbol->name, symbol->section->name);
	bctr_jit_delimit(object->unit, symbol->section, insn, elf->st_size);
	object->unit->insns[insn].symbol = symbol->name;
	return 0;
}

int bctr_jit_read_symbols(struct object *object)
{
	const struct section *table = NULL;
	const GElf_Shdr *names;
	Elf_Data *data;
	int err = 0;

	for (size_t i = 0; i < object->n_sections; i++)
		if (object->sections[i].header.sh_type == SHT_SYMTAB)
			table = &object->sections[i];
	if (!table)
		return bad_object("the object has no symbol table");
	data = elf_getdata(table->scn, NULL);
	if (!data || table->header.sh_link >= object->n_sections ||
	    object->sections[table->header.sh_link].header.sh_type !=
		    SHT_STRTAB)
		return bad_object("the symbol table is damaged");
	names = &object->sections[table->header.sh_link].header;

	object->n_symbols = data->d_size / sizeof(Elf64_Sym);
	object->symbols = calloc(object->n_symbols + 1, sizeof(struct symbol));
	object->unit->program->symbols = calloc(names->sh_size + 1, 1);
	if (!object->symbols || !object->unit->program->symbols)
		return fail_memory();
	memcpy(object->unit->program->symbols, object->bytes + names->sh_offset,
	       names->sh_size);

	for (size_t i = 0; i < object->n_symbols && !err; i++)
		err = read_symbol(object, data, i, names->sh_size);
	return err;
}

int bctr_jit_find_entry(struct object *object)
{
	struct unit *unit = object->unit;
	const char *asked = unit->options.entry;
	const struct symbol *entry = NULL, *global = NULL;
	size_t n_globals = 0;

	for (size_t i = 0; i < object->n_symbols; i++) {
		const struct symbol *symbol = &object->symbols[i];

		if (!is_function(symbol))
			continue;
		if (!strcmp(symbol->name, asked ? asked : DEFAULT_ENTRY))
			entry = symbol;
		if (GELF_ST_BIND(symbol->elf.st_info) != STB_LOCAL) {
			global = symbol;
			n_globals++;
		}
	}
	if (!entry && asked)
		return bctr_fail(ENOENT, "there is no function named %s",
				 asked);
	if (!entry && n_globals != 1)
		return bctr_fail(
			ENOENT,
			"there is no function named entry, and %zu are global; name the entry",
			n_globals);
	if (!entry)
		entry = global;
	unit->entry = insn_in(entry->section, entry->elf.st_value);
	return 0;
}
