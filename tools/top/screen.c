// SPDX-License-Identifier: MIT
#include "tools/top/screen.h"
#include "tools/common/terminal.h"

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#define MAX_TEXT 16384 /* bytes: a group, a name and a label fit */
#define ESCAPE_DELAY_MS 50

static const struct {
	attr_t attributes;
	short colour; /* -1 for the terminal's own */
} styles[] = {
	[STYLE_PLAIN] = { A_NORMAL, -1 },
	[STYLE_STRONG] = { A_BOLD, -1 },
	[STYLE_FAINT] = { A_DIM, -1 },
	[STYLE_BAR] = { A_REVERSE, -1 },
	[STYLE_CHOSEN] = { A_REVERSE | A_BOLD, COLOR_CYAN },
	[STYLE_NAME] = { A_NORMAL, COLOR_CYAN },
	[STYLE_RATE] = { A_NORMAL, COLOR_GREEN },
	[STYLE_WARNING] = { A_BOLD, COLOR_YELLOW },
};

static SCREEN *screen;
static FILE *keyboard;
static bool coloured;
static volatile sig_atomic_t ending_signal;

static void on_request_to_end(int signal)
{
	ending_signal = signal;
}

/* It only cuts a sleep short, and keeps ncurses' handler out. */
static void on_resize(int signal)
{
	(void)signal;
}

/* endwin() is not async-signal-safe, but there is nothing left to lose. */
static void on_crash(int signal)
{
	if (screen)
		endwin();
	raise(signal);
}

static void handle(const int *signals, void (*handler)(int), int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };
	struct sigaction earlier;

	/* One that was ignored stays so, for the command too. */
	for (; *signals; signals++)
		if (!sigaction(*signals, NULL, &earlier) &&
		    earlier.sa_handler != SIG_IGN)
			sigaction(*signals, &action, NULL);
}

void screen_handle_signals(void)
{
	static const int requests[] = { SIGHUP,	 SIGINT,  SIGQUIT, SIGTERM,
					SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2,
					SIGXCPU, SIGXFSZ, 0 };
	static const int crashes[] = { SIGABRT, SIGBUS,	 SIGFPE,
				       SIGILL,	SIGSEGV, 0 };

	handle(requests, on_request_to_end, SA_RESTART);
	handle((const int[]){ SIGWINCH, 0 }, on_resize, SA_RESTART);
	handle(crashes, on_crash, SA_RESETHAND);
}

static void start_colours(void)
{
	coloured = use_colour(stdout) && has_colors() && start_color() == OK &&
		   use_default_colors() == OK;
	for (size_t i = 1; coloured && i < ARRAY_SIZE(styles); i++)
		init_pair(i, styles[i].colour, -1);
}

enum status screen_open(void)
{
	/* Standard input may be bringing the dumps, or be the command's. */
	keyboard =
		fopen(isatty(STDIN_FILENO) ? "/dev/stdin" : "/dev/tty", "re");
	if (!keyboard)
		return fail("top cannot read keys from the terminal: %s",
			    strerror(errno));
	setlocale(LC_CTYPE, "C.UTF-8");
	/* First, or ncurses installs handlers of its own that exit. */
	screen_handle_signals();
	screen = newterm(NULL, stdout, keyboard);
	if (!screen || !tigetstr("cup")) {
		screen_close();
		return fail(
			"top needs a terminal that can move its cursor, and TERM does not name one; try TERM=xterm");
	}
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	nodelay(stdscr, TRUE);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	start_colours();
	return STATUS_OK;
}

void screen_close(void)
{
	SCREEN *closing = screen;

	screen = NULL;
	if (closing) {
		endwin();
		delscreen(closing);
	}
	fclose(keyboard);
}

/* ncurses would hold on to LINES and COLUMNS, where a shell exports them. */
void screen_start_frame(void)
{
	struct winsize size;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) &&
	    is_term_resized(size.ws_row, size.ws_col))
		resizeterm(size.ws_row, size.ws_col);
	erase();
}

int screen_signal(void)
{
	return ending_signal;
}

void screen_wait(int fd, int timeout_ms)
{
	struct pollfd inputs[] = { { keyboard ? fileno(keyboard) : -1, POLLIN,
				     0 },
				   { fd, POLLIN, 0 } };

	/* Only a session's leader is sure to get SIGHUP. */
	if (poll(inputs, ARRAY_SIZE(inputs), timeout_ms) > 0 &&
	    inputs[0].revents & (POLLHUP | POLLERR))
		ending_signal = SIGHUP;
}

static const char *skip_columns(struct pen *pen, const char *text)
{
	wchar_t character;
	int length;

	while (pen->skip > 0 &&
	       (length = mbtowc(&character, text, MB_CUR_MAX)) > 0) {
		pen->skip -= wcwidth(character);
		text += length;
	}
	return text;
}

void put(struct pen *pen, enum style style, const char *text)
{
	char whole[MAX_TEXT], part[MAX_TEXT];

	if (pen->y < 0 || pen->y >= LINES || pen->x >= COLS)
		return;
	copy_safe_text(whole, sizeof(whole), text, SIZE_MAX);
	text = skip_columns(pen, whole);
	copy_safe_text(part, sizeof(part), text, COLS - pen->x);
	attrset(styles[style].attributes | COLOR_PAIR(coloured ? style : 0));
	mvaddstr(pen->y, pen->x, part);
	pen->x += text_width(text);
}

void put_format(struct pen *pen, enum style style, const char *format, ...)
{
	char text[MAX_TEXT];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	put(pen, style, text);
}

void put_until(struct pen *pen, enum style style, int x)
{
	if (pen->x < x)
		put_format(pen, style, "%*s", x - pen->x, "");
}
