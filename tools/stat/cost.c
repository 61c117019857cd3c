// SPDX-License-Identifier: MIT
#include "lib/base/peak.h"
#include "tools/stat/stat.h"

#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

struct metered {
	struct proc_entry entry;
	uint64_t cpu_ns; /* with the children that it has waited for */
};

static uint64_t to_ns(struct timeval time)
{
	return time.tv_sec * NS_PER_S + time.tv_usec * UINT64_C(1000);
}

void cost_add(struct cost *cost, const struct rusage *usage)
{
	cost->cpu_ns += to_ns(usage->ru_utime) + to_ns(usage->ru_stime);
	cost->peak_bytes =
		MAX(cost->peak_bytes, usage->ru_maxrss * UINT64_C(1024));
}

static uint64_t read_peak(int32_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/status", pid);
	return read_peak_bytes(path);
}

static bool read_process(const struct proc_entry *known, struct metered *to)
{
	struct timespec own;
	clockid_t clock;

	if (clock_getcpuclockid(known->pid, &clock) ||
	    clock_gettime(clock, &own) || !proc_read(known->pid, &to->entry) ||
	    to->entry.start != known->start)
		return false;
	to->cpu_ns =
		own.tv_sec * NS_PER_S + own.tv_nsec +
		to->entry.children_ticks * (NS_PER_S / sysconf(_SC_CLK_TCK));
	return true;
}

static int by_pid(const void *pid, const void *process)
{
	return *(const int32_t *)pid -
	       ((const struct metered *)process)->entry.pid;
}

static const struct metered *find(const struct meter *meter, int32_t pid)
{
	return meter->n ? bsearch(&pid, meter->processes, meter->n,
				  sizeof(struct metered), by_pid) :
			  NULL;
}

/* Whether it still runs, or an ancestor does that inherits its time. */
static bool is_accounted_for(const struct metered *process,
			     const struct meter *old, const struct meter *new)
{
	for (size_t steps = 0; process && steps < old->n; steps++) {
		const struct metered *now = find(new, process->entry.pid);

		if (now && now->entry.start == process->entry.start)
			return true;
		process = find(old, process->entry.parent);
	}
	return false;
}

enum status meter_read(struct meter *meter, const struct family *family)
{
	struct meter new = *meter;
	uint64_t running_ns = 0;

	new.n = 0;
	new.processes = calloc(family->n_members + 1, sizeof(struct metered));
	if (!new.processes)
		return fail("out of memory");
	for (size_t i = 0; i < family->n_members; i++) {
		const struct proc_entry *member = &family->members[i].entry;
		uint64_t peak_bytes = read_peak(member->pid);

		if (!read_process(member, &new.processes[new.n]))
			continue;
		running_ns += new.processes[new.n++].cpu_ns;
		new.cost.peak_bytes = MAX(new.cost.peak_bytes, peak_bytes);
	}
	for (size_t i = 0; i < meter->n; i++)
		if (!is_accounted_for(&meter->processes[i], meter, &new))
			new.gone_ns += meter->processes[i].cpu_ns;
	/* A zombie's time is in nobody's until it is waited for. */
	new.cost.cpu_ns = MAX(new.cost.cpu_ns, new.gone_ns + running_ns);
	meter_clear(meter);
	*meter = new;
	return STATUS_OK;
}

void meter_clear(struct meter *meter)
{
	free(meter->processes);
}
