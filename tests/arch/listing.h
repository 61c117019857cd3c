/* SPDX-License-Identifier: MIT */
/*
 * Machine code for binutils to read back: see tests/arch/disassembly.py. Each
 * target lists its encoders' output, and the stub forms of its manual page.
 */
#ifndef TESTS_ARCH_LISTING_H
#define TESTS_ARCH_LISTING_H

#include "arch/code.h"

#include <benchctr/benchctr.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Encoders write here. */
extern struct code *const out;

/* Says what the instruction just written is meant to be. */
void intend(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define ATTACHED .flags = BCTR_SITE_ATTACHED

struct form {
	const char *title;
	struct bctr_site site;
	struct bctr_incr incr[2];
};

struct listing {
	const char *name;
	enum bctr_arch arch;
	int32_t tls_offset;
	void (*list_encoders)(void);
	const struct form *forms; /* ends with a NULL title */
	/* For the stubs that pick a cell: */
	uint32_t free_regs;
	unsigned int reg;
};

void list_aarch64_jit_encoders(void);
void list_x86_64_jit_encoders(void);

/* Those that only the stubs of families use. */
void list_select_encoders(enum bctr_arch arch);

extern const struct listing x86_64_listing, sparc_listing, aarch64_listing;

#endif
