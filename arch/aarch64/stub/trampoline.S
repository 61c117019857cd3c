/* SPDX-License-Identifier: MIT */
/*
 * From a poll's slow path to C and back. It answers in x0.
 *
 *	| the poll's x0 and x30            |  FRAME
 *	| q0 ... q31                       |  VECTORS
 *	| return address, nzcv, fpsr, fpcr |  CONTROL
 *	| x0 ... x30, sp                   |  <- sp
 */
#ifdef __aarch64__

#define CONTROL 256
#define VECTORS (CONTROL + 32)
#define FRAME (VECTORS + 512)
#define MIDDLE 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, \
	19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29

	.text
	.hidden	bctr_from_trampoline
	.globl	bctr_trampoline
	.hidden	bctr_trampoline
	.type	bctr_trampoline, %function
bctr_trampoline:
	.cfi_startproc
	/* The generated code above has no unwind tables. */
	.cfi_undefined x30
	hint	34	/* bti c */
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

	mov	x0, sp
	mov	x1, x30
	bl	bctr_from_trampoline

	ldp	x1, x2, [sp, CONTROL + 16]
	msr	fpsr, x1
	msr	fpcr, x2
	ldp	x30, x1, [sp, CONTROL]
	msr	nzcv, x1
	ldr	x1, [sp]
	str	x1, [sp, FRAME]
	ldr	x1, [sp, 8 * 30]
	str	x1, [sp, FRAME + 8]
	.irp	n, 0, MIDDLE, 30, 31
	ldr	q\n, [sp, VECTORS + 16 * \n]
	.endr
	.irp	n, MIDDLE
	ldr	x\n, [sp, 8 * \n]
	.endr
	add	sp, sp, FRAME
	ret
	.cfi_endproc
	.size	bctr_trampoline, . - bctr_trampoline
#endif

	.section .note.GNU-stack, "", %progbits
