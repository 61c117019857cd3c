/* SPDX-License-Identifier: MIT */
#include "tests/stub/machine.h"

/* All but %g0, %g6 and %g7, by number. %r24 is %i0, which comes last. */
#define REGS 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, \
	20, 21, 22, 23, 25, 26, 27, 28, 29, 30, 31, 24
#define DOUBLES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, \
	32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62

/* The caller's registers wait in the half of after->vectors that is spare. */
#define HOST (MACHINE_VECTORS + 256)
#define KEPT 2, 3, 14, 30, 31, 6

	.register %g2, #scratch
	.register %g3, #scratch
	.register %g6, #ignore
	.register %g7, #ignore

	.text
	.globl	machine_run, machine_gap
machine_run:
	save	%sp, -176, %sp
	/* No older window may be spilt through the random %fp. */
	flushw
	.irp	n, KEPT
	stx	%r\n, [%i1 + HOST + 8 * \n]
	.endr
	mov	%i1, %g6
	.irp	n, 0, 6, 7
	stx	%r\n, [%i0 + 8 * \n]
	.endr
	.irp	n, DOUBLES
	ldd	[%i0 + MACHINE_VECTORS + 4 * \n], %f\n
	.endr
	ldx	[%i0 + MACHINE_FLAGS], %g1
	wr	%g1, 0, %ccr
	.irp	n, REGS
	ldx	[%i0 + 8 * \n], %r\n
	.endr
	ba,a	machine_gap

	.balign	8192
machine_gap:
	.fill	MACHINE_GAP_SIZE

	.irp	n, 0, 6, 7, REGS
	stx	%r\n, [%g6 + 8 * \n]
	.endr
	rd	%ccr, %g1
	stx	%g1, [%g6 + MACHINE_FLAGS]
	.irp	n, DOUBLES
	std	%f\n, [%g6 + MACHINE_VECTORS + 4 * \n]
	.endr
	.irp	n, KEPT
	ldx	[%g6 + HOST + 8 * \n], %r\n
	.endr
	ret
	 restore

	.globl	machine_scramble
machine_scramble:
	.irp	n, DOUBLES
	ldd	[%sp + 2047], %f\n
	.endr
	.irp	n, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13
	mov	-1, %r\n
	.endr
	retl
	 wr	%g0, 0, %ccr

	.section .note.GNU-stack, "", @progbits
