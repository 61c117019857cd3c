/* SPDX-License-Identifier: MIT */
/* Units, and amounts of them for people to read. */
#ifndef LIB_BASE_UNITS_H
#define LIB_BASE_UNITS_H

#include "lib/base/util.h"

#include <benchctr/counter.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* 0 unless it is a unit of time. */
static inline double ns_per_unit(const char *unit)
{
	return !strcmp(unit, "ns")	? 1 :
	       !strcmp(unit, "us")	? 1e3 :
	       !strcmp(unit, "ms")	? 1e6 :
	       !strcmp(unit, "seconds") ? 1e9 :
					  0;
}

static inline bool is_scaled(const char *unit)
{
	return ns_per_unit(unit) > 0 || !strcmp(unit, "bytes");
}

/* The name may have modifiers, as "task-clock:u" does. */
static inline const char *event_unit(const char *name)
{
	return strstr(name, "task-clock") || strstr(name, "cpu-clock") ? "ns" :
									 "";
}

#define AMOUNT_SIZE (BCTR_MAX_UNIT + 48)

/*
 * In three digits: "9.04 ms", "1.50 MiB", "12.3 k words", or "12" with no unit.
 * The decimal point is '.' in every locale.
 */
static inline const char *amount_text(char text[AMOUNT_SIZE], double amount,
				      const char *unit)
{
	static const char *const times[] = { "ns", "us", "ms", "s", NULL };
	static const char *const sizes[] = { "B",   "KiB", "MiB", "GiB",
					     "TiB", "PiB", "EiB", NULL };
	static const char *const counts[] = { "",  "k", "M", "G",
					      "T", "P", "E", NULL };
	const char *const *scale = ns_per_unit(unit)	  ? times :
				   !strcmp(unit, "bytes") ? sizes :
							    counts;
	const char *own = scale == counts ? unit : "";
	const double step = scale == sizes ? 1024 : 1000;
	double size =
		(amount < 0 ? -amount : amount) * (ns_per_unit(unit) ?: 1);
	int decimals, one, n;
	long long digits;

	for (; size >= 999.5 && scale[1]; scale++)
		size /= step;
	size = size < 1e18 ? size : 1e18;
	decimals = size >= 99.95 || size == (double)(long long)size ? 0 :
		   size >= 9.995				    ? 1 :
								      2;
	one = decimals == 2 ? 100 : decimals ? 10 : 1;
	digits = nearest(size * one);
	n = snprintf(text, AMOUNT_SIZE, "%s%lld%s%.*lld", amount < 0 ? "-" : "",
		     digits / one, decimals ? "." : "", decimals, digits % one);
	snprintf(text + n, AMOUNT_SIZE - n, "%s%s%s%.*s", **scale ? " " : "",
		 *scale, *own ? " " : "", BCTR_MAX_UNIT, own);
	return text;
}

#endif
