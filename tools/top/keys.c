// SPDX-License-Identifier: MIT
/* What the keys do. */
#include "tools/top/view.h"

#include <curses.h>
#include <limits.h>
#include <string.h>
#include <wctype.h>

#define CONTROL(letter) ((letter)&0x1f)
#define ESCAPE 0x1b
#define DELETE 0x7f
#define SIDESTEP 8 /* columns */

static void erase_character(char *text)
{
	size_t length = strlen(text);

	/* All bytes of UTF-8 but a character's first are 10xxxxxx. */
	while (length && (text[--length] & 0xc0) == 0x80)
		continue;
	text[length] = '\0';
}

static void edit_filter(struct view *view, wint_t key)
{
	size_t length = strlen(view->filter);

	switch (key) {
	case '\n':
		view->editing = false;
		break;
	case ESCAPE:
		view->editing = false;
		view->filter[0] = '\0';
		break;
	case CONTROL('u'):
		view->filter[0] = '\0';
		break;
	case '\b':
	case DELETE:
		erase_character(view->filter);
		break;
	default:
		if (iswprint(key) && length + MB_LEN_MAX < MAX_FILTER)
			snprintf(view->filter + length, MB_LEN_MAX, "%lc", key);
	}
}

static void toggle_page(struct view *view, enum page page)
{
	view->page = view->page == page ? PAGE_TABLE : page;
}

/* True if the key chose other rows, or another order. */
static bool choose_rows(struct view *view, wint_t key)
{
	switch (key) {
	case 's':
		view->order = (view->order + 1) % N_ORDERS;
		view->reversed = false;
		return true;
	case 'r':
		view->reversed = !view->reversed;
		return true;
	case 't':
		view->by_thread = !view->by_thread;
		view->by = 0;
		return true;
	case 'b':
		view->by = (view->by + 1) % N_RANKS;
		view->by_thread = false;
		return true;
	case '/':
		view->editing = true;
		return true;
	case ESCAPE:
		if (view->page == PAGE_TABLE)
			view->filter[0] = '\0';
		return true;
	default:
		return false;
	}
}

static void press_special(struct view *view, wint_t key)
{
	switch (key) {
	case KEY_UP:
		view->first_row -= view->first_row > 0;
		break;
	case KEY_DOWN:
		view->first_row++;
		break;
	case KEY_PPAGE:
		view->first_row -= view->page_rows;
		break;
	case KEY_NPAGE:
		view->first_row += view->page_rows;
		break;
	case KEY_HOME:
		view->first_row = view->first_column = 0;
		break;
	case KEY_END:
		view->first_row = (long)view->n_shown - view->page_rows;
		break;
	case KEY_LEFT:
		view->first_column -= SIDESTEP;
		break;
	case KEY_RIGHT:
		view->first_column += SIDESTEP;
		break;
	}
}

static void press_letter(struct view *view, wint_t key)
{
	switch (key) {
	case 'q':
		view->quit = true;
		break;
	case 'p':
	case ' ':
		view->paused = !view->paused;
		break;
	case 'l':
		view->latest = !view->latest;
		break;
	case 'o':
		toggle_page(view, PAGE_OUTPUT);
		break;
	case '?':
	case 'h':
		toggle_page(view, PAGE_HELP);
		break;
	case 'k':
		press_special(view, KEY_UP);
		break;
	case 'j':
		press_special(view, KEY_DOWN);
		break;
	case 'g':
		press_special(view, KEY_HOME);
		break;
	case 'G':
		press_special(view, KEY_END);
		break;
	case CONTROL('l'):
		clearok(curscr, TRUE);
		break;
	}
}

static void press(struct view *view, wint_t key)
{
	if (view->editing) {
		edit_filter(view, key);
	} else if (!choose_rows(view, key)) {
		press_letter(view, key);
		return;
	}
	view->page = PAGE_TABLE;
	view->first_row = 0;
	view_select(view);
}

bool view_read_keys(struct view *view)
{
	bool any = false;
	wint_t key;
	int kind;

	/* What is typed after q is for the shell. */
	while (!view->quit && (kind = get_wch(&key)) != ERR) {
		if (kind != KEY_CODE_YES)
			press(view, key);
		else if (key == KEY_BACKSPACE)
			press(view, '\b');
		else if (key == KEY_ENTER)
			press(view, '\n');
		else
			press_special(view, key);
		any = true;
	}
	return any;
}
