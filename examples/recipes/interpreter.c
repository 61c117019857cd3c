// SPDX-License-Identifier: MIT
/* Counts an interpreter's opcodes, and which follows which, with one add. */
#include <benchctr/benchctr.h>

enum opcode {
	START,
	DECREMENT,
	REPEAT,
	HALT,
	N_OPS
};

static const char *const names[] = { "start", "decrement", "repeat", "halt" };

struct vm {
	const enum opcode *code, *pc;
	int left;
};

static void execute(struct vm *vm, enum opcode op)
{
	if (op == DECREMENT)
		vm->left--;
	else if (op == REPEAT && vm->left)
		vm->pc = vm->code;
}

/* begin recipe */
static struct bctr_family pairs;

static void register_counts(void)
{
	BCTR_SIZED(bctr_family_2d_options, options, .row_labels = names,
		   .column_labels = names, .column_sums = "opcodes");

	bctr_family_register_2d("vm", "pairs", N_OPS, N_OPS, &options, &pairs);
}

static void interpret(struct vm *vm)
{
	uint64_t *cells = BCTR_FAMILY_CELLS(bctr_base(), &pairs, N_OPS * N_OPS);

	for (size_t previous = START, op; previous != HALT; previous = op) {
		op = *vm->pc++;
		bctr_cells_add(cells + previous * N_OPS, op, 1);
		execute(vm, op);
	}
}
/* end recipe */

int main(void)
{
	static const enum opcode code[] = { DECREMENT, REPEAT, HALT };
	struct bctr_family opcodes;

	register_counts();
	interpret(&(struct vm){ code, code, 1000 });
	bctr_family_register("vm", "opcodes", N_OPS, NULL, &opcodes);
	return bctr_read(bctr_family_id(&opcodes, DECREMENT)) != 1000 ||
	       bctr_read(bctr_family_id(&pairs, REPEAT * N_OPS + DECREMENT)) !=
		       999;
}
