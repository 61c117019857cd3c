/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_TOP_CLOCK_H
#define TOOLS_TOP_CLOCK_H

#include "tools/common/command.h"

#include <stdint.h>
#include <time.h>

#define MS_PER_S 1000

static inline uint64_t clock_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * MS_PER_S + now.tv_nsec / NS_PER_MS;
}

#endif
