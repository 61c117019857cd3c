// SPDX-License-Identifier: MIT
/*
 * The ends of a profiled run. One that is abandoned has frames that flowed into
 * a block and never out. Their stack is still there, so they are counted from
 * it afterwards, and a call that returns pays nothing.
 */
#include "lib/jit/effects.h"
#include "lib/jit/unit.h"

#include <stdlib.h>

static bool is_stop(const struct item *item)
{
	return item->op.kind == OP_LEAVE || can_stop_at(&item->op);
}

int bctr_jit_list_stops(struct unit *unit)
{
	struct plan *plan = unit->program->plan;
	uint32_t function = 0;
	size_t n = 0;

	for (size_t i = 0; i < unit->n_items; i++)
		n += is_stop(&unit->items[i]);
	plan->stops = calloc(n + 1, sizeof(*plan->stops));
	if (!plan->stops)
		return fail_memory();

	for (size_t i = 0; i < unit->n_items; i++) {
		const struct item *item = &unit->items[i];

		if (item->op.kind == OP_ENTER) {
			function = item->op.target;
			plan->functions[function].frame =
				unit->functions[function].frame;
		} else if (is_stop(item)) {
			plan->stops[plan->n_stops++] =
				(struct stop){ item->offset + item->length,
					       function, item->cell };
		}
	}
	return 0;
}

/* The first that ends at `offset` or later. */
static const struct stop *find_stop(const struct plan *plan, size_t offset)
{
	size_t low = 0, high = plan->n_stops - 1;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (plan->stops[middle].end < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return &plan->stops[low];
}

static void count_abandoned(const struct bctr_program *program,
			    const struct run *run)
{
	const struct lowering *lowering = bctr_host_lowering();
	const struct plan *plan = program->plan;
	struct position at = run->left_at;

	/* The gate lies before leave(), and all functions after it. */
	while (at.pc > program->leave) {
		const struct stop *stop =
			find_stop(plan, at.pc - (uintptr_t)program->code.start);

		if (stop->cell != NO_CELL)
			bctr_add_at(run->base, id_of_cell(plan, stop->cell), 1);
		lowering->unwind(&plan->functions[stop->function].frame, &at);
	}
}

uint64_t bctr_jit_begin_profiled_run(const struct bctr_program *program,
				     const struct run *run)
{
	bctr_id begun = id_of_cell(program->plan, CELL_RUNS_BEGUN);

	bctr_add_at(run->base, begun, 1);
	/* Before the run's counts. Pairs with the second fence in fill(). */
	atomic_thread_fence(memory_order_release);
	return run->base[begun];
}

void bctr_jit_end_profiled_run(const struct bctr_program *program,
			       const struct run *run, uint64_t n_begun)
{
	bctr_id ended = id_of_cell(program->plan, CELL_RUNS_ENDED);
	bctr_id begun = id_of_cell(program->plan, CELL_RUNS_BEGUN);

	/*
	 * A helper forked, and the child's counts began in mid-run. They never
	 * add up again, so see that its runs begun and ended never do either.
	 */
	if (run->base[begun] < n_begun) {
		bctr_add_at(run->base, begun, 1);
		bctr_add_at(run->base, ended, UINT32_MAX);
	}
	if (run->status && program->plan->n_stops)
		count_abandoned(program, run);
	/* After the run's counts. Pairs with the first fence in fill(). */
	atomic_thread_fence(memory_order_release);
	bctr_add_at(run->base, ended, 1);
}
