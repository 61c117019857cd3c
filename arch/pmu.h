/* SPDX-License-Identifier: MIT */
/*
 * Reading a PMU counter from user space. Not in struct target, or a static
 * program that only counts would take every target's stubs.
 */
#ifndef ARCH_PMU_H
#define ARCH_PMU_H

/* One that can defines read_counter(), and what perf wants to allow that. */
#include "arch/aarch64/stub/host.h"
#include "arch/x86_64/stub/host.h"

#ifdef DIRECT_READ_CONFIG1
#define CAN_READ_COUNTERS 1
#else
#define CAN_READ_COUNTERS 0
#define DIRECT_READ_CONFIG1 0
#define read_counter(counter) UINT64_C(0)
#endif

#ifndef IS_TOP_DOWN_METRIC
#define IS_TOP_DOWN_METRIC(config) 0
#endif

#endif
