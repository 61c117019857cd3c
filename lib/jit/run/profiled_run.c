// SPDX-License-Identifier: MIT
/*
 * The ends of a profiled run. One that is abandoned has frames that flowed into
 * a block and never out. Their stack is still there, so they are counted from
 * it afterwards, and a call that returns pays nothing.
 */
#include "lib/jit/run/run.h"

/* The first that ends at `offset` or later. */
static const struct abandon_point *find_point(const struct profiler *profiler,
					      size_t offset)
{
	size_t low = 0, high = profiler->n_abandon_points - 1;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (profiler->abandon_points[middle].end < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return &profiler->abandon_points[low];
}

static void count_abandoned(const struct bctr_program *program,
			    const struct run *run)
{
	const struct lowering *lowering = bctr_host_lowering();
	const struct profiler *profiler = program->profiler;
	struct position at = run->left_at;

	/* enter_run() lies before leave(), and all functions after it. */
	while (at.pc > program->leave) {
		const struct abandon_point *point = find_point(
			profiler, at.pc - (uintptr_t)program->code.start);

		if (point->cell != NO_CELL)
			bctr_add_at(run->base, point->cell, 1);
		lowering->unwind(&profiler->functions[point->function].frame,
				 &at);
	}
}

uint64_t bctr_jit_begin_profiled_run(const struct bctr_program *program,
				     const struct run *run)
{
	bctr_id begun = program->profiler->runs_begun;

	bctr_add_at(run->base, begun, 1);
	/* Before the run's counts. Pairs with the second fence in fill(). */
	atomic_thread_fence(memory_order_release);
	return run->base[begun];
}

void bctr_jit_end_profiled_run(const struct bctr_program *program,
			       const struct run *run, uint64_t n_begun)
{
	bctr_id ended = program->profiler->runs_ended;
	bctr_id begun = program->profiler->runs_begun;

	/*
	 * A helper forked, and the child's counts began in mid-run. They never
	 * add up again, so see that its runs begun and ended never do either.
	 */
	if (run->base[begun] < n_begun) {
		bctr_add_at(run->base, begun, 1);
		bctr_add_at(run->base, ended, UINT32_MAX);
	}
	if (run->status && program->profiler->n_abandon_points)
		count_abandoned(program, run);
	/* After the run's counts. Pairs with the first fence in fill(). */
	atomic_thread_fence(memory_order_release);
	bctr_add_at(run->base, ended, 1);
}
