/* SPDX-License-Identifier: MIT */
/*
 * From a poll's slow path to C and back. It answers in rcx.
 *
 *	| red zone, 128  |  <- the poll's rsp is at its top
 *	| its rcx        |  144
 *	| return address |  136
 *	| flags          |  128
 *	| r15 ... rax    |  <- rbx
 *	| vector state   |  <- rsp, a multiple of 64
 */
#ifdef __x86_64__
#include <cet.h>

/* x87, SSE, AVX and AVX-512, which end at byte 2,688 of the standard layout. */
#define XSAVE_PARTS 0xe7
#define XSAVE_SIZE 2688
#define XSAVE_HEADER 512

	.macro	trampoline name, save, restore
	.globl	\name
	.hidden	\name
	.type	\name, @function
\name:
	.cfi_startproc
	/* The generated code above has no unwind tables. */
	.cfi_undefined %rip
	_CET_ENDBR
	pushf
	cld
	.irp	reg, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rsp, rbx, rdx, rcx, rax
	push	%\reg
	.endr
	mov	%rsp, %rbx
	mov	144(%rbx), %rax
	mov	%rax, 8 * 1(%rbx)
	lea	152 + 128(%rbx), %rax
	mov	%rax, 8 * 4(%rbx)

	sub	$XSAVE_SIZE, %rsp
	and	$-64, %rsp
	xor	%edx, %edx
	.irp	word, 0, 1, 2, 3, 4, 5, 6, 7
	mov	%rdx, XSAVE_HEADER + 8 * \word(%rsp)
	.endr
	mov	$XSAVE_PARTS, %eax
	\save	(%rsp)
	/* C expects the x87 stack to be empty. */
	fninit

	mov	%rbx, %rdi
	mov	136(%rbx), %rsi
	call	bctr_from_trampoline
	mov	8 * 1(%rbx), %rcx
	mov	%rcx, 144(%rbx)
	mov	%rax, 8 * 1(%rbx)

	xor	%edx, %edx
	mov	$XSAVE_PARTS, %eax
	\restore (%rsp)
	mov	%rbx, %rsp
	/* The first rbp drops the word that stands for rsp. */
	.irp	reg, rax, rcx, rdx, rbx, rbp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	pop	%\reg
	.endr
	popf
	ret
	.cfi_endproc
	.size	\name, . - \name
	.endm

	.text
	.hidden	bctr_from_trampoline
	trampoline bctr_trampoline_xsave, xsave64, xrstor64
	trampoline bctr_trampoline_fxsave, fxsave64, fxrstor64
#endif

	.section .note.GNU-stack, "", %progbits
