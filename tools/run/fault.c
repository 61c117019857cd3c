// SPDX-License-Identifier: MIT
#include "tools/common/command.h"
#include "tools/run/run.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static _Thread_local volatile sig_atomic_t in_program;

/* The program may have overwritten anything, so there is no last dump. */
static void on_fault(int number)
{
	static atomic_flag reported = ATOMIC_FLAG_INIT;
	const char *message =
		number == SIGBUS ?
			"benchctr: the run failed: a misaligned or bad memory access (SIGBUS)\n" :
			"benchctr: the run failed: a bad memory access (SIGSEGV); does it need --mem or --mem-size?\n";

	if (!in_program) {
		signal(number, SIG_DFL);
		raise(number);
		return;
	}
	while (atomic_flag_test_and_set(&reported))
		pause();
	(void)!write(STDERR_FILENO, message, strlen(message));
	_exit(STATUS_FAILED);
}

void catch_faults(void)
{
	const struct sigaction action = { .sa_handler = on_fault };

	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGBUS, &action, NULL);
}

void blame_program(bool blame)
{
	in_program = blame;
}
