/* SPDX-License-Identifier: MIT */
/* Runs a function in a child, under a model of x86-64's CET. */
#ifndef TESTS_JIT_SHADOW_MODEL_H
#define TESTS_JIT_SHADOW_MODEL_H

/* The entries that the model gives the thread's own shadow stack. */
#define MODEL_DEPTH 200

/* It asserts that the child kept every rule, and that `body` returned 0. */
void run_in_model(int (*body)(void));

#endif
