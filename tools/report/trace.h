/* SPDX-License-Identifier: MIT */
/* Dumps as a timeline, in trace-event JSON. Failures are reported here. */
#ifndef TOOLS_REPORT_TRACE_H
#define TOOLS_REPORT_TRACE_H

#include "tools/common/command.h"
#include "tools/common/identity.h"
#include "tools/report/data.h"

/* Start with zeros, and with data.out set. */
struct trace {
	struct data data;
	struct identities processes;
	uint32_t n_processes;
	uint64_t n_windows;
};

enum status trace_add(struct trace *trace, const struct bctr_snapshot *dump);
/* After a failure too. The caller checks the stream for errors. */
void trace_end(struct trace *trace);

#endif
