// SPDX-License-Identifier: MIT
/* The guest's first process: runs its arguments, and prints the verdict. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static void must_mount(const char *type, const char *folder)
{
	if (mount(type, folder, type, 0, NULL))
		err(EXIT_FAILURE, "cannot mount %s", folder);
}

static bool passes(const char *program)
{
	time_t start = time(NULL);
	pid_t child = fork(), ended;
	int status;

	if (child < 0)
		err(EXIT_FAILURE, "cannot fork");
	if (!child) {
		execl(program, program, NULL);
		err(EXIT_FAILURE, "cannot run %s", program);
	}
	/* Orphans come to us too, and tests wait for them to be gone. */
	do
		ended = wait(&status);
	while (ended > 0 && ended != child);
	if (ended < 0)
		err(EXIT_FAILURE, "cannot wait for %s", program);
	printf("%s: %s, in %ld s of guest time\n", status ? "FAIL" : "PASS",
	       program, (long)(time(NULL) - start));
	return !status;
}

int main(int argc, char **argv)
{
	int passed = 0;

	if (getpid() != 1)
		errx(EXIT_FAILURE, "only scripts/guest.sh can run this");
	setlinebuf(stdout);
	must_mount("proc", "/proc");
	must_mount("sysfs", "/sys");
	must_mount("devtmpfs", "/dev");
	mkdir("/dev/shm", 0755);
	must_mount("tmpfs", "/dev/shm");
	setenv("BENCHCTR_TEST_GUEST", "1", 1);

	for (int i = 1; i < argc; i++)
		passed += passes(argv[i]);
	printf("guest: %d of %d passed\n", passed, argc - 1);
	tcdrain(STDOUT_FILENO);
	return reboot(RB_POWER_OFF);
}
