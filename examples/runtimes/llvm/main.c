// SPDX-License-Identifier: MIT
/* Runs zlib's bitcode with a profile. Each thread does the same work. */
#include "jit.h"
#include "profile.h"

#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	struct jit jit = { .instrument = profile_module };
	long n_threads = argc >= 4 ? strtol(argv[3], NULL, 10) : 0;
	pthread_t threads[MAX_THREADS];
	struct job *jobs[MAX_THREADS];

	jit.optimise = argc == 5 && !strcmp(argv[4], "--optimise");
	if (argc != 4 + jit.optimise || n_threads < 1 ||
	    n_threads > MAX_THREADS)
		errx(2,
		     "usage: orc BITCODE-FOLDER TEXT-FILE THREADS [--optimise]");
	jit.folder = argv[1];
	jit_load(&jit);
	for (long i = 0; i < n_threads; i++) {
		jobs[i] = new_job(&jit.zlib, argv[2]);
		if (pthread_create(&threads[i], NULL, run_workloads, jobs[i]))
			errx(1, "cannot start a thread");
	}
	for (long i = 0; i < n_threads; i++) {
		pthread_join(threads[i], NULL);
		free(jobs[i]);
	}
	jit_free(&jit);
	return 0;
}
