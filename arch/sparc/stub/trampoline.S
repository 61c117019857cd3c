/* SPDX-License-Identifier: MIT */
/*
 * From a stub's slow path to C and back. It answers in %g1. After the `save`,
 * the poll's %o registers are our %i, and flushw puts its %l and %i at %fp.
 *
 *	| the slow path's frame, 192 |  <- %fp + 2047
 *	| %fsr                       |  STATUS
 *	| %f0 ... %f62               |  DOUBLES
 *	| %r0 ... %r31               |  REGS
 *	| our own 176                |  <- %sp + 2047
 */
#ifdef __sparc__

#define BIAS 2047
#define REGS (BIAS + 176)
#define DOUBLES (REGS + 256)
#define STATUS (DOUBLES + 256)
#define FRAME (176 + 256 + 256 + 16)
#define POLL_FRAME 192

#define EACH_DOUBLE 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, \
	32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62

	.register %g2, #scratch
	.register %g3, #scratch
	.register %g6, #ignore
	.register %g7, #ignore

	/* Copies a word, through %l0. */
	.macro	copy from_reg, from, to_reg, to
	ldx	[\from_reg + \from], %l0
	stx	%l0, [\to_reg + \to]
	.endm

	.text
	.align	4
	.hidden	bctr_from_trampoline
	.globl	bctr_trampoline
	.hidden	bctr_trampoline
	.type	bctr_trampoline, #function
bctr_trampoline:
	save	%sp, -FRAME, %sp
	flushw
	rd	%ccr, %l1
	rd	%y, %l2
	rd	%asi, %l3
	/* Reserved, but glibc's string functions use it. */
	mov	%g6, %l4
	rd	%asr19, %l5	/* VIS's %gsr, likewise */
	.irp	n, 0, 2, 3, 4, 5, 6, 7
	stx	%g\n, [%sp + REGS + 8 * \n]
	.endr
	.irp	n, 0, 1, 2, 3, 4, 5
	stx	%i\n, [%sp + REGS + 8 * (8 + \n)]
	.endr
	add	%fp, POLL_FRAME, %l0
	stx	%l0, [%sp + REGS + 8 * 14]
	copy	%fp, (BIAS + POLL_FRAME - 16), %sp, (REGS + 8 * 1)
	copy	%fp, (BIAS + POLL_FRAME - 8), %sp, (REGS + 8 * 15)
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	copy	%fp, (BIAS + 8 * \n), %sp, (REGS + 8 * (16 + \n))
	.endr
	.irp	n, EACH_DOUBLE
	std	%f\n, [%sp + DOUBLES + 4 * \n]
	.endr
	stx	%fsr, [%sp + STATUS]

	add	%sp, REGS, %o0
	call	bctr_from_trampoline
	 mov	%i7, %o1

	mov	%o0, %g1
	ldx	[%sp + STATUS], %fsr
	.irp	n, EACH_DOUBLE
	ldd	[%sp + DOUBLES + 4 * \n], %f\n
	.endr
	/* The `restore` fills the poll's window from here. 14 is its %fp. */
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15
	copy	%sp, (REGS + 8 * (16 + \n)), %fp, (BIAS + 8 * \n)
	.endr
	copy	%sp, (REGS + 8 * 1), %fp, (BIAS + POLL_FRAME - 16)
	copy	%sp, (REGS + 8 * 15), %fp, (BIAS + POLL_FRAME - 8)
	.irp	n, 0, 1, 2, 3, 4, 5
	ldx	[%sp + REGS + 8 * (8 + \n)], %i\n
	.endr
	.irp	n, 2, 3, 4, 5
	ldx	[%sp + REGS + 8 * \n], %g\n
	.endr
	mov	%l4, %g6
	wr	%l5, 0, %asr19
	wr	%l3, 0, %asi
	wr	%l2, 0, %y
	wr	%l1, 0, %ccr
	ret
	 restore
	.size	bctr_trampoline, . - bctr_trampoline
#endif

#include "arch/notes.inc"
