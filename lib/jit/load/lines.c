// SPDX-License-Identifier: MIT
/*
 * Source lines, from clang's -g. In .BTF.ext a relocation marks each record,
 * where a line begins. The names of files are among the strings of .BTF.
 */
#include "lib/jit/load/object.h"

#include <stdlib.h>

#define BTF_MAGIC 0xeb9f
#define COLUMN_BITS 10

/* Both sections start so. The second part holds the strings, or the lines. */
struct btf_header {
	uint16_t magic, version_and_flags;
	uint32_t length; /* of the header, after which offsets count */
	uint32_t first_offset, first_size, offset, size;
};

struct line_record {
	uint32_t insn_offset, file, text, line_and_column;
};

/* Sets the range of the second part, in the section. */
static int find_part(const struct object *object, const struct section *section,
		     uint64_t *start, uint64_t *end)
{
	struct btf_header header = { 0 };

	if (section->header.sh_size >= sizeof(header))
		memcpy(&header, object->bytes + section->header.sh_offset,
		       sizeof(header));
	*start = (uint64_t)header.length + header.offset;
	*end = *start + header.size;
	if (header.magic != BTF_MAGIC || *end > section->header.sh_size)
		return bad_object("section %s is damaged", section->name);
	return 0;
}

int bctr_jit_read_sources(struct object *object)
{
	struct bctr_program *program = object->unit->program;
	uint64_t start, end;

	if (!object->btf)
		return 0;
	if (find_part(object, object->btf, &start, &end))
		return -ENOEXEC;
	program->sources_size = end - start + 1;
	program->sources = calloc(program->sources_size, 1);
	if (!program->sources)
		return fail_memory();
	memcpy(program->sources,
	       object->bytes + object->btf->header.sh_offset + start,
	       end - start);
	return 0;
}

int bctr_jit_read_line(const struct object *object, uint64_t offset,
		       const struct symbol *symbol)
{
	const struct section *section = object->btf_ext;
	struct line_record record = { 0 };
	uint64_t start, end;
	uint32_t at = NONE;

	if (find_part(object, section, &start, &end))
		return -ENOEXEC;
	if (offset < start || offset >= end || !object->btf)
		return 0;
	if (end - offset >= sizeof(record) && symbol->section &&
	    symbol->section->role == SECTION_TEXT) {
		memcpy(&record,
		       object->bytes + section->header.sh_offset + offset,
		       sizeof(record));
		at = insn_in(symbol->section,
			     symbol->elf.st_value + record.insn_offset);
	}
	if (record.file >= object->unit->program->sources_size)
		return bad_object("section %s is damaged", section->name);
	/* A function with no code has a record past the end. */
	if (at != NONE) {
		object->unit->insns[at].file = record.file;
		object->unit->insns[at].line = record.line_and_column >>
					       COLUMN_BITS;
	}
	return 0;
}
