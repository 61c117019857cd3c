/* SPDX-License-Identifier: MIT */
#include "machine.h"

#define REGS rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, \
	r8, r9, r10, r11, r12, r13, r14, r15
#define XMMS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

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
	.irp	reg, r15, r14, r13, r12, rbp, rbx
	pop	%\reg
	.endr
	ret

	.lcomm	host_sp, 8
	.section .note.GNU-stack, "", @progbits
