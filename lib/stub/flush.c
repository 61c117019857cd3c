// SPDX-License-Identifier: MIT
/* Making new code visible to instruction fetch. */
#include "arch/target.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

static long membarrier(int command)
{
	return syscall(SYS_membarrier, command, 0, 0);
}

/*
 * Cache maintenance reaches all cores, but each may have fetched ahead, and on
 * AArch64 must run an isb of its own. This has the kernel do that for it, where
 * it can. Its partner is the host's own handing over of the code's address.
 */
static void sync_other_cores(void)
{
	if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE) < 0 &&
	    errno == EPERM &&
	    !membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE))
		membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
}

void bctr_flush_icache(void *code, size_t length)
{
	const struct target *host = bctr_target(BCTR_ARCH_HOST);
	int saved_errno = errno;
	char *start = code;

	if (!length)
		return;
	if (host && host->flush_icache)
		host->flush_icache(start, start + length);
	else
		__builtin___clear_cache(start, start + length);
	sync_other_cores();
	errno = saved_errno;
}
