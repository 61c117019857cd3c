/* SPDX-License-Identifier: MIT */
BCTR_INLINE_ int bctr_empty_stub_(struct bctr_stub_info *info, size_t n_patches)
{
	if (!info)
		return 0;
	info->n_insns = info->clobbered_regs = info->stack_bytes = 0;
	return BCTR_CLEAR_N_(info->patches, n_patches);
}

BCTR_GIVES_(int bctr_emit_add(void *buf, size_t cap,
			      const struct bctr_site *site,
			      const struct bctr_incr *incr, size_t n,
			      struct bctr_stub_info *info),
	    bctr_empty_stub_(info, n));
BCTR_GIVES_(int bctr_emit_load_base(void *buf, size_t cap,
				    const struct bctr_site *site,
				    unsigned int reg,
				    struct bctr_stub_info *info),
	    bctr_empty_stub_(info, 0));
BCTR_GIVES_(int bctr_patch_id(void *stub, struct bctr_patch *patch, bctr_id id),
	    0);
BCTR_GIVES_(int bctr_patch_value(void *stub, struct bctr_patch *patch,
				 int64_t value),
	    0);

/* No offset would be safe to load a base from. */
BCTR_GIVES_(int bctr_tls_offset(int32_t *offset),
	    (BCTR_CLEAR_(offset), BCTR_REFUSED_));

/* Never defined: a program that needs it had better fail to link. */
void bctr_flush_icache_needs_gcc_or_clang_(void);

/* The host's own code needs this too, so it still flushes. */
BCTR_API void bctr_flush_icache(void *code, size_t length)
{
	char *start = BCTR_CAST_(char *, code), *end = start + length;

#if defined(__GNUC__) && defined(__sparc__)
	/* GCC's builtin is empty here. */
	__asm__ __volatile__("stbar" : : : "memory");
	for (start -= BCTR_CAST_(uintptr_t, start) % 8; start < end; start += 8)
		__asm__ __volatile__("flush %0" : : "r"(start) : "memory");
#elif (defined(__GNUC__) || defined(__clang__)) && !defined(__wasm__)
	__builtin___clear_cache(start, end);
#elif defined(__x86_64__) || defined(__i386__) || defined(_M_IX86) || \
	defined(_M_AMD64) && !defined(_M_ARM64EC)
	(void)end;
#else
	(void)end;
	bctr_flush_icache_needs_gcc_or_clang_();
#endif
}
