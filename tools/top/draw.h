/* SPDX-License-Identifier: MIT */
/* The part of drawing that table.c does for draw.c. */
#ifndef TOOLS_TOP_DRAW_H
#define TOOLS_TOP_DRAW_H

#include "tools/top/view.h"

/* Fills the lines from `top` to before `bottom`, with a heading if it fits. */
void draw_table(struct view *view, int top, int bottom);

#endif
