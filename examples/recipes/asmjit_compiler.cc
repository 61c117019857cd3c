// SPDX-License-Identifier: MIT
/* Counts the trips of a loop from asmjit's Compiler, on two new threads. */
#include <asmjit/x86.h>
#include <benchctr/benchctr.h>
#include <thread>

using namespace asmjit;

/* begin recipe */
/* Once, at the function's start. */
static x86::Gp emit_load_base(x86::Compiler &cc)
{
	x86::Gp base = cc.newUIntPtr("base");
	InvokeNode *call;

	if (cc.invoke(&call, imm(bctr_base), FuncSignatureT<void *>()) ==
	    kErrorOk)
		call->setRet(0, base);
	return base;
}

/* Anywhere that the flags are dead. */
static void emit_count(x86::Compiler &cc, const x86::Gp &base, bctr_id id)
{
	cc.add(x86::qword_ptr(base, BCTR_SLOT_OFFSET(id)), 1);
}
/* end recipe */

int main()
{
	const uint64_t n = 1000000;
	void (*loop)(uint64_t);
	JitRuntime runtime;
	CodeHolder code;
	bctr_id trips;

	bctr_register("jit", "trips", &trips);
	code.init(runtime.environment());
	x86::Compiler cc(&code);
	x86::Gp left = cc.newUInt64("left");
	Label top = cc.newLabel();

	cc.addFunc(FuncSignatureT<void, uint64_t>())->setArg(0, left);
	x86::Gp base = emit_load_base(cc);

	cc.bind(top);
	emit_count(cc, base, trips);
	cc.dec(left);
	cc.jnz(top);
	cc.endFunc();
	if (cc.finalize() || runtime.add(&loop, &code))
		return 1;

	std::thread one(loop, n), other(loop, n);

	one.join();
	other.join();
	return bctr_read(trips) != 2 * n;
}
