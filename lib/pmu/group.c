// SPDX-License-Identifier: MIT
#include "lib/pmu/group.h"
#include "arch/pmu.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* We take a quarter of RLIMIT_NOFILE at most, and a fifth for shares. */
#define LIMIT_DIVISOR(mode) ((mode) == OPEN_FOR_SHARE ? 5 : 4)

/* A tenth of a second in all. */
#define READ_TRIES 1000
#define READ_PAUSE_NS 100000

static _Atomic size_t descriptors_held;

/* A host that has closed a standard stream expects that number back. */
static int above_standard_streams(int fd)
{
	int moved;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd < 0 ? -errno : fd;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	syscall(SYS_close, fd);
	return moved < 0 ? -EMFILE : moved;
}

/*
 * Apple's PMU cannot count inside a virtual machine, and must be told not to.
 * Others, such as msr, refuse to be told, so it is only said when needed.
 */
static int open_attr(struct perf_event_attr *attr, pid_t tid, int leader)
{
	int fd = syscall(SYS_perf_event_open, attr, tid, -1, leader,
			 PERF_FLAG_FD_CLOEXEC);

	if (fd >= 0 || errno != EOPNOTSUPP)
		return fd;
	attr->exclude_guest = 1;
	return syscall(SYS_perf_event_open, attr, tid, -1, leader,
		       PERF_FLAG_FD_CLOEXEC);
}

static int open_one(const struct event_code *code, pid_t tid, int leader,
		    enum open_mode mode, struct descriptor *descriptor)
{
	uint32_t levels = code->levels ?: ALL_LEVELS;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = code->type,
		.config = code->config,
		.config1 = code->config1,
		.config2 = code->config2,
		.read_format = PERF_FORMAT_GROUP |
			       PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		/* Members that join a running group miss counts. */
		.disabled = leader < 0,
		/* Or Arm's driver omits the leader in checking that all fit. */
		.enable_on_exec = leader < 0 && mode == OPEN_TO_PROBE,
		.inherit = mode == OPEN_TO_INHERIT || mode == OPEN_TO_FOLLOW,
		.inherit_thread = mode == OPEN_TO_INHERIT,
		.exclude_user = !(levels & LEVEL_USER),
		.exclude_kernel = !(levels & LEVEL_KERNEL),
		.exclude_hv = !(levels & LEVEL_HYPERVISOR),
	};

	if (mode == OPEN_TO_READ_DIRECTLY && bctr_is_hardware(code))
		attr.config1 |= DIRECT_READ_CONFIG1;
	descriptor->fd = above_standard_streams(open_attr(&attr, tid, leader));
	if (descriptor->fd < 0)
		return descriptor->fd;
	if (ioctl(descriptor->fd, PERF_EVENT_IOC_ID, &descriptor->id) == 0)
		return 0;
	/* These two say that the host has closed it already. */
	if (errno != EBADF && errno != ENOTTY)
		syscall(SYS_close, descriptor->fd);
	return -EBADF;
}

static bool is_ours(const struct descriptor *descriptor)
{
	uint64_t id = 0;

	return ioctl(descriptor->fd, PERF_EVENT_IOC_ID, &id) == 0 &&
	       id == descriptor->id;
}

static bool reserve_descriptor(enum open_mode mode)
{
	size_t held = atomic_fetch_add(&descriptors_held, 1) + 1;
	struct rlimit limit;

	if (mode == OPEN_TO_PROBE || getrlimit(RLIMIT_NOFILE, &limit) ||
	    held <= limit.rlim_cur / LIMIT_DIVISOR(mode))
		return true;
	atomic_fetch_sub(&descriptors_held, 1);
	return false;
}

int bctr_group_open(const struct event *events, size_t n, pid_t tid,
		    enum open_mode mode, struct descriptor *descriptors)
{
	size_t opened = 0;
	int err = 0;

	for (size_t i = 0; !err && i < n; i++) {
		if (events[i].error)
			continue;
		if (!reserve_descriptor(mode)) {
			err = -ESHARE;
			break;
		}
		err = open_one(&events[i].code, tid,
			       opened ? descriptors[0].fd : -1, mode,
			       &descriptors[opened]);
		if (err)
			atomic_fetch_sub(&descriptors_held, 1);
		else
			opened++;
	}
	if (!err && opened && mode != OPEN_TO_PROBE &&
	    ioctl(descriptors[0].fd, PERF_EVENT_IOC_ENABLE,
		  PERF_IOC_FLAG_GROUP))
		err = -errno;
	if (err)
		bctr_group_close(descriptors, opened);
	return err ?: (int)opened;
}

void bctr_groups_after_fork(void)
{
	atomic_store(&descriptors_held, 0);
}

void bctr_group_close_inherited(const struct descriptor *descriptors, size_t n)
{
	for (size_t i = n; i-- > 0;)
		if (is_ours(&descriptors[i]))
			syscall(SYS_close, descriptors[i].fd);
}

void bctr_group_close(const struct descriptor *descriptors, size_t n)
{
	bctr_group_close_inherited(descriptors, n);
	atomic_fetch_sub(&descriptors_held, n);
}

int bctr_group_read(const struct descriptor *leader, size_t n,
		    struct group_reading *reading)
{
	size_t size =
		offsetof(struct group_reading, counts) + n * sizeof(uint64_t);
	int tries = READ_TRIES;
	long length;

	if (!is_ours(leader))
		return -EBADF;
	/* While a thread starts or ends, it has only a part of the group. */
	while ((length = syscall(SYS_read, leader->fd, reading, size)) < 0 &&
	       errno == ECHILD && --tries)
		pause_for(READ_PAUSE_NS);
	/* It is short if the host has closed a member. */
	return length < 0				 ? -errno :
	       (size_t)length == size && reading->n == n ? 0 :
							   -EBADF;
}
