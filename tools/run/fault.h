/* SPDX-License-Identifier: MIT */
/* A program's bad access ends the command with a message and status 1. */
#ifndef TOOLS_RUN_FAULT_H
#define TOOLS_RUN_FAULT_H

#include <stdbool.h>

void catch_faults(void);

/* Says whether this thread is in a run. Other faults are ours, and fatal. */
void blame_program(bool blame);

#endif
