// SPDX-License-Identifier: MIT
/* Hosts that are rough with descriptors, folders, signals and names. */
#include "tests/hosts/host.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int reuse_descriptors(void)
{
	for (int fd = 0; fd < 64; fd++)
		close(fd);
	for (int fd = 0; fd < 16; fd++)
		if (open("data", O_WRONLY | O_CREAT, 0600) != fd)
			return 1;
	return write(2, "payload", 7) != 7;
}

SCENE(close_then_count)
{
	int failed = reuse_descriptors();

	BCTR_COUNT("vm", "ops", 1);
	return failed;
}

SCENE(count_then_close)
{
	BCTR_COUNT("vm", "ops", 1);
	return reuse_descriptors();
}

SCENE(early_signal)
{
	raise(SIGUSR1);
	BCTR_COUNT("vm", "ops", 1);
	return 0;
}

SCENE(early_chdir)
{
	int failed = chdir(argument);

	BCTR_COUNT("vm", "ops", 1);
	return failed;
}

SCENE(refuse_variables)
{
	BCTR_SIZED(bctr_options, options, .flags = BCTR_INIT_NO_ENV);
	struct bctr_snapshot *snapshot;
	int failed = bctr_init(&options) || bctr_snapshot_take(NULL, &snapshot);

	if (failed)
		return 1;
	failed = bctr_snapshot_event(snapshot, 0) != NULL;
	bctr_snapshot_free(snapshot);
	return failed || signal(SIGUSR1, SIG_IGN) != SIG_DFL;
}

SCENE(many_counters)
{
	for (long i = 0; i < strtol(argument, NULL, 10); i++) {
		char name[32];
		bctr_id id;

		snprintf(name, sizeof(name), "counter %ld", i);
		bctr_register("vm", name, &id);
		bctr_inc(id);
	}
	return 0;
}

SCENE(refused_names)
{
	struct bctr_type_profile profile;
	struct bctr_histogram histogram;
	struct bctr_family family;
	bctr_gauge_id gauge;
	bctr_id id;

	BCTR_COUNT("vm", "ops", 1);
	return !bctr_register("vm", "", &id) ||
	       !bctr_family_register("vm", "ops", 3, NULL, &family) ||
	       !bctr_histogram_register("vm", "ops", &histogram) ||
	       !bctr_type_profile_register("vm", "ops", NULL, &profile) ||
	       !bctr_gauge_new("", "level", &gauge) ||
	       !bctr_gauge_register("vm", "level", NULL, NULL);
}

SCENE(huge_stacks)
{
	pthread_attr_t huge;

	if (pthread_attr_init(&huge) ||
	    pthread_attr_setstacksize(&huge, (size_t)1 << 60) ||
	    pthread_setattr_default_np(&huge))
		return 1;
	pthread_attr_destroy(&huge);
	BCTR_COUNT("vm", "ops", 1);
	bctr_dump_request();
	return bctr_dump_flush();
}

static int refuse_call(int number)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(rules) / sizeof(*rules), rules };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

SCENE(without_threads)
{
	if (refuse_call(SYS_clone))
		return 77;
#ifdef SYS_clone3
	refuse_call(SYS_clone3);
#endif
	BCTR_COUNT("vm", "ops", 1);
	return 0;
}

SCENE(refused_in_a_child)
{
	bctr_id id;

	BCTR_COUNT("vm", "ops", 1);
	if (fork())
		return wait(NULL) < 0;
	bctr_register("vm", "", &id);
	if (argument)
		_exit(0);
	return 0;
}
