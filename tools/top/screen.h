/* SPDX-License-Identifier: MIT */
/* Takes the terminal, writes text on it, and gives it back. */
#ifndef TOOLS_TOP_SCREEN_H
#define TOOLS_TOP_SCREEN_H

#include "tools/common/command.h"

#include <stdbool.h>

enum style {
	STYLE_PLAIN,
	STYLE_STRONG,
	STYLE_FAINT,
	STYLE_BAR,
	STYLE_CHOSEN,
	STYLE_NAME,
	STYLE_RATE,
	STYLE_WARNING,
};

/* Fails, and says why, unless there is a terminal that will do. */
enum status screen_open(void);
void screen_close(void);

/* For screen_signal() where no screen is opened. */
void screen_handle_signals(void);

/* Blanks the screen, and takes on the terminal's size. */
void screen_start_frame(void);

/* The signal that asked us to end, or 0. */
int screen_signal(void);

/* Sleeps until a key, a signal, or input on `fd`, which may be -1. */
void screen_wait(int fd, int timeout_ms);

/* Writes along one line. What falls off the screen is left out. */
struct pen {
	int y;
	int x;
	long skip; /* columns to drop first, for scrolling sideways */
};

/* Any text is safe. */
void put(struct pen *pen, enum style style, const char *text);
void put_format(struct pen *pen, enum style style, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Blanks, up to column `x`. */
void put_until(struct pen *pen, enum style style, int x);

#endif
