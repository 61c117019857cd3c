// SPDX-License-Identifier: MIT
/* Arithmetic on int: a fractal in fixed point, sharpened and clamped. */
#include "examples/bpf/example.h"

#define ONE 4096

static int escape_time(int cx, int cy)
{
	int x = 0, y = 0, n = 0;

	for (; n < 24 && x * x + y * y <= 4 * ONE * ONE; n++) {
		int next = ((x * x - y * y) >> 12) + cx;

		y = ((x * y) >> 11) + cy;
		x = next;
	}
	return n;
}

static int clamp(int value)
{
	return value < 0 ? 0 : value > 255 ? 255 : value;
}

static void sharpen(uint8_t *out, const uint8_t *in, int width, int height)
{
	for (int y = 1; y < height - 1; y++) {
		for (int x = 1; x < width - 1; x++) {
			int at = y * width + x;

			out[at] = clamp(5 * in[at] - in[at - 1] - in[at + 1] -
					in[at - width] - in[at + width]);
		}
	}
}

uint64_t entry(void *mem, uint64_t len)
{
	int width = len / 2048, height = 128;
	uint8_t *image = mem, *copy = image + width * height;
	uint64_t state = 8, sum = 0;

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
			image[y * width + x] = 8 * escape_time(96 * x - 2 * ONE,
							       64 * y - ONE) +
					       random_below(&state, 64);
	memcpy(copy, image, width * height);
	for (int round = 0; round < 2; round++) {
		sharpen(copy, image, width, height);
		sharpen(image, copy, width, height);
	}
	for (int i = 0; i < width * height; i++) {
		int change = image[i] - copy[i];

		sum += change < 0 ? -change : change;
	}
	return sum;
}
