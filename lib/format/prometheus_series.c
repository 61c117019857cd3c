// SPDX-License-Identifier: MIT
/* How a sample starts: its metric, and whose it is. */
#include "lib/format/prometheus.h"

void bctr_prometheus_put_owner(FILE *out, const struct bctr_snapshot_info *info)
{
	put_number(out, PID_LABEL, (uint32_t)info->pid);
	putc_unlocked('"', out);
	if (!info->process)
		return;
	fputs_unlocked(PROCESS_LABEL, out);
	put_backslashed(out, info->process);
}

void bctr_prometheus_begin(FILE *out, struct metric *metric, const char *suffix,
			   const struct bctr_snapshot *snapshot)
{
	const struct bctr_thread_info *thread = &snapshot->thread;

	if (!metric->has_samples)
		fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", metric->name,
			metric->help, metric->name, metric->type);
	metric->has_samples = true;
	fputs_unlocked(metric->name, out);
	fputs_unlocked(suffix, out);
	bctr_prometheus_put_owner(out, &snapshot->info);
	if (!thread->name)
		return;
	put_number(out, ",tid=\"", (uint32_t)thread->tid);
	fputs_unlocked("\",thread=", out);
	put_backslashed(out, thread->name);
}
