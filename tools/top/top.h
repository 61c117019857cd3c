/* SPDX-License-Identifier: MIT */
/*
 * benchctr top has one thread. A source, child.c, attach.c or follow.c, hands
 * dumps to processes.c, and gives the screen its turn whenever it can.
 */
#ifndef TOOLS_TOP_TOP_H
#define TOOLS_TOP_TOP_H

#include "tools/read/launch.h"
#include "tools/top/view.h"

struct top {
	struct processes processes;
	struct view view;
	uint64_t period_ms; /* between readings of running processes */
	uint64_t next_reading_ms;
	bool has_new_reading;
	bool is_plain; /* there is no terminal, so tables are printed */
	uint64_t next_picture_ms;
	uint64_t next_frame_ms;
};

/*
 * Takes the terminal, if there is one. After a failure there is nothing to end.
 */
enum status top_begin(struct top *top);

/* Reads keys and draws, if that is due. False once it is time to quit. */
bool top_turn(struct top *top);

/* True once in each period. The source then reads what runs, before a turn. */
bool top_wants_reading(struct top *top);

/* A taker, of dumps and readings alike. */
enum status top_take(void *top, struct bctr_snapshot *dump);

/* Sleeps until the next turn is due, or `fd`, which may be -1, has input. */
void top_wait(const struct top *top, int fd);

/* Gives the terminal back, and prints the held output and the totals. */
void top_end(struct top *top);

/* The sources. Each returns the status to exit with. */
int watch_command(struct top *top, struct launch_options *options);
int watch_process(struct top *top, int32_t pid,
		  const struct launch_options *options);
int watch_file(struct top *top, const char *path);

#endif
