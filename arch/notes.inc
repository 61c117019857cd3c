/* SPDX-License-Identifier: MIT */
/*
 * The end of each .S file, also of those that are empty on this processor. A
 * link keeps a property only if every object has it. These hold whatever the
 * flags: a trampoline has its landing pad, returns to where it was called from,
 * and on AArch64 signs that address.
 */
	.section .note.GNU-stack, "", %progbits

#if defined(__x86_64__)
#define PROPERTY 0xc0000002 /* GNU_PROPERTY_X86_FEATURE_1_AND */
#define FEATURES (1 | 2) /* IBT, SHSTK */
#elif defined(__aarch64__)
#define PROPERTY 0xc0000000 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
#define FEATURES (1 | 2 | 4) /* BTI, PAC, GCS */
#endif

#ifdef PROPERTY
	.section .note.gnu.property, "a", %note
	.balign	8
	.long	4, 16 /* the sizes of the name and of the property */
	.long	5 /* NT_GNU_PROPERTY_TYPE_0 */
	.asciz	"GNU"
	.long	PROPERTY, 4, FEATURES
	.balign	8
#endif
