// SPDX-License-Identifier: MIT
/*
 * Hands libFuzzer's inputs to the target that --target=NAME picks, and watches
 * each for leaks and hangs. tests/torture/fuzz.sh builds and runs it.
 */
#include "tests/torture/fuzz/fuzz.h"

#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <sys/time.h>

/* Of CPU time, so that a loaded machine does not look like a hang. */
#define HANG_SECONDS 5

#define LIST_TARGET(name) { "--target=" #name, fuzz_##name },

static const struct {
	const char *flag;
	void (*fuzz)(struct input *input);
} targets[] = { FOR_EACH_TARGET(LIST_TARGET) };

static void (*target)(struct input *input);

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void broken(const char *file, int line, const char *claim)
{
	fprintf(stderr,
		"%s:%d: not true: %s\nlast error: %s\nlast report: %s\n", file,
		line, claim, bctr_last_error(), last_report);
	abort();
}

void stop_fuzzing(void)
{
	raise(SIGUSR1);
}

static void on_cpu_time(int number)
{
	if (number == SIGPROF)
		abort();
	stop_fuzzing();
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	struct bctr_options options = { .size = sizeof(options),
					.flags = BCTR_INIT_NO_ENV };

	for (size_t i = 0; *argc > 1 && i < ARRAY_SIZE(targets); i++)
		if (!strcmp((*argv)[1], targets[i].flag))
			target = targets[i].fuzz;
	if (!target) {
		fputs("Usage: fuzz --target=NAME [-FLAG=VALUE]... [FILE]...\n",
		      stderr);
		exit(STATUS_USAGE);
	}
	REQUIRE(!bctr_init(&options));
	signal(SIGPROF, on_cpu_time);
	signal(SIGXCPU, on_cpu_time);
	return 0;
}

static bool heap_grows(struct input input)
{
	size_t before = __sanitizer_get_current_allocated_bytes();

	setitimer(ITIMER_PROF,
		  &(struct itimerval){ .it_value.tv_sec = HANG_SECONDS }, NULL);
	target(&input);
	setitimer(ITIMER_PROF, &(struct itimerval){ 0 }, NULL);
	return __sanitizer_get_current_allocated_bytes() > before;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { (const char *)data, size, 2166136261 };

	for (size_t i = 0; i < size; i++)
		input.hash = (input.hash ^ data[i]) * 16777619;
	/*
	 * Registered names stay for good, which soon makes libFuzzer give up
	 * its own search for leaks. Only a leak grows the heap a second time.
	 */
	for (int repeats = 0; repeats < 2; repeats++)
		if (!heap_grows(input))
			return 0;
	REQUIRE(!__lsan_do_recoverable_leak_check());
	return 0;
}
