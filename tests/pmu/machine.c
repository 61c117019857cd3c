// SPDX-License-Identifier: MIT
#include "tests/pmu/machine.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static const char *const plain_files[][2] = {
	{ "cpu/type", "4" },
	{ "cpu/format/event", "config:0-7,32-35" },
	{ "cpu/format/umask", "config:8-15" },
	{ "cpu/format/inv", "config:23" },
	{ "cpu/format/cmask", "config:24-31" },
	{ "cpu/format/ldlat", "config1:0-15" },
	{ "cpu/format/filter", "config2:0-63" },
	{ "cpu/events/mem-loads", "event=0xcd,umask=0x1,ldlat=3" },
	{ "cpu/events/slots", "event=0x00,umask=0x4" },
	{ "cpu/events/topdown-retiring", "event=0x00,umask=0x80" },
	{ "cpu/events/topdown-mem-bound", "event=0x00,umask=0x87" },
	{ "cpu/events/twofold", "event=0x3c" },
	{ "cpu/events/twofold.scale", "2" },
	{ "uncore/type", "102" },
	{ "uncore/cpumask", "0" },
	{ "uncore/format/event", "config:0-7" },
	{ "uncore/events/reads", "event=4" },
	{ "msr/type", "103" },
	{ "msr/format/event", "config:0-63" },
	{ "msr/events/tsc", "event=0x00" },
	{ "msr/events/margin", "event=0x07" },
	{ "msr/events/margin.snapshot", "1" },
	{ "msr/events/energy", "event=0x08" },
	{ "msr/events/energy.scale", "2.5e-10" },
};

static const char *const hybrid_files[][2] = {
	{ "big/type", "100" },
	{ "big/cpus", "0" },
	{ "big/format/event", "config:0-15" },
	{ "big/format/newer", "config3:0-63" },
	{ "big/events/on_both", "event=0x0008" },
	{ "big/events/on_big", "event=0x4005" },
	{ "little/type", "101" },
	{ "little/cpus", "1" },
	{ "little/format/event", "config:0-15" },
	{ "little/events/on_both", "event=0x0009" },
};

static void write_setting(const char *name, const char *text)
{
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "fake/%s", name);
	for (char *at = path; (at = strchr(at, '/')); *at++ = '/') {
		*at = '\0';
		mkdir(path, 0755);
	}
	file = fopen(path, "w");
	ck_assert_ptr_nonnull(file);
	fprintf(file, "%s\n", text);
	fclose(file);
}

/* In a mount namespace of the test's own, so that no other process sees it. */
static bool cover(const char *real, const char *fake)
{
	if ((!unshare(CLONE_NEWNS) || !unshare(CLONE_NEWUSER | CLONE_NEWNS)) &&
	    !mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL) &&
	    !mount(fake, real, "none", MS_BIND, NULL))
		return true;
	report_skip("there is no mount namespace here to pretend in");
	return false;
}

bool pretend_pmus(bool hybrid)
{
	for (size_t i = 0; i < ARRAY_SIZE(plain_files); i++)
		write_setting(plain_files[i][0], plain_files[i][1]);
	for (size_t i = 0; hybrid && i < ARRAY_SIZE(hybrid_files); i++)
		write_setting(hybrid_files[i][0], hybrid_files[i][1]);
	return !perf_is_missing() &&
	       cover("/sys/bus/event_source/devices", "fake");
}

bool pretend_paranoia(const char *level)
{
	write_setting("level", level);
	return !perf_is_missing() &&
	       cover("/proc/sys/kernel/perf_event_paranoid", "fake/level");
}

int (*driver)(const struct perf_event_attr *attr,
	      const struct perf_event_attr *leader);
struct perf_event_attr accepted;
int pages_mapped;

static long open_through_driver(typeof(syscall) *real,
				const struct perf_event_attr *attr, pid_t tid,
				int leader, long flags)
{
	static struct perf_event_attr latest_leader;
	struct perf_event_attr faults = *attr;
	int error = driver(attr, leader < 0 ? NULL : &latest_leader);

	if (error) {
		errno = error;
		return -1;
	}
	accepted = *attr;
	if (leader < 0)
		latest_leader = *attr;
	faults.type = PERF_TYPE_SOFTWARE;
	faults.config = PERF_COUNT_SW_PAGE_FAULTS;
	faults.exclude_user = 0;
	faults.exclude_kernel = 1;
	return real(SYS_perf_event_open, &faults, tid, -1, leader, flags);
}

/* It reads six arguments, however many there are, as libc's does. */
__attribute__((no_sanitize_address)) long syscall(long number, ...)
{
	typeof(syscall) *real = dlsym(RTLD_NEXT, "syscall");
	void *arg[6];
	va_list args;

	va_start(args, number);
	for (size_t i = 0; i < ARRAY_SIZE(arg); i++)
		arg[i] = va_arg(args, void *);
	va_end(args);
	if (number == SYS_perf_event_open && driver)
		return open_through_driver(real, arg[0], (long)arg[1],
					   (long)arg[3], (long)arg[4]);
	return real(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
}

void *mmap(void *at, size_t size, int access, int flags, int fd, off_t offset)
{
	typeof(mmap) *real = dlsym(RTLD_NEXT, "mmap");

	pages_mapped += access == PROT_READ && flags == MAP_SHARED;
	return real(at, size, access, flags, fd, offset);
}
