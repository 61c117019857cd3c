// SPDX-License-Identifier: MIT
/* Finding out whether events open, and telling the user why not. */
#include "lib/pmu/group.h"
#include "lib/pmu/sysfs.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

static int try_open(const struct event *events, size_t n)
{
	struct descriptor descriptors[BCTR_MAX_EVENTS];
	int opened = bctr_group_open(events, n, 0, OPEN_TO_PROBE, descriptors);

	if (opened < 0)
		return opened;
	bctr_group_close(descriptors, opened);
	return 0;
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
	char level[SETTING_SIZE];
	bool has_level = bctr_read_setting(
		level, "/proc/sys/kernel/perf_event_paranoid");
	/* Levels above 2 are Debian's and Ubuntu's, and ignore CAP_PERFMON. */
	const char *capability = strtol(level, NULL, 10) > 2 ? "CAP_SYS_ADMIN" :
							       "CAP_PERFMON";

	if (error == -EACCES)
		bctr_event_refuse(
			event, EACCES,
			"the kernel refuses it, with perf_event_paranoid at %s; run `sysctl kernel.perf_event_paranoid=%d`, or grant %s",
			has_level ? level : "unknown", wants_kernel ? 1 : 2,
			capability);
	else if (error == -EPERM)
		bctr_event_refuse(
			event, EACCES,
			"perf_event_open is forbidden, as by a container's seccomp profile; allow it there, or grant %s",
			capability);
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
	else if (error == -EINVAL && bctr_is_share_of_slots(&event->code))
		bctr_event_refuse(
			event, ENODEV,
			"a top-down metric counts only in a group that slots leads; write it as in {slots,topdown-retiring}");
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

static bool opens_in_all_modes(const struct event *event)
{
	struct event whole = *event;

	whole.code.levels = 0;
	return !try_open(&whole, 1);
}

/* Tells the faults of the event itself from those of its company. */
static void explain_refusal(struct event *event, int error, bool wants_kernel)
{
	if (error != -EMFILE && error != -ENFILE && !try_open(event, 1))
		bctr_event_refuse(
			event, ENODEV,
			"the PMU cannot count it together with the rest of its group; make the group smaller");
	else if ((error == -EINVAL || error == -EOPNOTSUPP) &&
		 opens_in_all_modes(event))
		bctr_event_refuse(
			event, ENODEV,
			"its PMU cannot tell modes apart; drop the modifier");
	else
		refuse_for(event, error, wants_kernel);
}

/* Tries the last of n events with those before it, as some need a leader. */
static void probe_last(struct event *events, size_t n)
{
	struct event *event = &events[n - 1];
	struct event_code *code = &event->code;
	bool wants_kernel = code->levels & ~LEVEL_USER || code->is_off_core ||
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
	err = try_open(events, n);
	if (err == -EACCES && !code->levels && !wants_kernel) {
		code->levels = LEVEL_USER;
		err = try_open(events, n);
		/* The clocks run on in the kernel all the same. */
		if (!err && !is_software(code, PERF_COUNT_SW_TASK_CLOCK,
					 PERF_COUNT_SW_CPU_CLOCK))
			stpcpy(event->why,
			       "user mode only; for the kernel's part too, run `sysctl kernel.perf_event_paranoid=1`");
	}
	if (err)
		explain_refusal(event, err, wants_kernel);
}

void bctr_group_probe(struct event *events, size_t n)
{
	for (size_t i = 0; i < n; i++)
		if (!events[i].error)
			probe_last(events, i + 1);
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
