/* SPDX-License-Identifier: MIT */
#include "tests/stub/machine.h"

#define REGS rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, \
	r8, r9, r10, r11, r12, r13, r14, r15
#define XMMS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define UPPER_HALVES (MACHINE_VECTORS + 256)

	.text
	.globl	machine_run, machine_gap
machine_run:
	.irp	reg, rbx, rbp, r12, r13, r14, r15
	push	%\reg
	.endr
	mov	%rsp, host_sp(%rip)
	.irp	n, XMMS
	movdqu	machine_before + MACHINE_VECTORS + 16 * \n(%rip), %xmm\n
	.endr
	testb	$1, machine_has_avx(%rip)
	jz	1f
	.irp	n, XMMS
	vinsertf128 $1, machine_before + UPPER_HALVES + 16 * \n(%rip), %ymm\n, %ymm\n
	.endr
1:
	push	machine_before + MACHINE_FLAGS(%rip)
	popf
	.set	at, 0
	.irp	reg, REGS
	mov	machine_before + at(%rip), %\reg
	.set	at, at + 8
	.endr
	jmp	machine_gap

	.balign	4096
machine_gap:
	.fill	MACHINE_GAP_SIZE, 1, 0xcc

	.set	at, 0
	.irp	reg, REGS
	mov	%\reg, machine_after + at(%rip)
	.set	at, at + 8
	.endr
	mov	host_sp(%rip), %rsp
	pushf
	pop	machine_after + MACHINE_FLAGS(%rip)
	cld
	.irp	n, XMMS
	movdqu	%xmm\n, machine_after + MACHINE_VECTORS + 16 * \n(%rip)
	.endr
	testb	$1, machine_has_avx(%rip)
	jz	1f
	.irp	n, XMMS
	vextractf128 $1, %ymm\n, machine_after + UPPER_HALVES + 16 * \n(%rip)
	.endr
	vzeroupper
1:
	.irp	reg, r15, r14, r13, r12, rbp, rbx
	pop	%\reg
	.endr
	ret

	.globl	machine_scramble
machine_scramble:
	testb	$1, machine_has_avx(%rip)
	jz	1f
	vzeroall
1:
	.irp	n, XMMS
	pcmpeqd	%xmm\n, %xmm\n
	.endr
	.irp	reg, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	or	$-1, %\reg
	.endr
	ret

	.lcomm	host_sp, 8
	.section .note.GNU-stack, "", @progbits
