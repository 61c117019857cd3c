// SPDX-License-Identifier: MIT
/* Counts the trips of a loop that sljit generates, on two new threads. */
#define SLJIT_CONFIG_AUTO 1
#include <benchctr/benchctr.h>
#include <pthread.h>
#include <sljitLir.h>

#define TRIPS 1000000

/* begin recipe */
/* Once, after sljit_emit_enter(). It overwrites the scratch registers. */
static void emit_load_base(struct sljit_compiler *c, sljit_s32 saved_reg)
{
	sljit_emit_icall(c, SLJIT_CALL, SLJIT_ARGS0(P), SLJIT_IMM,
			 SLJIT_FUNC_ADDR(bctr_base));
	sljit_emit_op1(c, SLJIT_MOV_P, saved_reg, 0, SLJIT_RETURN_REG, 0);
}

/* Anywhere that the flags are dead. */
static void emit_count(struct sljit_compiler *c, sljit_s32 base, bctr_id id)
{
	sljit_sw slot = BCTR_SLOT_OFFSET(id);

	sljit_emit_op2(c, SLJIT_ADD, SLJIT_MEM1(base), slot, SLJIT_MEM1(base),
		       slot, SLJIT_IMM, 1);
}
/* end recipe */

static void *generate_loop(bctr_id trips)
{
	struct sljit_compiler *c = sljit_create_compiler(NULL, NULL);
	struct sljit_label *top;
	void *code;

	sljit_emit_enter(c, 0, SLJIT_ARGS1(VOID, W), 1, 2, 0, 0, 0);
	emit_load_base(c, SLJIT_S1);
	top = sljit_emit_label(c);
	emit_count(c, SLJIT_S1, trips);
	sljit_emit_op2(c, SLJIT_SUB | SLJIT_SET_Z, SLJIT_S0, 0, SLJIT_S0, 0,
		       SLJIT_IMM, 1);
	sljit_set_label(sljit_emit_jump(c, SLJIT_NOT_ZERO), top);
	sljit_emit_return_void(c);
	code = sljit_generate_code(c);
	sljit_free_compiler(c);
	return code;
}

static void *run(void *code)
{
	((void (*)(sljit_sw))code)(TRIPS);
	return NULL;
}

int main(void)
{
	pthread_t one, other;
	bctr_id trips;
	void *code;

	bctr_register("jit", "trips", &trips);
	code = generate_loop(trips);
	if (!code || pthread_create(&one, NULL, run, code) ||
	    pthread_create(&other, NULL, run, code))
		return 1;
	pthread_join(one, NULL);
	pthread_join(other, NULL);
	return bctr_read(trips) != 2 * TRIPS;
}
