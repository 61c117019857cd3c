/* SPDX-License-Identifier: MIT */
/* The two ways to a base that the manual gives for assembly. */
#include <cet.h>

	.text

/* void count_on_thread(bctr_id id, uint64_t rounds) */
	.globl	count_on_thread
count_on_thread:
	_CET_ENDBR
	push	%rbx
	push	%rdi
	push	%rsi
	call	bctr_base@PLT
	mov	%rax, %rbx
	pop	%rsi
	pop	%rdi
	mov	%edi, %edi
1:	incq	(%rbx, %rdi, 8)
	dec	%rsi
	jnz	1b
	pop	%rbx
	ret

/* void interpret(struct vm *vm, const uint8_t *pc), up to the opcode 0 */
	.globl	interpret
interpret:
	_CET_ENDBR
	mov	(%rdi), %rdx
1:	movzbl	(%rsi), %eax
	incq	(%rdx, %rax, 8)
	inc	%rsi
	test	%eax, %eax
	jnz	1b
	ret

	.section .note.GNU-stack, "", %progbits
