/* SPDX-License-Identifier: MIT */
/*
 * From a stub's slow path to C and back. It answers in x0.
 *
 *	| the poll's x0 and x30            |  FRAME
 *	| q0 ... q31                       |  VECTORS
 *	| return address, nzcv, fpsr, fpcr |  CONTROL
 *	| x0 ... x30, sp                   |  <- x19
 *	| with SVE: z0 ... z31             |
 *	| and p0 ... p15, ffr              |  <- sp
 */
#ifdef __aarch64__

	.arch_extension sve

#define HWCAP_SVE_BIT 22
#define PREDICATES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define CONTROL 256
#define VECTORS (CONTROL + 32)
#define FRAME (VECTORS + 512)
#define MIDDLE 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, \
	19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29

	.text
	.hidden	bctr_from_trampoline
	.hidden	bctr_hwcap
	.globl	bctr_trampoline
	.hidden	bctr_trampoline
	.type	bctr_trampoline, %function
bctr_trampoline:
	.cfi_startproc
	/* The generated code above has no unwind tables. */
	.cfi_undefined x30
	hint	34	/* bti c */
	hint	25	/* paciasp */
	sub	sp, sp, FRAME
	.irp	n, MIDDLE
	str	x\n, [sp, 8 * \n]
	.endr
	.irp	n, 0, MIDDLE, 30, 31
	str	q\n, [sp, VECTORS + 16 * \n]
	.endr
	ldr	x0, [sp, FRAME]
	str	x0, [sp]
	ldr	x0, [sp, FRAME + 8]
	add	x1, sp, FRAME + 16
	stp	x0, x1, [sp, 8 * 30]
	mrs	x0, nzcv
	stp	x30, x0, [sp, CONTROL]
	mrs	x0, fpsr
	mrs	x1, fpcr
	stp	x0, x1, [sp, CONTROL + 16]

	/* A system call drops all of SVE's state that NEON does not share. */
	mov	x19, sp
	adrp	x20, bctr_hwcap
	ldr	x20, [x20, :lo12:bctr_hwcap]
	tbz	x20, HWCAP_SVE_BIT, 1f
	addvl	sp, sp, -32
	addvl	sp, sp, -3
	.irp	n, 0, MIDDLE, 30, 31
	str	z\n, [sp, 3 + \n, mul vl]
	.endr
	.irp	n, PREDICATES
	str	p\n, [sp, \n, mul vl]
	.endr
	rdffr	p0.b
	str	p0, [sp, 16, mul vl]

1:	mov	x0, x19
	hint	7	/* xpaclri: C wants the bare address */
	mov	x1, x30
	bl	bctr_from_trampoline

	.irp	n, 0, MIDDLE, 30, 31
	ldr	q\n, [x19, VECTORS + 16 * \n]
	.endr
	tbz	x20, HWCAP_SVE_BIT, 1f
	ldr	p0, [sp, 16, mul vl]
	wrffr	p0.b
	.irp	n, PREDICATES
	ldr	p\n, [sp, \n, mul vl]
	.endr
	.irp	n, 0, MIDDLE, 30, 31
	ldr	z\n, [sp, 3 + \n, mul vl]
	.endr
1:	mov	sp, x19
	ldp	x1, x2, [sp, CONTROL + 16]
	msr	fpsr, x1
	msr	fpcr, x2
	ldp	x30, x1, [sp, CONTROL]
	msr	nzcv, x1
	ldr	x1, [sp]
	str	x1, [sp, FRAME]
	ldr	x1, [sp, 8 * 30]
	str	x1, [sp, FRAME + 8]
	.irp	n, MIDDLE
	ldr	x\n, [sp, 8 * \n]
	.endr
	add	sp, sp, FRAME
	hint	29	/* autiasp */
	ret
	.cfi_endproc
	.size	bctr_trampoline, . - bctr_trampoline
#endif

#include "arch/notes.inc"
