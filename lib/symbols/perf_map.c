// SPDX-License-Identifier: MIT
/*
 * Tells perf of code, in the jitdump and in the map. A line of the map has the
 * start and the size in hex, and the rest of it is the name. See
 * tools/perf/Documentation/jit-interface.txt in Linux.
 */
#include "lib/base/error.h"
#include "lib/base/parse.h"
#include "lib/base/utf8.h"
#include "lib/base/util.h"
#include "lib/core/hooks.h"
#include "lib/core/process.h"
#include "lib/symbols/jitdump.h"
#include "lib/symbols/map_file.h"

#include <benchctr/counter.h>
#include <benchctr/perf_map.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* perf skips a line whose name is shorter, so such names gain blanks. */
#define MIN_NAME 3
#define LINE_SIZE (2 * sizeof("ffffffffffffffff") + BCTR_MAX_NAME + 2)

/* Guards both files. No other lock of ours nests inside it. */
static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool enabled, has_warned;

static int read_switch(bool from_environment, bool *on)
{
	const char *value = from_environment ?
				    bctr_get_variable("BENCHCTR_PERF_MAP") :
				    NULL;

	return value ? bctr_parse_switch(value, on) : 0;
}

/* The files wait for the first add, so most processes have none. */
static void configure_perf_map(bool from_environment)
{
	bool on = false;

	read_switch(from_environment, &on);
	bctr_jitdump_prefer(from_environment ? secure_getenv("TMPDIR") : NULL);
	atomic_store(&enabled, on);
}

/* Only now is it settled where warnings go. */
static void warn_of_bad_switch(bool from_environment)
{
	bool on;

	if (read_switch(from_environment, &on))
		bctr_ignore_variable("BENCHCTR_PERF_MAP");
}

static void perf_map_after_fork(void)
{
	file_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	atomic_store(&has_warned, false);
}

static int append_locked(const char *line, size_t length,
			 const struct named_code *code)
{
	int cancel = forbid_cancel(), err;

	pthread_mutex_lock(&file_lock);
	err = bctr_perf_file_append(line, length) ?: bctr_jitdump_add(code);
	pthread_mutex_unlock(&file_lock);
	restore_cancel(cancel);
	return err;
}

int bctr_perf_map_enable(void)
{
	int err;

	bctr_first_use();
	err = append_locked("", 0, NULL);
	if (!err)
		atomic_store(&enabled, true);
	return err;
}

int bctr_perf_map_is_enabled(void)
{
	bctr_first_use();
	return atomic_load(&enabled);
}

static int add_code(struct named_code code)
{
	char line[LINE_SIZE], name[BCTR_MAX_NAME + 1];
	int length, err;

	snprintf(name, sizeof(name), "%s", code.name);
	make_printable(name);
	code.name = name;
	length = snprintf(line, sizeof(line), "%" PRIxPTR " %zx %-*s\n",
			  (uintptr_t)code.start, code.size, MIN_NAME, name);
	err = append_locked(line, length, &code);
	if (err && !atomic_exchange(&has_warned, true))
		bctr_warn("perf will lack names");
	return err;
}

static int check_symbol_name(const char *name)
{
	if (!name)
		return bctr_fail_null("the name");
	if (!name[0])
		return bctr_fail(EINVAL, "the name is empty");
	if (strnlen(name, BCTR_MAX_NAME + 1) > BCTR_MAX_NAME)
		return bctr_fail(
			ENAMETOOLONG,
			"the name \"%.40s...\" is longer than %d bytes", name,
			BCTR_MAX_NAME);
	return 0;
}

static int check_lines(const struct bctr_perf_line *lines, size_t n,
		       size_t size)
{
	if (n && !lines)
		return bctr_fail_null("the array of lines");
	for (size_t i = 0; i < n; i++) {
		if (!lines[i].file || !lines[i].file[0])
			return bctr_fail(EINVAL, "lines[%zu] has no file", i);
		if (lines[i].offset >= size)
			return bctr_fail(
				EINVAL,
				"lines[%zu] is past the %zu bytes of code", i,
				size);
		if (i && lines[i].offset < lines[i - 1].offset)
			return bctr_fail(
				EINVAL,
				"lines[%zu] has a lower offset than the one before",
				i);
	}
	return 0;
}

int bctr_perf_map_add_lines(const void *code, size_t size, const char *name,
			    const struct bctr_perf_line *lines, size_t n)
{
	int err = code ? check_symbol_name(name) : bctr_fail_null("the code");

	if (!err)
		err = check_lines(lines, n, size);
	if (err || !bctr_perf_map_is_enabled() || !size)
		return err;
	return add_code((struct named_code){ code, name, size, lines, n });
}

int bctr_perf_map_add(const void *code, size_t size, const char *name)
{
	return bctr_perf_map_add_lines(code, size, name, NULL, 0);
}

HOOK_INTO_CORE(.configure = configure_perf_map, .started = warn_of_bad_switch,
	       .after_fork = perf_map_after_fork)
