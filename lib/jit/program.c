// SPDX-License-Identifier: MIT
/* A loaded program: its references, and what a host may ask of it. */
#include "lib/jit/profiler.h"

#include <stdlib.h>

struct bctr_program *bctr_jit_ref(struct bctr_program *program)
{
	if (program)
		atomic_fetch_add_explicit(&program->refs, 1,
					  memory_order_relaxed);
	return program;
}

void bctr_jit_free(struct bctr_program *program)
{
	/* Orders each run before the unmapping. Pairs with itself. */
	if (!program || atomic_fetch_sub_explicit(&program->refs, 1,
						  memory_order_acq_rel) != 1)
		return;
	bctr_jit_unmap(&program->code);
	bctr_jit_unmap(&program->data);
	free(program->polled_edges);
	bctr_jit_free_profiler(program);
	free(program->function_names);
	free(program->made_up_names);
	free(program->sources);
	free(program->symbols);
	free(program->table);
	free(program->helpers);
	free(program->name);
	free(program);
}

const struct bctr_program_info *
bctr_jit_info(const struct bctr_program *program)
{
	return program ? &program->info : NULL;
}

const struct bctr_polled_edge *
bctr_jit_polled_edge(const struct bctr_program *program, uint32_t index)
{
	if (!program || index >= program->info.n_polled_edges)
		return NULL;
	return &program->polled_edges[index];
}
