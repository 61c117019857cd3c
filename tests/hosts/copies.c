// SPDX-License-Identifier: MIT
/* Counts in each copy of the library that it is given, then is hard on them. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *copy = dlopen(argv[i], RTLD_NOW);
		int (*enrol)(const char *, const char *, uint32_t *) =
			dlsym(copy, "bctr_register");
		void (*bump)(uint32_t) = dlsym(copy, "bctr_inc");
		uint32_t id;

		if (!copy || enrol("plugin", "n", &id))
			return 1;
		bump(id);
	}
	raise(SIGUSR1);
	if (!fork())
		_exit(0);
	wait(NULL);
	pthread_exit(NULL);
}
