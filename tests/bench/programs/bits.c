// SPDX-License-Identifier: MIT
/* Bit tricks: two CRCs, population counts, rotates and a set of bits. */
#include "examples/bpf/example.h"

static uint32_t crc_of_byte(uint32_t crc)
{
	for (int bit = 0; bit < 8; bit++)
		crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
	return crc;
}

static int count_ones(uint64_t word)
{
	int count = 0;

	for (; word; word &= word - 1)
		count++;
	return count;
}

static uint64_t rotate(uint64_t word, unsigned int by)
{
	return word << (by & 63) | word >> (-by & 63);
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t *set = mem, word = 88172645463325252, sum = 0;
	uint32_t *table = (uint32_t *)(set + 64), slow = ~0u, fast = ~0u;

	memset(set, 0, 64 * sizeof(*set));
	for (uint32_t i = 0; i < 256; i++)
		table[i] = crc_of_byte(i);
	for (uint64_t i = 0; i < len / 16; i++) {
		word ^= word << 13;
		word ^= word >> 7;
		word ^= word << 17;
		slow = crc_of_byte(slow ^ (uint8_t)word);
		for (int shift = 0; shift < 32; shift += 8)
			fast = table[(fast ^ word >> shift) & 255] ^ fast >> 8;
		set[word >> 58] ^= (uint64_t)1 << (word & 63);
		sum = rotate(sum, slow) + count_ones(set[i % 64] & word);
	}
	return mix(mix(sum, slow), fast);
}
