// SPDX-License-Identifier: MIT
/* benchctr top -- COMMAND */
#include "tools/top/output.h"
#include "tools/top/screen.h"
#include "tools/top/top.h"

#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_MS 2000
#define NAP_MS 10

static int start(struct launch *launch, struct launch_options *options)
{
	int streams[3];
	int status = output_open_streams(streams);

	options->streams = streams;
	options->own_group = true;
	options->skip_windows = true;
	status = status ?: launch_start(launch, options);
	options->streams = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(streams); i++)
		if (streams[i] >= 0)
			close(streams[i]);
	return status;
}

static void collect(struct top *top, struct launch *launch,
		    enum collection which)
{
	if (mailbox_collect(&launch->mailbox, which,
			    (struct taker){ top_take, top }))
		top->processes.ended[0].out_of_memory = true;
}

static void follow(struct top *top, struct launch *launch)
{
	uint64_t next_poll_ns = 0;

	while (!launch_poll(launch) && top_turn(top)) {
		top_wait(top, output_fd());
		output_collect();
		if (top_wants_reading(top))
			collect(top, launch, COLLECT_ALL);
		else if (now_ns() >= next_poll_ns)
			collect(top, launch, COLLECT_ENDED);
		else
			continue;
		next_poll_ns = now_ns() + MAILBOX_POLL_NS;
	}
}

/* A group's id is not reused while it has members, even without its leader. */
static bool signal_group(const struct launch *launch, int signal)
{
	return !kill(-launch->pid, signal);
}

static bool group_has_ended(struct launch *launch)
{
	if (!launch_poll(launch))
		return false;
	while (waitpid(-launch->pid, NULL, WNOHANG) > 0)
		continue;
	return !signal_group(launch, 0);
}

static void end_command(struct top *top, struct launch *launch)
{
	uint64_t deadline = clock_ms(CLOCK_MONOTONIC) + GRACE_MS;
	int signal = screen_signal();

	/* A container's init may never reap orphans, which then seem alive. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal_group(launch,
		     signal == SIGINT || signal == SIGHUP ? signal : SIGTERM);
	/* It is stopped if it has tried to read the terminal. */
	signal_group(launch, SIGCONT);
	top->view.state = "ending";
	if (!top->is_plain)
		view_draw(&top->view);
	while (!group_has_ended(launch)) {
		if (clock_ms(CLOCK_MONOTONIC) > deadline) {
			signal_group(launch, SIGKILL);
			break;
		}
		output_collect();
		poll(NULL, 0, NAP_MS);
	}
	launch_wait(launch);
}

static void join_words(char *text, size_t size, char *const *words)
{
	for (size_t length = 0; *words && length < size; words++)
		length += snprintf(text + length, size - length, "%s ", *words);
}

int watch_command(struct top *top, struct launch_options *options)
{
	static char title[512];
	struct launch launch;
	int status = top_begin(top);

	if (status)
		return status;
	status = start(&launch, options);
	if (status) {
		top_end(top);
		return status;
	}
	join_words(title, sizeof(title), options->argv);
	top->view.source = title;
	top->view.waiting =
		"Waiting for the first counts.\n"
		"A program has none unless it links libbenchctr and counts something.";
	follow(top, &launch);
	if (!launch.ended)
		end_command(top, &launch);
	collect(top, &launch, COLLECT_LAST);
	top_end(top);
	if (!top->processes.n_dumps)
		launch_explain_silence(&launch);
	launch_close(&launch);
	return launch.status		      ?:
		       top->processes.n_dumps ? STATUS_OK :
						STATUS_FAILED;
}
