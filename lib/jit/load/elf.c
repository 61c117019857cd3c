// SPDX-License-Identifier: MIT
/* Reading an ELF object: its header, and its sections of text and data. */
#include "lib/jit/load/object.h"

#include <benchctr/perf_map.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_in_file(const struct object *object, uint64_t offset,
		       uint64_t size)
{
	return offset <= object->length && size <= object->length - offset;
}

/* libelf would take any machine and byte order, and hide a truncation. */
static int check_header(const struct object *object)
{
	const bool is_big = BYTE_ORDER == BIG_ENDIAN;
	Elf64_Ehdr header;

	if (object->length < SELFMAG ||
	    memcmp(object->bytes, ELFMAG, SELFMAG) != 0)
		return bad_object("not an ELF object");
	if (object->length < sizeof(header))
		return bad_object("the ELF header is truncated");
	memcpy(&header, object->bytes, sizeof(header));

	if (header.e_ident[EI_CLASS] != ELFCLASS64)
		return bad_object("not a 64-bit ELF object");
	if (header.e_ident[EI_DATA] != (is_big ? ELFDATA2MSB : ELFDATA2LSB))
		return bad_object(
			"the object has the wrong byte order; compile with -target %s",
			is_big ? "bpfeb" : "bpfel");
	if (header.e_machine != EM_BPF)
		return bad_object(
			"the object is for machine %u, not BPF; compile with -target bpf",
			header.e_machine);
	if (header.e_type != ET_REL)
		return bad_object("not a relocatable object; compile with -c");
	if (header.e_shentsize != sizeof(Elf64_Shdr) ||
	    !is_in_file(object, header.e_shoff,
			max_u64(header.e_shnum, 1) * sizeof(Elf64_Shdr)))
		return bad_object(
			"the table of sections is truncated or damaged");
	return 0;
}

static enum section_role role_of(const struct section *section)
{
	const GElf_Shdr *header = &section->header;

	if (section->holds_jump_tables)
		return SECTION_CONSTANTS;
	if (!(header->sh_flags & SHF_ALLOC) ||
	    !strcmp(section->name, ".eh_frame"))
		return SECTION_IGNORED;
	if (header->sh_type == SHT_PROGBITS && header->sh_flags & SHF_EXECINSTR)
		return SECTION_TEXT;
	if (header->sh_type != SHT_PROGBITS && header->sh_type != SHT_NOBITS)
		return SECTION_IGNORED;
	return header->sh_flags & SHF_WRITE ? SECTION_VARIABLES :
					      SECTION_CONSTANTS;
}

static int read_section(struct object *object, size_t index, size_t names)
{
	struct section *section = &object->sections[index];
	const GElf_Shdr *header = &section->header;

	section->scn = elf_getscn(object->elf, index);
	if (gelf_getshdr(section->scn, &section->header))
		section->name = elf_strptr(object->elf, names, header->sh_name);
	if (!section->name)
		return bad_object("section %zu is damaged: %s", index,
				  elf_errmsg(-1));
	if (header->sh_type != SHT_NOBITS &&
	    !is_in_file(object, header->sh_offset, header->sh_size))
		return bad_object("section %s is truncated", section->name);
	if (header->sh_type == SHT_INIT_ARRAY ||
	    header->sh_type == SHT_FINI_ARRAY || header->sh_flags & SHF_TLS)
		return bad_object(
			"section %s: constructors, destructors and thread-local data are not supported",
			section->name);
	section->holds_jump_tables = header->sh_type == SHT_PROGBITS &&
				     !strcmp(section->name, ".jumptables");
	section->role = role_of(section);
	section->holds_counts = section->role == SECTION_CONSTANTS &&
				!strcmp(section->name, ".bctr_counts");
	section->holds_stack_sizes = header->sh_type == SHT_PROGBITS &&
				     !strcmp(section->name, ".stack_sizes");
	if ((object->unit->options.profile || bctr_perf_map_is_enabled()) &&
	    header->sh_type == SHT_PROGBITS) {
		if (!strcmp(section->name, ".BTF"))
			object->btf = section;
		else if (!strcmp(section->name, ".BTF.ext"))
			object->btf_ext = section;
	}
	return 0;
}

