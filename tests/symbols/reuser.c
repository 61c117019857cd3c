// SPDX-License-Identifier: MIT
/*
 * Runs two loops, one after the other at one address, for perf_report.py.
 *
 *   reuser SOURCE         runs them, with lines of that file
 *   reuser SOURCE fork    leaves the second to a child that adds nothing
 *   reuser SOURCE attach  that child prints its pid, and runs until stdin ends
 */
#include <benchctr/perf_map.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define TURNS 100000000

/* Each is three instructions, of which the first differs, and a return. */
#if defined(__x86_64__)
static const unsigned char loops[2][12] = {
	/* bswap %rax; dec %rdi; jne; ret */
	{ 0x48, 0x0f, 0xc8, 0x48, 0xff, 0xcf, 0x75, 0xf8, 0xc3 },
	/* neg %rax */
	{ 0x48, 0xf7, 0xd8, 0x48, 0xff, 0xcf, 0x75, 0xf8, 0xc3 },
};
#define SECOND_INSTRUCTION 3
#else
static const uint32_t loops[2][4] = {
	/* AArch64: rev x1, x1; subs x0, x0, #1; b.ne; ret */
	{ 0xdac00c21, 0xf1000400, 0x54ffffc1, 0xd65f03c0 },
	/* neg x1, x1 */
	{ 0xcb0103e1, 0xf1000400, 0x54ffffc1, 0xd65f03c0 },
};
#define SECOND_INSTRUCTION 4
#endif

static char *page;

static void load(int which, const char *name, const char *source)
{
	const struct bctr_perf_line lines[] = {
		{ source, 0, 2 * which + 1 },
		{ source, SECOND_INSTRUCTION, 2 * which + 2 },
	};

	if (mprotect(page, 1, PROT_READ | PROT_WRITE))
		exit(EXIT_FAILURE);
	memcpy(page, loops[which], sizeof(loops[0]));
	__builtin___clear_cache(page, page + sizeof(loops[0]));
	if (bctr_perf_map_add_lines(page, sizeof(loops[0]), name, lines, 2) ||
	    mprotect(page, 1, PROT_READ | PROT_EXEC))
		exit(EXIT_FAILURE);
}

static void run(long turns)
{
	((void (*)(long))page)(turns);
}

int main(int argc, char **argv)
{
	int status = 0;

	page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (argc < 2 || bctr_perf_map_enable())
		return EXIT_FAILURE;
	load(0, "swapper", argv[1]);
	run(TURNS);
	load(1, "negator", argv[1]);
	if (argc > 2 && fork())
		return wait(&status) < 0 || status;
	if (argc > 2 && !strcmp(argv[2], "attach")) {
		if (bctr_perf_map_enable())
			return EXIT_FAILURE;
		printf("%d\n", getpid());
		fflush(stdout);
		while (!poll(&(struct pollfd){ .events = POLLIN }, 1, 0))
			run(TURNS / 10);
	}
	run(TURNS);
	return EXIT_SUCCESS;
}
