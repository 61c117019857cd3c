// SPDX-License-Identifier: MIT
/* Counts the trips of a loop from asmjit's Assembler, on two new threads. */
#include <asmjit/x86.h>
#include <benchctr/benchctr.h>
#include <thread>

using namespace asmjit;

/* begin recipe */
/* Where `scratch` and the flags are dead. */
static Error emit_count(x86::Assembler &a, const x86::Gp &scratch, bctr_id id)
{
	BCTR_SIZED(bctr_site, site, .free_regs = 1u << scratch.id(),
		   .flags = BCTR_SITE_FLAGS_DEAD);
	bctr_incr incr = {};
	uint8_t stub[128];

	incr.id = id;
	incr.value = 1;
	int length = bctr_emit_add(stub, sizeof(stub), &site, &incr, 1, NULL);

	if (length < 0)
		return a.reportError(kErrorInvalidArgument, bctr_last_error());
	return a.embed(stub, length);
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
	x86::Assembler a(&code);
	Label top = a.newLabel();

	a.bind(top);
	if (emit_count(a, x86::rax, trips))
		return 1;
	a.dec(x86::rdi);
	a.jnz(top);
	a.ret();
	if (runtime.add(&loop, &code))
		return 1;

	std::thread one(loop, n), other(loop, n);

	one.join();
	other.join();
	return bctr_read(trips) != 2 * n;
}
