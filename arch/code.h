/* SPDX-License-Identifier: MIT */
/* Where encoders put bytes. The same calls measure, when there is no buffer. */
#ifndef ARCH_CODE_H
#define ARCH_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct code {
	uint8_t *bytes; /* NULL to measure; else it has the measured length */
	size_t length;
	uint32_t *insn_offsets; /* may be NULL */
	size_t n_insns;
};

static inline void begin_insn(struct code *code)
{
	if (code->insn_offsets)
		code->insn_offsets[code->n_insns] = code->length;
	code->n_insns++;
}

static inline void put_byte(struct code *code, uint8_t byte)
{
	if (code->bytes)
		code->bytes[code->length] = byte;
	code->length++;
}

static inline void put_le(struct code *code, uint64_t value, int bytes)
{
	for (int i = 0; i < bytes; i++)
		put_byte(code, value >> 8 * i);
}

static inline bool fits_signed(int64_t value, int bits)
{
	return value >= -(INT64_C(1) << (bits - 1)) &&
	       value < INT64_C(1) << (bits - 1);
}

static inline bool fits_unsigned(uint64_t value, int bits)
{
	return value >> bits == 0;
}

#endif
