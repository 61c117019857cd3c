// SPDX-License-Identifier: MIT
/* Runs an example natively, and prints what `benchctr run` should print. */
#include "list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int usage(void)
{
	fputs("Usage: native EXAMPLE BYTES\nExamples:", stderr);
	for (size_t i = 0; i < n_examples; i++)
		fprintf(stderr, " %s", examples[i].name);
	fputc('\n', stderr);
	return 2;
}

static int run(const struct example *example, const char *bytes)
{
	char *end;
	uint64_t len = strtoull(bytes, &end, 10);
	void *mem;

	if (end == bytes || *end)
		return usage();
	mem = calloc(len ? len : 1, 1);
	if (!mem) {
		perror("native");
		return 1;
	}
	printf("0x%" PRIx64 "\n", example->entry(mem, len));
	free(mem);
	return 0;
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 3 && i < n_examples; i++) {
		if (!strcmp(argv[1], examples[i].name))
			return run(&examples[i], argv[2]);
	}
	return usage();
}
