/* SPDX-License-Identifier: MIT */
/*
 * Stubs: machine code that counts, for a generator to splice into its own.
 *
 * A stub is position independent and falls through at its end. By default it
 * preserves every register, the flags and the red zone; each fact in its site
 * makes it shorter. Any thread may run it. Registers go by their hardware
 * numbers.
 */
#ifndef BENCHCTR_STUB_H
#define BENCHCTR_STUB_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

enum bctr_arch {
	BCTR_ARCH_HOST,
	BCTR_ARCH_X86_64,
	BCTR_ARCH_SPARC64,
	BCTR_ARCH_AARCH64
};

/* Where a stub finds the running thread's base, the value of bctr_base(). */
enum bctr_base_from {
	BCTR_BASE_TLS,
	BCTR_BASE_FIELD, /* in memory, at base_reg + base_offset */
	BCTR_BASE_REG /* in base_reg */
};

/* The condition flags may be clobbered. */
#define BCTR_SITE_FLAGS_DEAD 0x1u
/* Nothing lives below the stack pointer. */
#define BCTR_SITE_RED_ZONE_DEAD 0x2u
/* Never move the stack pointer: fail with -EINVAL instead. */
#define BCTR_SITE_KEEP_SP 0x4u
/* With BCTR_BASE_TLS: base_offset is bctr_tls_offset() where the code runs. */
#define BCTR_SITE_TLS_OFFSET 0x8u
/* Leave static counts alone, as when the same code is emitted a second time. */
#define BCTR_SITE_NO_STATIC 0x10u
/*
 * The thread has a block, so a TLS base needs no test. That holds once it has
 * run a stub of bctr_emit_load_base(), or called bctr_thread_attach().
 */
#define BCTR_SITE_ATTACHED 0x20u

/* What the generator knows at one point in its code. */
struct bctr_site {
	size_t size;
	enum bctr_arch arch;
	uint32_t free_regs; /* bit n: general register n may be clobbered */
	uint32_t flags; /* BCTR_SITE_* */
	enum bctr_base_from base;
	uint32_t base_reg;
	int32_t base_offset;
	/* 8-byte words at save_reg + save_offset that the stub may overwrite */
	uint32_t save_slots;
	uint32_t save_reg;
	int32_t save_offset;
	uint32_t reserved;
};

/* Leave room for bctr_patch_id() to name any counter. */
#define BCTR_INCR_PATCH_ID 0x1u
/* Leave room for bctr_patch_value() to set any int32_t, or any int64_t. */
#define BCTR_INCR_PATCH_VALUE32 0x2u
#define BCTR_INCR_PATCH_VALUE64 0x4u

/* One increment. Passed in arrays, so its size will never change. */
struct bctr_incr {
	bctr_id id;
	uint8_t from_reg; /* 1: add all 64 bits of `reg`, and `value` is 0 */
	uint8_t reg;
	uint8_t flags; /* BCTR_INCR_* */
	uint8_t reserved;
	int64_t value;
};

#define BCTR_MAX_INCRS 65536

/* Where one increment's code lies in its stub. Also of a fixed size. */
struct bctr_patch {
	uint32_t offset;
	uint32_t length;
	uint64_t opaque[7];
};

/* Facts about a stub. The caller owns both arrays, and either may be NULL. */
struct bctr_stub_info {
	size_t size;
	struct bctr_patch *patches; /* gets one entry per increment */
	uint32_t *insn_offsets; /* gets the start of each instruction */
	uint32_t max_insns; /* room in insn_offsets; too little is -ENOSPC */
	uint32_t n_insns; /* out */
	uint32_t clobbered_regs; /* out: the registers that it changes */
	uint32_t stack_bytes; /* out: how far it moves sp, once attached */
};

/*
 * Writes a stub that makes n increments, and returns its length. With a NULL
 * `buf` it only measures. `site` and `info` may be NULL. An increment of 0, or
 * of the sink, takes no code unless it is to be patched.
 *
 * Fails with -ENOSPC for a short buffer, -EINVAL for an impossible request, or
 * -ENOTSUP for a processor without stubs. The buffer is then untouched.
 */
BCTR_API int bctr_emit_add(void *buf, size_t cap, const struct bctr_site *site,
			   const struct bctr_incr *incr, size_t n,
			   struct bctr_stub_info *info);

/*
 * Likewise, a stub that loads the base into `reg` and keeps the flags. From
 * TLS it attaches the thread, so later sites can say BCTR_BASE_REG or
 * BCTR_SITE_ATTACHED. That takes a call, which BCTR_SITE_KEEP_SP refuses.
 */
BCTR_API int bctr_emit_load_base(void *buf, size_t cap,
				 const struct bctr_site *site, unsigned int reg,
				 struct bctr_stub_info *info);

/*
 * These rewrite one increment of the stub that now starts at `stub`, and keep
 * `patch` and the static counts up to date. The code must be writable, and no
 * thread may be running it. A value that has no room gives -ERANGE.
 */
BCTR_API int bctr_patch_id(void *stub, struct bctr_patch *patch, bctr_id id);
BCTR_API int bctr_patch_value(void *stub, struct bctr_patch *patch,
			      int64_t value);

/*
 * Call this after writing or patching code, with the address that it will run
 * at, and before any thread runs it.
 */
BCTR_API void bctr_flush_icache(void *code, size_t length);

/* Where the base is kept, from the thread pointer. The same on all threads. */
BCTR_API int bctr_tls_offset(int32_t *offset);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/stub.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