static int read_sections(struct object *object)
{
	size_t names;
	int err = 0;

	if (elf_getshdrnum(object->elf, &object->n_sections) ||
	    elf_getshdrstrndx(object->elf, &names) || !object->n_sections)
		return bad_object("the table of sections is damaged");
	object->sections = calloc(object->n_sections, sizeof(struct section));
	if (!object->sections)
		return fail_memory();
	object->sections[0].name = "";
	for (size_t i = 1; i < object->n_sections && !err; i++)
		err = read_section(object, i, names);
	return err;
}

static int load_text(struct object *object)
{
	struct section *end = object->sections + object->n_sections;
	size_t n = 0;
	int err;

	for (struct section *text = object->sections; text < end; text++) {
		if (text->role != SECTION_TEXT)
			continue;
		if (text->header.sh_size % INSN_SIZE)
			return bad_object(
				"section %s ends in a truncated instruction",
				text->name);
		text->start = n;
		n += text->header.sh_size / INSN_SIZE;
	}
	err = bctr_jit_reserve_insns(object->unit, n);
	for (struct section *text = object->sections; text < end && !err;
	     text++)
		if (text->role == SECTION_TEXT && text->header.sh_size)
			bctr_jit_decode(object->unit->insns + text->start,
					object->bytes + text->header.sh_offset,
					text->header.sh_size / INSN_SIZE);
	return err;
}

/* Gives each section of one role its place, from *end on. */
static int place_data(struct object *object, enum section_role role,
		      size_t *end)
{
	struct bctr_program *program = object->unit->program;

	for (size_t i = 0; i < object->n_sections; i++) {
		struct section *section = &object->sections[i];
		uint64_t align = max_u64(section->header.sh_addralign, 8);
		uint64_t size = section->header.sh_size;

		if (section->role != role)
			continue;
		if (align & (align - 1) || align > (size_t)getpagesize())
			return bad_object(
				"section %s: its alignment is not a power of two up to a page",
				section->name);
		if (size > BCTR_JIT_MAX_DATA - program->info.data_size)
			return bctr_fail(
				E2BIG,
				"section %s: the data is past the limit of 256 MiB",
				section->name);
		program->info.data_size += size;
		section->start = round_up(*end, align);
		*end = section->start + size;
	}
	return 0;
}

static int load_data(struct object *object)
{
	struct mapping *data = &object->unit->program->data;
	size_t end = 0;
	int err = place_data(object, SECTION_CONSTANTS, &end);

	end = object->constants_size = round_up(end, getpagesize());
	if (!err)
		err = place_data(object, SECTION_VARIABLES, &end);
	if (err || !end)
		return err;

	err = bctr_jit_map(data, end);
	for (size_t i = 0; i < object->n_sections && !err; i++) {
		const struct section *section = &object->sections[i];

		if (section->role >= SECTION_CONSTANTS &&
		    section->header.sh_type == SHT_PROGBITS)
			memcpy(data->start + section->start,
			       object->bytes + section->header.sh_offset,
			       section->header.sh_size);
	}
	return err;
}

static int seal_constants(struct object *object)
{
	return bctr_jit_seal_data(&object->unit->program->data,
				  object->constants_size);
}

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

int bctr_jit_read_elf(struct unit *unit, const void *bytes, size_t length)
{
	static int (*const steps[])(struct object *) = {
		read_sections,	     load_text,
		load_data,	     bctr_jit_read_symbols,
		bctr_jit_find_entry, bctr_jit_read_sources,
		bctr_jit_relocate,   bctr_jit_mark_counts,
		seal_constants,
	};
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct object object = { .unit = unit,
				 .bytes = bytes,
				 .length = length };
	int err = check_header(&object);
	char *copy;

	if (err)
		return err;
	/* libelf wants an image that is aligned, and that it may write to. */
	copy = malloc(length);
	if (!copy)
		return fail_memory();
	unit->is_object = true;
	pthread_once(&once, start_libelf);
	errno = 0;
	object.elf = elf_memory(memcpy(copy, bytes, length), length);
	if (!object.elf)
		err = bad_object("the object is damaged: %s", elf_errmsg(-1));
	for (size_t i = 0; i < ARRAY_SIZE(steps) && !err; i++)
		err = steps[i](&object);

	/* libelf fails in the same way for damage and for lack of memory. */
	if (err == -ENOEXEC && errno == ENOMEM)
		err = fail_memory();
	free(object.symbols);
	free(object.sections);
	elf_end(object.elf);
	free(copy);
	return err;
}
