// SPDX-License-Identifier: MIT
/*
 * Compression: LZ77 with a hash of three bytes, there and back. A token below
 * 128 is a literal. Any other holds a length, and two bytes of distance follow.
 */
#include "example.h"

#define MATCH_TOKEN 128
#define MIN_MATCH 4
#define MAX_MATCH (MIN_MATCH + 127)
#define MAX_DISTANCE 65535

struct index {
	uint32_t *latest; /* by hash: where those bytes were last seen */
	uint64_t mask;
};

static const char *const words[16] = {
	"the ",	 "counter ", "thread ", "of ",	  "a ",	 "poll ",
	"loop ", "stops ",   "and ",	"block ", "is ", "compiled ",
	"when ", "edge, ",   "runs. ",	"in ",
};

static void write_text(uint8_t *text, uint64_t n)
{
	const char *word = "";
	uint64_t seed = 3;

	for (uint64_t i = 0; i < n; i++) {
		if (!*word)
			word = words[random_below(&seed, 16)];
		text[i] = *word++;
	}
}

static uint64_t compress(const uint8_t *text, uint64_t n, uint8_t *out,
			 const struct index *index)
{
	uint64_t at = 0, size = 0;

	while (at + MIN_MATCH <= n) {
		uint32_t bytes = text[at] | text[at + 1] << 8 |
				 text[at + 2] << 16;
		uint32_t *latest =
			&index->latest[bytes * 2654435761u >> 16 & index->mask];
		uint64_t from = *latest, length = 0;

		*latest = at;
		if (from < at && at - from <= MAX_DISTANCE) {
			while (length < MAX_MATCH && at + length < n &&
			       text[from + length] == text[at + length])
				length++;
		}
		if (length < MIN_MATCH) {
			BCTR_COUNT("lz", "literals", 1);
			out[size++] = text[at++];
			continue;
		}
		BCTR_COUNT("lz", "matches", 1);
		BCTR_COUNT("lz", "matched bytes", length);
		out[size++] = MATCH_TOKEN + length - MIN_MATCH;
		out[size++] = at - from;
		out[size++] = (at - from) >> 8;
		at += length;
	}
	while (at < n)
		out[size++] = text[at++];
	return size;
}

static void decompress(const uint8_t *in, uint64_t size, uint8_t *text)
{
	for (const uint8_t *end = in + size; in < end;) {
		uint64_t token = *in++;
		const uint8_t *from;

		if (token < MATCH_TOKEN) {
			*text++ = token;
			continue;
		}
		from = text - (in[0] | in[1] << 8);
		in += 2;
		for (token -= MATCH_TOKEN - MIN_MATCH; token; token--)
			*text++ = *from++;
	}
}

uint64_t entry(void *mem, uint64_t len)
{
	struct index index = { .latest = mem, .mask = 0xffff };
	uint64_t n = len / 4, size, sum = 0;
	uint8_t *text, *packed, *copy;

	if (len < MIN_MEMORY)
		return 0;
	text = (uint8_t *)mem + n;
	packed = text + n;
	copy = packed + n;
	while ((index.mask + 1) * sizeof(uint32_t) > n)
		index.mask >>= 1;
	memset(index.latest, 0, (index.mask + 1) * sizeof(uint32_t));

	write_text(text, n);
	size = compress(text, n, packed, &index);
	decompress(packed, size, copy);
	if (memcmp(text, copy, n) != 0)
		return 0;
	for (uint64_t i = 0; i < size; i++)
		sum = mix(sum, packed[i]);
	return sum;
}
