// SPDX-License-Identifier: MIT
/* What is settled once, at start-up. */
#include "lib/core/process.h"
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/base/parse.h"
#include "lib/core/root.h"

#include <benchctr/common.h>
#include <errno.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

struct off_group {
	struct off_group *next;
	char name[];
};

struct process bctr_process;
_Atomic uint64_t bctr_refused_names;
static struct off_group *off_groups;

int bctr_note_refusal(int err)
{
	sigset_t saved;

	if (!err)
		return 0;
	lock_masked(&bctr_room_lock, &saved);
	bctr_root->refused = ++bctr_refused_names;
	unlock_masked(&bctr_room_lock, &saved);
	return err;
}

#define QUOTED(number) #number
#define DOTTED(major, minor, patch) \
	QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *bctr_version(void)
{
	return DOTTED(BCTR_VERSION_MAJOR, BCTR_VERSION_MINOR,
		      BCTR_VERSION_PATCH);
}

/*
 * Random bits, laid over the time and the pid, which are what remains where the
 * kernel gives none: early in a boot, or in a sandbox. The letter keeps a
 * spreadsheet from taking it for a number.
 */
static void choose_id(char *id, pid_t pid)
{
	uint64_t now = clock_ns(CLOCK_REALTIME);
	const uint32_t known[PROCESS_ID_DIGITS / 8] = { now >> 32, now, pid };
	uint32_t noise[PROCESS_ID_DIGITS / 8] = { 0 };
	int saved_errno = errno;

	/* libc's wrapper is a cancellation point, and may map memory. */
	syscall(SYS_getrandom, noise, sizeof(noise), GRND_NONBLOCK);
	errno = saved_errno;
	*id++ = 'p';
	for (size_t i = 0; i < PROCESS_ID_DIGITS / 8; i++) {
		uint32_t word = known[i] ^ noise[i];

		for (int shift = 28; shift >= 0; shift -= 4)
			*id++ = "0123456789abcdef"[word >> shift & 0xf];
	}
	*id = '\0';
}

void bctr_process_begin(void)
{
	bctr_process.parent = bctr_process.pid;
	bctr_process.pid = getpid();
	choose_id(bctr_process.id, bctr_process.pid);
	bctr_process.start_ns = clock_ns(CLOCK_MONOTONIC);
}

static void copy_unescaped(char *to, struct span from)
{
	for (size_t i = 0; i < from.length; i++) {
		if (from.start[i] == '\\' && i + 1 < from.length)
			i++;
		*to++ = from.start[i];
	}
}

int bctr_switch_groups_off(const char *list)
{
	static struct arena arena;
	struct span item;

	while (bctr_next_item(&list, &item)) {
		struct off_group *group = bctr_arena_alloc(
			&arena, sizeof(*group) + item.length + 1);

		if (!group)
			return bctr_fail_memory("the groups to switch off");
		copy_unescaped(group->name, item);
		group->next = off_groups;
		off_groups = group;
	}
	return 0;
}

bool bctr_group_is_off(const char *group)
{
	for (struct off_group *off = off_groups; off; off = off->next)
		if (!strcmp(off->name, group))
			return true;
	return false;
}
