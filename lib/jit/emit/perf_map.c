// SPDX-License-Identifier: MIT
/*
 * Tells perf of each function, as "FUNCTION [PROGRAM]", since many programs
 * have an `entry`. A function's cold code follows it, so one range holds all.
 * A scope tells of its code too, but knows no lines, so ours comes after.
 */
#include "lib/jit/emit/emit.h"

#include <benchctr/perf_map.h>
#include <stdlib.h>

/* Of the items from *next on that lie in the range. Returns how many. */
static size_t find_lines(const struct unit *unit, size_t *next, size_t start,
			 size_t end, struct bctr_perf_line *lines)
{
	size_t n = 0;

	for (; *next < unit->n_items && unit->items[*next].offset < end;
	     ++*next) {
		const struct item *item = &unit->items[*next];
		const struct insn *insn = item->op.insn < unit->n_insns ?
						  &unit->insns[item->op.insn] :
						  NULL;

		if (insn && insn->line && item->length &&
		    item->offset >= start && unit->program->sources[insn->file])
			lines[n++] = (struct bctr_perf_line){
				unit->program->sources + insn->file,
				item->offset - start, insn->line
			};
	}
	return n;
}

static int name_range(const struct bctr_program *program, size_t start,
		      size_t end, const char *function,
		      const struct bctr_perf_line *lines, size_t n_lines)
{
	char name[BCTR_MAX_NAME + 1];

	full_name(program, function, name);
	return bctr_perf_map_add_lines(program->code.start + start, end - start,
				       name, lines, n_lines);
}

/* A failing map has said so itself, and is no reason to refuse a program. */
void bctr_jit_name_code(const struct unit *unit, const uint32_t *starts)
{
	const struct bctr_program *program = unit->program;
	bool is_mapping =
		bctr_perf_map_is_enabled() &&
		!name_range(program, 0, starts[0], "bctr_jit_gate", NULL, 0);
	struct bctr_perf_line *lines =
		is_mapping ? calloc(unit->n_items, sizeof(*lines)) : NULL;
	size_t next = 0;

	for (uint32_t i = 0; i < unit->n_functions; i++) {
		struct bctr_scope *scope =
			program->profiler ?
				scope_of(&program->profiler->functions[i]) :
				NULL;
		size_t end = i + 1 < unit->n_functions ?
				     starts[i + 1] :
				     program->info.code_size;
		size_t n =
			lines ? find_lines(unit, &next, starts[i], end, lines) :
				0;

		if (scope)
			bctr_scope_set_code(scope,
					    program->code.start + starts[i],
					    end - starts[i]);
		if (is_mapping && (n || !scope))
			is_mapping = !name_range(program, starts[i], end,
						 unit->functions[i].name, lines,
						 n);
	}
	free(lines);
}
