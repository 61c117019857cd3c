/* SPDX-License-Identifier: MIT */
#include "tests/stub/machine.h"

#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
#define KEPT 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
#define KEPT_VECTORS 8, 9, 10, 11, 12, 13, 14, 15

/* In `host`: x18 to x30 at their numbers, d8 to d15 at theirs, and these. */
#define HOST_SP 0
#define HOST_TP 8

	.macro	address reg, symbol
	adrp	\reg, \symbol
	add	\reg, \reg, :lo12:\symbol
	.endm

	.text
	.globl	machine_run, machine_gap
machine_run:
	address	x0, host
	.irp	n, KEPT, 30
	str	x\n, [x0, 8 * \n]
	.endr
	.irp	n, KEPT_VECTORS
	str	d\n, [x0, 8 * \n]
	.endr
	mov	x1, sp
	mrs	x2, tpidr_el0
	stp	x1, x2, [x0, HOST_SP]

	address	x30, machine_before
	.irp	n, LOW, KEPT, 30, 31
	ldr	q\n, [x30, MACHINE_VECTORS + 16 * \n]
	.endr
	ldr	x0, [x30, MACHINE_FLAGS]
	msr	nzcv, x0
	ldr	x0, [x30, 8 * 31]
	mov	sp, x0
	.irp	n, LOW, KEPT, 30
	ldr	x\n, [x30, 8 * \n]
	.endr
	b	machine_gap

	.balign	65536
machine_gap:
	.fill	MACHINE_GAP_SIZE

	/* No register is free, so x30 waits in the thread pointer. */
	msr	tpidr_el0, x30
	address	x30, machine_after
	.irp	n, LOW, KEPT
	str	x\n, [x30, 8 * \n]
	.endr
	mrs	x0, tpidr_el0
	mov	x1, sp
	stp	x0, x1, [x30, 8 * 30]
	mrs	x0, nzcv
	str	x0, [x30, MACHINE_FLAGS]
	.irp	n, LOW, KEPT, 30, 31
	str	q\n, [x30, MACHINE_VECTORS + 16 * \n]
	.endr

	address	x0, host
	ldp	x1, x2, [x0, HOST_SP]
	mov	sp, x1
	msr	tpidr_el0, x2
	.irp	n, KEPT, 30
	ldr	x\n, [x0, 8 * \n]
	.endr
	.irp	n, KEPT_VECTORS
	ldr	d\n, [x0, 8 * \n]
	.endr
	ret

	.globl	machine_scramble
machine_scramble:
	.irp	n, LOW, 18
	mov	x\n, -1
	.endr
	.irp	n, KEPT_VECTORS
	mov	v\n\().d[1], x0
	.endr
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, KEPT, 30, 31
	dup	v\n\().2d, x0
	.endr
	cmp	x0, x0
	ret

	.bss
	.balign	8
host:	.skip	8 * 31
	.section .note.GNU-stack, "", %progbits
