// SPDX-License-Identifier: MIT
/* An interpreter loop: a stack machine that adds up Collatz stopping times. */
#include "example.h"

/* Those from PUSH on have an operand. */
enum opcode {
	HALT,
	ADD,
	SUB,
	MUL,
	AND,
	SHIFT_RIGHT,
	PUSH,
	LOAD,
	STORE,
	JUMP,
	JUMP_IF_ZERO
};
enum variable {
	START,
	VALUE,
	STEPS,
	N_VARIABLES
};
enum label {
	OUTER = 0,
	INNER = 8,
	EVEN = 41,
	NEXT = 50,
	DONE = 59
};

/* clang-format off */
static const uint8_t collatz[] = {
	[OUTER] = LOAD, START, JUMP_IF_ZERO, DONE,
		LOAD, START, STORE, VALUE,
	[INNER] = LOAD, VALUE, PUSH, 1, SUB, JUMP_IF_ZERO, NEXT,
		LOAD, STEPS, PUSH, 1, ADD, STORE, STEPS,
		LOAD, VALUE, PUSH, 1, AND, JUMP_IF_ZERO, EVEN,
		LOAD, VALUE, PUSH, 3, MUL, PUSH, 1, ADD, STORE, VALUE,
		JUMP, INNER,
	[EVEN] = LOAD, VALUE, PUSH, 1, SHIFT_RIGHT, STORE, VALUE,
		JUMP, INNER,
	[NEXT] = LOAD, START, PUSH, 1, SUB, STORE, START,
		JUMP, OUTER,
	[DONE] = HALT,
};
/* clang-format on */

static void interpret(const uint8_t *code, uint64_t *variables, uint64_t *top)
{
	for (const uint8_t *pc = code;;) {
		BCTR_COUNT("vm", "instructions", 1);
		switch (*pc++) {
		case ADD:
			top--;
			top[0] += top[1];
			break;
		case SUB:
			top--;
			top[0] -= top[1];
			break;
		case MUL:
			top--;
			top[0] *= top[1];
			break;
		case AND:
			top--;
			top[0] &= top[1];
			break;
		case SHIFT_RIGHT:
			top--;
			top[0] >>= top[1];
			break;
		case PUSH:
			*++top = *pc++;
			break;
		case LOAD:
			*++top = variables[*pc++];
			break;
		case STORE:
			variables[*pc++] = *top--;
			break;
		case JUMP:
			pc = code + *pc;
			break;
		case JUMP_IF_ZERO:
			BCTR_COUNT("vm", "branches", 1);
			pc = *top-- ? pc + 1 : code + *pc;
			break;
		default:
			return;
		}
	}
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t *variables = mem;

	if (len < MIN_MEMORY)
		return 0;
	variables[START] = len / 128;
	variables[STEPS] = 0;
	interpret(collatz, variables, variables + N_VARIABLES);
	return variables[STEPS];
}
