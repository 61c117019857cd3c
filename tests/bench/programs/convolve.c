// SPDX-License-Identifier: MIT
/* Small convolutions: an image with padded edges, and a signal with few taps.
 */
#include "examples/bpf/example.h"

#define WIDTH 64

static __attribute__((noinline)) void
filter_image(int16_t *out, const int16_t *in, int height, const int8_t *kernel,
	     int side)
{
	for (int y = 0; y < height; y++) {
		for (int x = 0; x < WIDTH; x++) {
			int sum = 0;

			for (int i = 0; i < side; i++) {
				for (int j = 0; j < side; j++) {
					int row = y + i - (side >> 1);
					int column = x + j - (side >> 1);

					if (row < 0 || row >= height ||
					    column < 0 || column >= WIDTH)
						continue;
					sum += in[row * WIDTH + column] *
					       kernel[i * side + j];
				}
			}
			out[y * WIDTH + x] = sum < 0 ? 0 : sum >> 6;
		}
	}
}

static __attribute__((noinline)) void filter_signal(int16_t *out,
						    const int16_t *in, int n,
						    const int8_t *taps,
						    int n_taps)
{
	for (int i = 0; i + n_taps <= n; i++) {
		int sum = 0;

		for (int j = 0; j < n_taps; j++)
			sum += in[i + j] * taps[j];
		out[i] = sum >> 6;
	}
}

uint64_t entry(void *mem, uint64_t len)
{
	int height = len / 2048, n = height * WIDTH;
	int16_t *a = mem, *b = a + n;
	int8_t *kernel = (int8_t *)(b + n);
	uint64_t state = 14, sum = 0;

	for (int i = 0; i < n; i++)
		a[i] = random_below(&state, 256);
	for (int i = 0; i < 25; i++)
		kernel[i] = (int)random_below(&state, 16) - 4;
	for (int side = 3; side <= 5; side += 2) {
		filter_image(b, a, height, kernel, side);
		filter_signal(a, b, n, kernel, side + 1);
	}
	for (int i = 0; i < n; i++)
		sum = mix(sum, a[i]);
	return sum;
}
