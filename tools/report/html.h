/* SPDX-License-Identifier: MIT */
/*
 * One self-contained page, from dumps and JIT profiles that stream through.
 * Failures are reported here.
 */
#ifndef TOOLS_REPORT_HTML_H
#define TOOLS_REPORT_HTML_H

#include "tools/report/convert.h"

#include <benchctr/snapshot.h>

struct html;
struct members;

/*
 * The conversion outlives the page. It gives NULL after a failure. All are
 * weak, so they are NULL if configure left the page out.
 */
struct html *html_begin(const struct conversion *conversion)
	__attribute__((weak));

/* Every dump, windows too, in the files' order. It borrows and filters it. */
enum status html_add_dump(struct html *html, struct bctr_snapshot *dump)
	__attribute__((weak));

/* As a profile_hook. Only its schema has been checked. */
void html_add_profile(struct html *html, const struct members *profile)
	__attribute__((weak));

/* Writes the page. The caller checks the stream for errors. */
enum status html_finish(struct html *html, FILE *out) __attribute__((weak));

/* After html_finish(), or in its place. */
void html_free(struct html *html) __attribute__((weak));

#endif
