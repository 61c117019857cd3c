// SPDX-License-Identifier: MIT
/*
 * The driver that all targets share: it has the lowering write each item, and
 * libbenchctr each count and poll.
 *
 * Branches start in their longest form and padding at its worst, and then only
 * shrink. No distance ever grows, so a form that reaches once always does, and
 * a fixed number of rounds is enough for any program.
 */
#include "lib/jit/emit/emit.h"

#include <benchctr/safepoint.h>
#include <stdlib.h>

#define N_ROUNDS 3
#define MAX_CODE_SIZE ((size_t)1 << 30)

struct assembler {
	struct unit *unit;
	const struct lowering *lowering;
	const struct frame *frame; /* of the function at hand */
	struct bctr_site site; /* likewise */
	uint32_t *labels; /* their offsets */
	size_t leave, start, end; /* the offsets of leave() and of the items */
};

static bool has_label(const struct op *op)
{
	return (op->kind >= OP_JUMP && op->kind <= OP_CHECK_STACK) ||
	       op->kind == OP_POLL_TEST || op->kind == OP_POLL_SLOW;
}

/* Each walk over the items passes them through here. */
static struct item *visit(struct assembler *as, size_t index)
{
	struct item *item = &as->unit->items[index];

	if (item->op.kind == OP_ENTER) {
		as->frame = &as->unit->functions[item->op.target].frame;
		as->site = (struct bctr_site){ 0 };
		as->lowering->site(as->frame, &as->site);
		as->site.size = sizeof(as->site);
		as->site.flags |= BCTR_SITE_NO_STATIC;
	}
	return item;
}

static int emit_count(const struct assembler *as, const struct item *item,
		      uint8_t *bytes)
{
	struct bctr_incr incr = { .id = item->op.target };

	if (item->op.b == OP_IMM) {
		incr.value = item->op.imm;
	} else {
		incr.from_reg = 1;
		incr.reg = as->lowering->regs[item->op.b];
	}
	return bctr_emit_add(bytes, item->length, &as->site, &incr, 1, NULL);
}

static int emit_target(const struct assembler *as, const struct item *item,
		       uint8_t *bytes)
{
	const struct bctr_type_profile *targets =
		&as->unit->program->profiler->calls[item->op.target].targets;
	const struct bctr_incr unrecorded = {
		.id = bctr_family_id(&targets->cells, UINT64_MAX),
		.value = 1,
	};

	/* A stub cannot read r10, which never holds a function anyway. */
	if (item->op.b == OP_FP)
		return bctr_emit_add(bytes, item->length, &as->site,
				     &unrecorded, 1, NULL);
	return bctr_emit_type_profile_add(bytes, item->length, &as->site,
					  targets,
					  as->lowering->regs[item->op.b], NULL,
					  NULL);
}

static int emit_poll(const struct assembler *as, const struct item *item,
		     uint8_t *bytes, unsigned int form, int64_t distance)
{
	struct bctr_poll_options options = { .size = sizeof(options) };

	if (item->op.kind == OP_POLL_TEST) {
		options.part = BCTR_POLL_TEST;
		options.flags = form ? BCTR_POLL_FAR : 0;
		options.branch_to = distance;
	} else {
		options.part = BCTR_POLL_SLOW;
		options.flags = BCTR_POLL_CANCELLABLE;
		options.cancel_to = distance;
	}
	return bctr_emit_poll(bytes, item->length, &as->site, &options, NULL);
}

/*
 * Writes an item, or measures it if `bytes` is NULL. Returns its length, or a
 * negative errno, which is -ERANGE if the form does not reach.
 */
static int emit(const struct assembler *as, const struct item *item,
		uint8_t *bytes, unsigned int form, int64_t distance)
{
	const struct op *op = &item->op;
	struct code code = { .bytes = bytes };

	if (op->kind == OP_COUNT)
		return emit_count(as, item, bytes);
	if (op->kind == OP_COUNT_TARGET)
		return emit_target(as, item, bytes);
	if (op->kind == OP_POLL_TEST || op->kind == OP_POLL_SLOW)
		return emit_poll(as, item, bytes, form, distance);

	if (op->kind == OP_LABEL && item->alignment == ALIGN_FUNCTION)
		as->lowering->trap(&code, item->length);
	else if (op->kind == OP_LABEL)
		as->lowering->pad(&code, item->length);
	else if (!has_label(op))
		as->lowering->op(&code, as->frame, op);
	else if (!as->lowering->branch(&code, op, form, distance))
		return -ERANGE;
	return code.length;
}

static int64_t distance_of(const struct assembler *as, const struct item *item)
{
	const struct op *op = &item->op;
	int64_t label;

	if (!has_label(op))
		return 0;
	label = as->labels[op->target];
	if (op->kind == OP_CALL &&
	    as->unit->functions[op->target].frame.is_called_indirectly)
		label += as->lowering->landing_pad_size;
	return label - item->offset;
}

static size_t alignment_of(const struct assembler *as, const struct item *label)
{
	if (label->alignment == ALIGN_FUNCTION)
		return as->lowering->function_align;
	return label->alignment == ALIGN_LOOP ? as->lowering->loop_align : 1;
}

