// SPDX-License-Identifier: MIT
/* Finding out whether events open, and telling the user why not. */
#include "lib/pmu/group.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int try_open(const struct event *events, size_t n)
{
	struct descriptor descriptors[BCTR_MAX_EVENTS];
	int opened = bctr_group_open(events, n, 0, OPEN_TO_PROBE, descriptors);

	if (opened < 0)
		return opened;
	bctr_group_close(descriptors, opened);
	return 0;
}

static const char *paranoia(char level[static 8])
{
	int fd = open("/proc/sys/kernel/perf_event_paranoid",
		      O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : read(fd, level, 8);

	if (fd >= 0)
		close(fd);
	if (length <= 0)
		return "unknown";
	level[length - 1] = '\0';
	return level;
}

static bool has_pmu(void)
{
	const struct event cycles = {
		.code = { .type = PERF_TYPE_HARDWARE,
			  .levels = LEVEL_USER,
			  .config = PERF_COUNT_HW_CPU_CYCLES }
	};

	return try_open(&cycles, 1) == 0;
}

const char *bctr_thread_failure(int error)
{
	switch (-error) {
	case ESHARE:
		return "some threads are not counted: benchctr takes at most a quarter of the process's descriptors; raise `ulimit -n`, or ask for fewer events";
	case EMFILE:
	case ENFILE:
		return "the process ran out of descriptors, and each event takes one per thread; raise `ulimit -n`";
	case EBADF:
		return "the host closed its descriptor, so the counts of a while are missing";
	case ECROWDED:
		return "a thread's share takes a second counter of the PMU, so it began only with the first view by thread; ask for fewer events";
	case ENOT_LEFT_OUT:
		return "it includes an excluded thread or one of benchctr's, which takes a descriptor to leave out; raise `ulimit -n`";
	case ENO_INHERIT:
		return "only attached threads are counted, as this kernel cannot follow the others; use Linux 5.13 or later";
	case ENO_LIST:
		return "threads that were there before it may be missing, as /proc does not list them; mount /proc";
	case EUNSETTLED:
		return "threads kept starting while it was opened, and some may be missing; add events earlier, or use BENCHCTR_EVENTS";
	case EACCES:
	case EPERM:
		return "the kernel refused it for some threads; add events before they start, and keep the privileges that they need";
	default:
		return "the kernel could not open or read it for some threads; ask for fewer events";
	}
}

static void refuse_for(struct event *event, int error, bool wants_kernel)
{
	char level[8];

	if (error == -EACCES)
		bctr_event_refuse(
			event, EACCES,
			"the kernel refuses it, with perf_event_paranoid at %s; run `sysctl kernel.perf_event_paranoid=%d`, or grant CAP_PERFMON",
			paranoia(level), wants_kernel ? 1 : 2);
	else if (error == -EPERM)
		bctr_event_refuse(
			event, EACCES,
			"perf_event_open is forbidden, as by a container's seccomp profile; allow it there, or grant CAP_PERFMON");
	else if (error == -ENOSYS)
		bctr_event_refuse(
			event, ENODEV,
			"this kernel, sandbox or emulator has no perf_event_open; run on one that has");
	else if (error == -EMFILE || error == -ENFILE)
		bctr_event_refuse(event, EMFILE, "%s",
				  bctr_thread_failure(error));
	else if (bctr_is_hardware(&event->code) && !has_pmu())
		bctr_event_refuse(
			event, ENODEV,
			"this machine exposes no hardware PMU; in a VM, turn its virtual PMU on, or use software events such as task-clock");
	else
		bctr_event_refuse(
			event, ENODEV,
			"this processor or kernel cannot count it (%s); `benchctr events` says which events open",
			strerror(-error));
}

static bool is_software(const struct event_code *code, uint64_t a, uint64_t b)
{
	return code->type == PERF_TYPE_SOFTWARE &&
	       (code->config == a || code->config == b);
}

/* Without the kernel's part these open, and then read 0. */
static bool only_happens_in_kernel(const struct event_code *code)
{
	return code->type == PERF_TYPE_TRACEPOINT ||
	       is_software(code, PERF_COUNT_SW_CONTEXT_SWITCHES,
			   PERF_COUNT_SW_CPU_MIGRATIONS) ||
	       (code->type == PERF_TYPE_SOFTWARE &&
		code->config > PERF_COUNT_SW_EMULATION_FAULTS);
}

static void probe_alone(struct event *event)
{
	struct event_code *code = &event->code;
	bool wants_kernel = code->levels & ~LEVEL_USER ||
			    only_happens_in_kernel(code);
	int err;

	if (code->levels && !(code->levels & LEVEL_KERNEL) &&
	    only_happens_in_kernel(code)) {
		bctr_event_refuse(
			event, EINVAL,
			"it only happens in the kernel, which its modifier leaves out; drop the modifier");
		return;
	}
	if (code->levels && code->levels != ALL_LEVELS &&
	    is_software(code, PERF_COUNT_SW_TASK_CLOCK,
			PERF_COUNT_SW_CPU_CLOCK))
		stpcpy(event->why,
		       "the kernel ignores modifiers on a clock, so this is user and kernel time together");
	err = try_open(event, 1);
	if (err == -EACCES && !code->levels && !wants_kernel) {
		code->levels = LEVEL_USER;
		err = try_open(event, 1);
		/* The clocks run on in the kernel all the same. */
		if (!err && !is_software(code, PERF_COUNT_SW_TASK_CLOCK,
					 PERF_COUNT_SW_CPU_CLOCK))
			stpcpy(event->why,
			       "user mode only; for the kernel's part too, run `sysctl kernel.perf_event_paranoid=1`");
	}
	if (err)
		refuse_for(event, err, wants_kernel);
}

void bctr_group_probe(struct event *events, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		int err;

		if (!events[i].error)
			probe_alone(&events[i]);
		err = i && !events[i].error ? try_open(events, i + 1) : 0;
		if (err == -EMFILE || err == -ENFILE)
			refuse_for(&events[i], err, false);
		else if (err)
			bctr_event_refuse(
				&events[i], ENODEV,
				"the PMU cannot count it together with the rest of its group; make the group smaller");
	}
}

bool bctr_events_fit_twice(const struct event *events, size_t n)
{
	struct event *twice = calloc(2 * n + 1, sizeof(*twice));
	size_t length = 0;
	bool fit;

	for (size_t i = 0; twice && i < 2 * n; i++)
		if (!events[i / 2].error &&
		    bctr_is_hardware(&events[i / 2].code))
			twice[length++] = events[i / 2];
	fit = twice && length <= BCTR_MAX_EVENTS && !try_open(twice, length);
	free(twice);
	return fit;
}

/* Only then do the kernel's PMUs for cores each list their own. */
bool bctr_cores_are_hybrid(void)
{
	DIR *pmus = opendir("/sys/bus/event_source/devices");
	const struct dirent *pmu;
	int n = 0;

	if (!pmus)
		return false;
	/* Not with glob(), which adds 116 KiB to a static program. */
	while ((pmu = readdir(pmus))) {
		char path[sizeof(pmu->d_name) + sizeof("/cpus")];

		stpcpy(stpcpy(path, pmu->d_name), "/cpus");
		n += !faccessat(dirfd(pmus), path, F_OK, 0);
	}
	closedir(pmus);
	return n > 1;
}
