/* SPDX-License-Identifier: MIT */
/* What emitted code finds in a block, just below its base. */
#ifndef ARCH_HEADER_H
#define ARCH_HEADER_H

/* The base again. NULL in the fallback block, so a stub knows to attach. */
#define OWN_BASE_OFFSET (-48)
/* The base of a block in which this thread's atomic adds are exact. */
#define ATOMIC_BASE_OFFSET (-40)
/* The address of the keys of type profiles, a word for each id. */
#define KEYS_OFFSET (-32)
/* The address of bctr_trampoline. */
#define TRAMPOLINE_OFFSET (-16)

/*
 * The host's trampoline.S. It saves all state, and calls
 * bctr_from_trampoline(). NULL on a processor without stubs.
 */
#if defined(__x86_64__) || defined(__aarch64__) || defined(__sparc__)
extern const char bctr_trampoline[] __attribute__((visibility("hidden")));
#else
#define bctr_trampoline NULL
#endif

/* For it: the kernel's AT_HWCAP. */
extern unsigned long bctr_hwcap;

/*
 * A block starts on a page. A static one that is aligned further than the
 * linker's pages gets a segment of its own, and Valgrind then finds no symbols.
 */
#if defined(__x86_64__)
#define LARGEST_PAGE 4096
#else
#define LARGEST_PAGE 65536
#endif

#endif