/* A loop is aligned if it then spans fewer lines, at a fair price. */
static size_t padding_of(const struct assembler *as, const struct item *label,
			 size_t offset)
{
	size_t line = alignment_of(as, label), size;
	size_t padding = round_up(offset, line) - offset;
	const struct item *last = &as->unit->items[label->loop_end];

	if (label->alignment != ALIGN_LOOP)
		return padding;
	size = last->offset + last->length - label[1].offset;
	if (round_up(offset % line + size, line) == round_up(size, line) ||
	    (size > 2 * line && padding > line / 4))
		return 0;
	return padding;
}

static int place(struct assembler *as, bool is_final)
{
	size_t offset = as->start;

	for (size_t i = 0; i < as->unit->n_items; i++) {
		struct item *item = &as->unit->items[i];

		if (item->op.kind == OP_LABEL) {
			/* Four bytes keep any target's code aligned. */
			item->length = is_final ? padding_of(as, item, offset) :
						  alignment_of(as, item) & ~3u;
			as->labels[item->op.target] = offset + item->length;
		}
		item->offset = offset;
		offset += item->length;
		if (offset > MAX_CODE_SIZE)
			return fail_at(as->unit, item->op.insn, E2BIG,
				       "the code is past the limit of 1 GiB");
	}
	as->end = offset;
	return 0;
}

static int measure(struct assembler *as)
{
	struct code code = { 0 };

	as->lowering->enter_run(&code);
	as->leave = code.length;
	as->lowering->leave(&code);
	as->start = code.length;

	for (size_t i = 0; i < as->unit->n_items; i++) {
		struct item *item = visit(as, i);
		int length;

		if (has_label(&item->op) && item->op.kind != OP_POLL_SLOW)
			item->form =
				item->op.kind == OP_POLL_TEST ? 1 : N_FORMS - 1;
		length = emit(as, item, NULL, item->form, 0);
		if (length < 0)
			return length;
		item->length = length;
	}
	return place(as, false);
}

/* Returns whether anything got shorter. */
static bool shrink(struct assembler *as)
{
	bool has_shrunk = false;

	for (size_t i = 0; i < as->unit->n_items; i++) {
		struct item *item = visit(as, i);

		for (unsigned int form = 0; form < item->form; form++) {
			int length = emit(as, item, NULL, form,
					  distance_of(as, item));

			if (length < 0)
				continue;
			has_shrunk |= (uint32_t)length < item->length;
			item->length = length;
			item->form = form;
		}
	}
	return has_shrunk;
}

static int write_code(struct assembler *as, const struct mapping *mapping)
{
	struct code code = { .bytes = mapping->start };

	as->lowering->enter_run(&code);
	as->lowering->leave(&code);
	for (size_t i = 0; i < as->unit->n_items; i++) {
		const struct item *item = visit(as, i);
		int length = emit(as, item, mapping->start + item->offset,
				  item->form, distance_of(as, item));

		if (length != (int)item->length)
			return fail_at(as->unit, item->op.insn, E2BIG,
				       "its code is out of a branch's reach");
	}
	code.length = as->end;
	as->lowering->trap(&code, mapping->length - as->end);
	return 0;
}

/* A branch's last form may go through a register, to a label with no pad. */
static int guard_flag_of(const struct assembler *as)
{
	if (!as->lowering->guard_flag)
		return 0;
	for (size_t i = 0; i < as->unit->n_items; i++)
		if (as->unit->items[i].form == N_FORMS - 1)
			return 0;
	return as->lowering->guard_flag();
}

static void publish(const struct assembler *as)
{
	const struct unit *unit = as->unit;
	struct bctr_program *program = unit->program;
	uintptr_t code = (uintptr_t)program->code.start;

	for (uint32_t i = 0; i < unit->n_functions; i++) {
		uint32_t slot = unit->insns[unit->functions[i].first].slot;

		if (slot)
			program->table[slot - 1] = code + as->labels[i];
	}
	for (uint32_t i = 0; i < unit->n_laid_out_cases; i++) {
		uintptr_t *entry = &program->table[program->n_slots + i];

		*entry = code + as->labels[*entry];
	}
	program->enter_run = (uint64_t(*)(struct run *))program->code.start;
	program->leave = code + as->leave;
	program->entry =
		code + as->labels[bctr_jit_function_at(unit, unit->entry)];
	program->info.code = program->code.start;
	program->info.code_size = as->end;
	bctr_jit_name_code(unit, as->labels);
}

int bctr_jit_assemble(struct unit *unit)
{
	struct mapping *mapping = &unit->program->code;
	struct assembler as = {
		.unit = unit,
		.lowering = unit->lowering,
		.labels = calloc(unit->n_labels, sizeof(uint32_t)),
	};
	int err = as.labels ? measure(&as) : fail_memory();

	for (int round = 0; round < N_ROUNDS && !err && shrink(&as); round++)
		err = place(&as, false);
	if (!err)
		err = place(&as, true);
	if (!err)
		err = bctr_jit_map(mapping, as.end);
	if (!err)
		err = write_code(&as, mapping);
	if (!err)
		err = bctr_jit_seal_code(mapping, guard_flag_of(&as));
	if (!err)
		publish(&as);
	free(as.labels);
	return err;
}
