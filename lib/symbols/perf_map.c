// SPDX-License-Identifier: MIT
/*
 * Lines for perf: the start and the size in hex, and the rest of the line is
 * the name. See tools/perf/Documentation/jit-interface.txt in Linux.
 */
#include "lib/base/error.h"
#include "lib/base/parse.h"
#include "lib/base/utf8.h"
#include "lib/base/util.h"
#include "lib/core/hooks.h"
#include "lib/core/process.h"
#include "lib/symbols/map_file.h"

#include <benchctr/counter.h>
#include <benchctr/perf_map.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* perf skips a line whose name is shorter, so such names gain blanks. */
#define MIN_NAME 3
#define LINE_SIZE (2 * sizeof("ffffffffffffffff") + BCTR_MAX_NAME + 2)

/* Guards the file. No other lock of ours nests inside it. */
static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool enabled, has_warned;

/* The file waits for the first add, so most processes have none. */
static void configure(bool from_environment)
{
	const char *value = from_environment ?
				    bctr_get_variable("BENCHCTR_PERF_MAP") :
				    NULL;
	bool on = false;

	if (value && bctr_parse_switch(value, &on))
		bctr_ignore_variable("BENCHCTR_PERF_MAP");
	atomic_store(&enabled, on);
}

static void after_fork(void)
{
	file_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	atomic_store(&has_warned, false);
}

static int append_locked(const char *line, size_t length)
{
	int cancel = forbid_cancel(), err;

	pthread_mutex_lock(&file_lock);
	err = bctr_perf_file_append(line, length);
	pthread_mutex_unlock(&file_lock);
	restore_cancel(cancel);
	return err;
}

int bctr_perf_map_enable(void)
{
	int err;

	bctr_first_use();
	err = append_locked("", 0);
	if (!err)
		atomic_store(&enabled, true);
	return err;
}

int bctr_perf_map_is_enabled(void)
{
	bctr_first_use();
	return atomic_load(&enabled);
}

static int add_line(uintptr_t start, size_t size, const char *name)
{
	char line[LINE_SIZE];
	int length = snprintf(line, sizeof(line), "%" PRIxPTR " %zx %-*s",
			      start, size, MIN_NAME, name);
	int err;

	make_printable(line);
	line[length++] = '\n';
	err = append_locked(line, length);
	if (err && !atomic_exchange(&has_warned, true))
		bctr_warn("perf will lack names");
	return err;
}

int bctr_perf_map_add(const void *code, size_t size, const char *name)
{
	if (!code || !name)
		return bctr_fail_null(code ? "the name" : "the code");
	if (!name[0])
		return bctr_fail(EINVAL, "the name is empty");
	if (strnlen(name, BCTR_MAX_NAME + 1) > BCTR_MAX_NAME)
		return bctr_fail(
			ENAMETOOLONG,
			"the name \"%.40s...\" is longer than %d bytes", name,
			BCTR_MAX_NAME);
	if (!bctr_perf_map_is_enabled() || !size)
		return 0;
	return add_line((uintptr_t)code, size, name);
}

HOOK_INTO_CORE(.configure = configure, .after_fork = after_fork)
