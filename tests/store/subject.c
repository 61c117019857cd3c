// SPDX-License-Identifier: MIT
/* Counts 1,100 on threads that end and one that stays, says so, and waits. */
#include <benchctr/benchctr.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static void *count_ten(void *unused)
{
	BCTR_COUNT("vm", "ops", 10);
	return NULL;
}

static int64_t answer(void *unused)
{
	return 42;
}

int main(void)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	BCTR_COUNT("vm", "ops", 100);
	/*
	 * Without a dumper its room is never written, and a core leaves it out.
	 */
	bctr_gauge_register("vm", "heap", answer, NULL);
	for (int i = 0; i < 100; i++) {
		pthread_t thread;

		if (pthread_create(&thread, NULL, count_ten, NULL))
			return 1;
		pthread_join(thread, NULL);
	}
	puts("ready");
	fflush(stdout);
	pause();
	return 0;
}
