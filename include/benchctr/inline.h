/* SPDX-License-Identifier: MIT */
/*
 * The inline halves of <benchctr/counter.h>. Names that end in an underscore
 * are part of the ABI, but not for programs to use.
 */
#ifndef BENCHCTR_INLINE_H
#define BENCHCTR_INLINE_H

#include <benchctr/counter.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Set in the address of the fallback block's base, and in no other base. */
#define BCTR_FALLBACK_BIT_ 8u

#ifdef BCTR_DISABLE
#include <benchctr/disabled/counter.h>
#else
#define BCTR_UNRESOLVED_ 0xffffffffu
#define BCTR_IS_LITERAL_(text)                                   \
	((#text[0] == '"') & (#text[sizeof(#text) - 2] == '"') & \
	 __builtin_constant_p(text))

#ifdef __cplusplus
#define BCTR_ADDRESS_(pointer) reinterpret_cast<uintptr_t>(pointer)
#else
#define BCTR_ADDRESS_(pointer) ((uintptr_t)(pointer))
#endif

BCTR_API extern __thread uint64_t *volatile bctr_tls_base_
	__attribute__((__tls_model__("initial-exec")));

BCTR_API bctr_id bctr_resolve_(const char *group, const char *name,
			       int may_cache, bctr_id *cache);
BCTR_API uint64_t *bctr_base_slow_(void);
BCTR_API void bctr_add_slow_(bctr_id id, uint64_t n);

/*
 * A fiber may wake on another thread, and compilers keep the thread pointer
 * across calls. So only the variable's offset is left for them to reuse.
 */
BCTR_INLINE_ uint64_t *bctr_load_base_(void)
{
#if defined(__x86_64__)
	uint64_t *base;
	intptr_t offset;

	__asm__("{movq bctr_tls_base_@gottpoff(%%rip), %0"
		"|mov %0, QWORD PTR bctr_tls_base_@gottpoff[rip]}"
		: "=r"(offset));
	__asm__ __volatile__("{movq %%fs:(%1), %0|mov %0, QWORD PTR fs:[%1]}"
			     : "=r"(base)
			     : "r"(offset));
	return base;
#elif defined(__aarch64__)
	uint64_t *base;
	intptr_t offset;

	__asm__("adrp %0, :gottprel:bctr_tls_base_\n\t"
		"ldr %0, [%0, #:gottprel_lo12:bctr_tls_base_]"
		: "=r"(offset));
	__asm__ __volatile__("mrs %0, tpidr_el0\n\t"
			     "ldr %0, [%0, %1]"
			     : "=&r"(base)
			     : "r"(offset));
	return base;
#elif defined(__sparc__)
	/* The thread pointer is %g7, which the load itself names. */
	return bctr_tls_base_;
#else
	return bctr_base_slow_();
#endif
}

BCTR_INLINE_ void bctr_bump_(uint64_t *slot, uint64_t n)
{
#if defined(__x86_64__)
	/*
	 * Compilers do not fuse an atomic load and store into one add. It is
	 * not volatile: the output keeps it, and GCC would move nothing past.
	 */
	__asm__("add{q %1, %0| QWORD PTR %0, %1}"
		: "+m"(*slot)
		: "er"(n)
		: "cc");
#else
	__atomic_store_n(slot, __atomic_load_n(slot, __ATOMIC_RELAXED) + n,
			 __ATOMIC_RELAXED);
#endif
}

BCTR_INLINE_ uint64_t *bctr_base(void)
{
	uint64_t *base = bctr_load_base_();

	if (__builtin_expect(BCTR_ADDRESS_(base) & BCTR_FALLBACK_BIT_, 0))
		return bctr_base_slow_();
	return base;
}

BCTR_INLINE_ void bctr_add_at(uint64_t *base, bctr_id id, uint64_t n)
{
	bctr_bump_(base + id, n);
}

BCTR_INLINE_ void bctr_add(bctr_id id, uint64_t n)
{
	uint64_t *base = bctr_load_base_();

	if (__builtin_expect(BCTR_ADDRESS_(base) & BCTR_FALLBACK_BIT_, 0))
		bctr_add_slow_(id, n);
	else
		bctr_bump_(base + id, n);
}

BCTR_INLINE_ void bctr_inc(bctr_id id)
{
	bctr_add(id, 1);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
