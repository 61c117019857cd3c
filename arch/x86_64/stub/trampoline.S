/* SPDX-License-Identifier: MIT */
/*
 * From a stub's slow path to C and back. It answers in rcx.
 *
 *	| red zone, 128  |  <- the poll's rsp is at its top
 *	| its rcx        |  144
 *	| return address |  136
 *	| flags          |  128
 *	| r15 ... rax    |  <- rbx
 *	| vector state   |  <- rsp, a multiple of 64
 */
#ifdef __x86_64__

/* x87, SSE, AVX and AVX-512, which end at byte 2,688 of the standard layout. */
#define XSAVE_PARTS 0xe7
#define XSAVE_SIZE 2688
#define XSAVE_HEADER 512

/* In ecx, after cpuid's leaf 1. Without it, fxsave misses nothing. */
#define HAS_XSAVE (1 << 27)

	/* That ecx, with bit 0 set once it is known: cpuid is slow in a guest. */
	.lcomm	features, 4

	.text
	.hidden	bctr_from_trampoline
	.globl	bctr_trampoline
	.hidden	bctr_trampoline
	.type	bctr_trampoline, @function
bctr_trampoline:
	.cfi_startproc
	/* The generated code above has no unwind tables. */
	.cfi_undefined %rip
	endbr64
	pushf
	cld
	.irp	reg, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rsp, rbx, rdx, rcx, rax
	push	%\reg
	.endr
	mov	features(%rip), %r12d
	test	%r12d, %r12d
	jnz	1f
	mov	$1, %eax
	cpuid
	or	$1, %ecx
	mov	%ecx, features(%rip)
	mov	%ecx, %r12d
1:	mov	%rsp, %rbx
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
	test	$HAS_XSAVE, %r12d
	jz	1f
	xsave64	(%rsp)
	jmp	2f
1:	fxsave64 (%rsp)
	/* C expects the x87 stack to be empty. */
2:	fninit

	mov	%rbx, %rdi
	mov	136(%rbx), %rsi
	call	bctr_from_trampoline
	mov	8 * 1(%rbx), %rcx
	mov	%rcx, 144(%rbx)
	mov	%rax, 8 * 1(%rbx)

	xor	%edx, %edx
	mov	$XSAVE_PARTS, %eax
	test	$HAS_XSAVE, %r12d
	jz	1f
	xrstor64 (%rsp)
	jmp	2f
1:	fxrstor64 (%rsp)
2:	mov	%rbx, %rsp
	/* The first rbp drops the word that stands for rsp. */
	.irp	reg, rax, rcx, rdx, rbx, rbp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	pop	%\reg
	.endr
	popf
	ret
	.cfi_endproc
	.size	bctr_trampoline, . - bctr_trampoline
#endif

#include "arch/notes.inc"
