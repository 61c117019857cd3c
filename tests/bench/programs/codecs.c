// SPDX-License-Identifier: MIT
/* Characters into UTF-8 and back, and their differences as varints. */
#include "examples/bpf/example.h"

static uint8_t *put_utf8(uint8_t *out, uint32_t c)
{
	if (c < 0x80) {
		*out++ = c;
		return out;
	}
	if (c < 0x800) {
		*out++ = 0xc0 | c >> 6;
	} else {
		*out++ = 0xe0 | c >> 12;
		*out++ = 0x80 | (c >> 6 & 0x3f);
	}
	*out++ = 0x80 | (c & 0x3f);
	return out;
}

/* Returns -1 for what is not well formed. */
static int get_utf8(const uint8_t **in, const uint8_t *end)
{
	int c = *(*in)++, n_more = c >= 0xe0 ? 2 : 1;

	if (c < 0x80)
		return c;
	if (c < 0xc2 || c >= 0xf0 || end - *in < n_more)
		return -1;
	for (c &= 0x3f >> n_more; n_more--; ++*in) {
		if ((**in & 0xc0) != 0x80)
			return -1;
		c = c << 6 | (**in & 0x3f);
	}
	return c >= 0xd800 && c < 0xe000 ? -1 : c;
}

static uint8_t *put_varint(uint8_t *out, int value)
{
	uint32_t rest = value < 0 ? -2 * value - 1 : 2 * value;

	for (; rest >= 0x80; rest >>= 7)
		*out++ = rest | 0x80;
	*out++ = rest;
	return out;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint8_t *end = mem, *out;
	uint64_t state = 17, sum = 0;
	int last = 0;

	for (uint64_t i = 0; i < len / 8; i++) {
		uint32_t kind = random_below(&state, 16);
		uint32_t limit = kind > 2 ? 0x80 : kind ? 0x800 : 0x10000;

		end = put_utf8(end, random_below(&state, limit));
	}
	out = end;
	for (const uint8_t *in = mem; in < end;) {
		int c = get_utf8(&in, end);

		if (c < 0)
			continue;
		out = put_varint(out, c - last);
		last = c;
	}
	while (end < out)
		sum = mix(sum, *end++);
	return sum;
}
