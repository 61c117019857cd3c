// SPDX-License-Identifier: MIT
/*
 * The same pairs, as Lua's own hooks report them. This is linked with an
 * unchanged Lua, and with --wrap=luaV_execute, as no hook tells when the
 * interpreter is entered.
 */
#include "print_pairs.h"

#include <lstate.h>
#include <stdlib.h>

#define MAX_FRAMES 65536

void enter(lua_State *L, CallInfo *ci) __asm__("__wrap_luaV_execute");
void execute(lua_State *L, CallInfo *ci) __asm__("__real_luaV_execute");

static uint64_t pairs[NUM_OPCODES + 1][NUM_OPCODES];

/* The opcode that this frame's next one will follow. */
static int *previous(const CallInfo *ci)
{
	static __thread struct {
		const CallInfo *ci;
		int op;
	} frames[MAX_FRAMES];

	for (size_t i = 0; i < MAX_FRAMES; i++) {
		size_t at = ((uintptr_t)ci / sizeof(*ci) + i) % MAX_FRAMES;

		if (!frames[at].ci || frames[at].ci == ci) {
			frames[at].ci = ci;
			return &frames[at].op;
		}
	}
	fprintf(stderr, "the hook has no room for more frames\n");
	exit(1);
}

static void count(const CallInfo *ci, int op)
{
	__atomic_fetch_add(&pairs[*previous(ci)][op], 1, __ATOMIC_RELAXED);
	*previous(ci) = op;
}

static void hook(lua_State *L, lua_Debug *event)
{
	const CallInfo *ci = L->ci;
	int called_by_lua = !(ci->callstatus & CIST_FRESH);

	if (!isLua(ci))
		return;
	if (event->event == LUA_HOOKCOUNT) {
		count(ci, GET_OPCODE(ci->u.l.savedpc[-1]));
	} else if (event->event == LUA_HOOKRET) {
		if (called_by_lua)
			*previous(ci->previous) = *previous(ci);
	} else {
		if (called_by_lua && event->event == LUA_HOOKCALL)
			*previous(ci) = *previous(ci->previous);
		/* The count hook starts only after this instruction. */
		if (clLvalue(s2v(ci->func))->p->is_vararg)
			count(ci, OP_VARARGPREP);
	}
}

void enter(lua_State *L, CallInfo *ci)
{
	if (!lua_gethook(L))
		lua_sethook(L, hook, LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET,
			    1);
	*previous(ci) = NUM_OPCODES;
	execute(L, ci);
}

__attribute__((destructor)) static void print_tally(void)
{
	print_pairs(pairs);
}
