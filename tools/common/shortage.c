// SPDX-License-Identifier: MIT
#include "tools/common/shortage.h"
#include "tools/common/result.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static struct sigaction old_segv, old_abort;

static void on_crash(int number)
{
	static const char message[] = "benchctr: out of memory\n";

	if (errno == ENOMEM) {
		result_abandon();
		(void)!write(STDERR_FILENO, message, sizeof(message) - 1);
		_exit(STATUS_FAILED);
	}
	sigaction(number, number == SIGSEGV ? &old_segv : &old_abort, NULL);
	raise(number);
}

/* Later there may be no address space for it, even to write a message. */
static __attribute__((noinline)) void grow_stack(void)
{
	volatile unsigned char depth[1 << 18];

	depth[0] = 0;
	(void)depth[0];
}

void catch_shortage(void)
{
	/* The main stack may be what could not grow. */
	static char spare[1 << 16];
	const stack_t stack = { .ss_sp = spare, .ss_size = sizeof(spare) };
	const struct sigaction action = { .sa_handler = on_crash,
					  .sa_flags = SA_ONSTACK };

	sigaltstack(&stack, NULL);
	sigaction(SIGSEGV, &action, &old_segv);
	sigaction(SIGABRT, &action, &old_abort);
	/* Set out here, as even finding errno needs the new stack in there. */
	errno = ENOMEM;
	atomic_signal_fence(memory_order_seq_cst);
	grow_stack();
	atomic_signal_fence(memory_order_seq_cst);
	errno = 0;
}
