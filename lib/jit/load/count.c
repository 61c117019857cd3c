// SPDX-License-Identifier: MIT
/* The records that BCTR_COUNT leaves in an object: see <benchctr/bpf.h>. */
#include "lib/jit/load/object.h"

#include <benchctr/counter.h>
#include <string.h>

/* As it is once relocated. */
struct record {
	uint64_t insn;
	uint64_t group, name;
	int64_t constant;
};

/* NULL unless a whole string lies there, in the program's data. */
static const char *string_at(const struct mapping *data, uint64_t address)
{
	uint64_t offset = address - (uintptr_t)data->start;

	if (offset >= data->length ||
	    !memchr(data->start + offset, 0, data->length - offset))
		return NULL;
	return (const char *)data->start + offset;
}

static bool is_marker(const struct insn *insn)
{
	if (insn->is_count || insn->offset || insn->imm ||
	    insn->dst != insn->src)
		return false;
	if (insn->opcode == OPCODE_MOV64)
		return insn->dst < OP_FP;
	return insn->opcode == OPCODE_JA && !insn->dst;
}

/* A bad name is the program's fault, and not the caller's. */
static int as_load_error(int err)
{
	if (err == -ENAMETOOLONG)
		return E2BIG;
	return err == -EINVAL ? ENOEXEC : -err;
}

static int mark_count(struct object *object, const struct record *record)
{
	struct unit *unit = object->unit;
	const char *group = string_at(&unit->program->data, record->group);
	const char *name = string_at(&unit->program->data, record->name);
	struct insn *insn;
	int err;

	if (!group || !name || record->insn >= unit->n_insns ||
	    !fits_signed(record->constant, 32))
		return bad_object("a record in .bctr_counts is damaged");
	insn = &unit->insns[record->insn];
	if (!is_marker(insn))
		return malformed(unit, record->insn,
				 "it is not the marker of the counter %s",
				 name);

	err = bctr_register(group, name, &insn->ref);
	if (err)
		return fail_at(unit, record->insn, as_load_error(err), "%s",
			       bctr_last_error());
	insn->is_count = true;
	insn->imm = record->constant;
	return 0;
}

int bctr_jit_mark_counts(struct object *object)
{
	const struct mapping *data = &object->unit->program->data;
	struct record record;
	int err = 0;

	for (size_t i = 0; i < object->n_sections && !err; i++) {
		const struct section *section = &object->sections[i];
		size_t size = section->header.sh_size;

		if (!section->holds_counts)
			continue;
		if (size % sizeof(record))
			return bad_object(".bctr_counts is truncated");
		for (size_t at = 0; at < size && !err; at += sizeof(record)) {
			memcpy(&record, data->start + section->start + at,
			       sizeof(record));
			err = mark_count(object, &record);
		}
	}
	return err;
}
