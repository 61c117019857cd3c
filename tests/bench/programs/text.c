// SPDX-License-Identifier: MIT
/* Bytes: words are made, counted by a switch, capitalised and encoded. */
#include "examples/bpf/example.h"

static const char words[8][8] = { "the",   "counter", "of",	"a",
				  "cheap", "1024",    "(poll)", "stops." };
static const char alphabet[] =
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void write_words(char *text, uint64_t n)
{
	uint64_t state = 7, at = 0;

	while (at + 9 < n) {
		const char *word = words[random_below(&state, 8)];
		uint64_t length = 0;

		while (word[length])
			length++;
		memcpy(text + at, word, length);
		at += length;
		text[at++] = ' ';
	}
	memset(text + at, 0, n - at);
}

static uint64_t classify(const char *text)
{
	uint64_t n_words = 0, number = 0, depth = 0;

	for (; *text; text++) {
		switch (*text) {
		case ' ':
		case '.':
			n_words++;
			break;
		case '(':
			depth += 3;
			break;
		case ')':
			depth--;
			break;
		case '0' ... '9':
			number = number * 10 + *text - '0';
			break;
		default:
			number ^= depth;
		}
	}
	return mix(n_words, number);
}

static void encode(char *out, const uint8_t *in, uint64_t n)
{
	for (uint64_t i = 0; i + 3 <= n; i += 3) {
		uint32_t group = in[i] << 16 | in[i + 1] << 8 | in[i + 2];

		*out++ = alphabet[group >> 18];
		*out++ = alphabet[group >> 12 & 63];
		*out++ = alphabet[group >> 6 & 63];
		*out++ = alphabet[group & 63];
	}
	*out = 0;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t n = len / 4, sum;
	char *text = mem, *out = text + n;
	uint32_t hash = 5381;

	write_words(text, n);
	sum = classify(text);
	for (char *at = text; *at; at++)
		if (*at >= 'a' && *at <= 'z')
			*at -= 'a' - 'A';
	encode(out, (const uint8_t *)text, n);
	for (; *out; out++)
		hash = hash * 33 + *out;
	return mix(sum, hash);
}
