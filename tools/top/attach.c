// SPDX-License-Identifier: MIT
/* benchctr top -p PID */
#include "tools/read/events.h"
#include "tools/top/top.h"

struct watch {
	struct top *top;
	struct family family;
	struct events events;
	uint64_t read_ns; /* when the events last were */
};

static enum status read_all(struct watch *watch)
{
	struct processes *processes = &watch->top->processes;
	const struct bctr_snapshot_info info = {
		.size = sizeof(info),
		.interval_ns = now_ns() - watch->read_ns,
	};

	watch->read_ns += info.interval_ns;
	bctr_snapshot_free(processes->events);
	if (bctr_snapshot_new(&info, &processes->events))
		return fail("%s", bctr_last_error());
	return events_read(&watch->events, processes->events) ?:
		       family_read(&watch->family);
}

static enum status follow(struct watch *watch)
{
	struct top *top = watch->top;
	enum status status = top_begin(top);

	if (status)
		return status;
	while (!status && watch->family.n_members && top_turn(top)) {
		top_wait(top, -1);
		if (top_wants_reading(top))
			status = read_all(watch);
	}
	status = status ?: read_all(watch);
	top_end(top);
	return status;
}

int watch_process(struct top *top, int32_t pid,
		  const struct launch_options *options)
{
	static char title[32];
	struct watch watch = {
		.top = top,
		.family = { .pid = pid,
			    .threads = options->threads,
			    .to = { top_take, top } },
	};
	enum status status = family_open(&watch.family);

	snprintf(title, sizeof(title), "pid %d", pid);
	top->view.source = title;
	top->view.waiting = "";
	status = status ?:
			  events_open(&watch.events, options->events,
				      &watch.family);
	watch.read_ns = now_ns();
	status = status ?: follow(&watch);
	events_close(&watch.events);
	family_close(&watch.family);
	return status;
}
