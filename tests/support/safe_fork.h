/* SPDX-License-Identifier: MIT */
/* fork() for the programs that tests run, which have a dump thread. */
#ifndef TESTS_SUPPORT_SAFE_FORK_H
#define TESTS_SUPPORT_SAFE_FORK_H

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__

/* In a child, LeakSanitizer would miss the parent's threads, and say so. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
	return 1;
}

static inline int count_waking_threads(void)
{
	glob_t found;
	int n = 0;

	glob("/proc/self/task/*/stat", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		FILE *file = fopen(found.gl_pathv[i], "re");
		char state;

		n += fscanf(file, "%*d (%*[^)]) %c", &state) != 1 ||
		     state != 'S';
		fclose(file);
	}
	globfree(&found);
	return n;
}

/* The sanitizer's malloc() stays locked in a child, if a thread was inside. */
static inline pid_t safe_fork(void)
{
	for (int calm = 0; calm < 3; usleep(1000))
		calm = count_waking_threads() == 1 ? calm + 1 : 0;
	return fork();
}

#else

static inline pid_t safe_fork(void)
{
	return fork();
}

#endif

#endif
