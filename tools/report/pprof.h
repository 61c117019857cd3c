/* SPDX-License-Identifier: MIT */
/* A snapshot as a profile for pprof. Failures are reported here. */
#ifndef TOOLS_REPORT_PPROF_H
#define TOOLS_REPORT_PPROF_H

#include "tools/common/result.h"

#include <benchctr/snapshot.h>

/* It is weak, so it is NULL if configure left it out. */
enum status pprof_write(const struct bctr_snapshot *snapshot,
			const struct result_file *output) __attribute__((weak));

#endif
