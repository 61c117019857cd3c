// SPDX-License-Identifier: MIT
/*
 * One value, as each BENCHCTR_* variable and each kind of flag. It is only
 * parsed: no output or event is opened, and no handler is installed.
 */
#include "lib/dump/settings.h"
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/pmu/event.h"
#include "tests/torture/fuzz/fuzz.h"
#include "tools/common/formats.h"

#include <math.h>
#include <signal.h>

static void check_interval(const char *value, uint64_t ns)
{
	static const double units[] = { 1e3, 1e6, 1e9, 60e9, 3600e9 };
	long double number = strtold(value, NULL);
	bool near = false;

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		near |= fabsl(number * units[i] - ns) <= 2;
	REQUIRE(near && ns <= INT64_MAX);
	/* Only 0 itself switches the timer off. */
	REQUIRE(number ? ns >= NS_PER_MS : !ns);
}

static void check_dump_option(const char *name, const char *value)
{
	const struct bctr_dump_options blank = { .size = sizeof(blank) };
	struct bctr_dump_options options = blank;
	int number;

	if (EXPLAINED(bctr_dump_options_set(&options, name, value))) {
		REQUIRE(!memcmp(&options, &blank, sizeof(blank)));
		return;
	}
	if (!strcmp(name, "INTERVAL"))
		check_interval(value, options.interval_ns);
	if (options.max_rows && options.max_rows != BCTR_ALL_ROWS)
		REQUIRE(options.max_rows == strtoull(value, NULL, 10));
	number = options.signal;
	REQUIRE(number >= 0 && number <= SIGRTMAX);
	REQUIRE(number != SIGKILL && number != SIGSTOP && number != SIGSEGV);
	REQUIRE(options.format <= BCTR_FORMAT_GRAAL);
}

static void check_events(const char *value)
{
	static struct event events[BCTR_MAX_EVENTS];
	size_t n;

	if (EXPLAINED(bctr_events_parse(value, events, &n)))
		return;
	REQUIRE(!n || events[0].leads);
	for (size_t i = 0; i < n; i++) {
		bctr_event_make_unique(events, i);
		REQUIRE(!bctr_check_name(events[i].name, BCTR_MAX_NAME, "it"));
		REQUIRE(!events[i].error == !events[i].why[0]);
		REQUIRE(is_plain_text(events[i].why));
		for (size_t j = 0; j < i; j++)
			REQUIRE(strcmp(events[i].name, events[j].name) != 0);
	}
}

static void check_flags(const char *value)
{
	long double number = strtold(value, NULL);
	enum bctr_format format;
	char *list = NULL;
	uint64_t n;
	const struct flag to_n = { "n", .to = &n, .max = UINT32_MAX };
	const struct flag to_format = { .to = &format, .max = FORMAT_HTML };
	const struct flag to_list = { .to = &list };

	if (!REPORTED(take_count(&to_n, value)))
		REQUIRE(n == number && n >= 1 && n <= UINT32_MAX);
	if (!REPORTED(take_size(&to_n, value)))
		REQUIRE(n == number || n == number * 0x1p10 ||
			n == number * 0x1p20 || n == number * 0x1p30);
	if (!REPORTED(take_time(&to_n, value)))
		check_interval(value, n);
	if (!REPORTED(take_format(&to_format, value)))
		REQUIRE(format_name(format));
	REQUIRE(format_name(format_of_path(value)));
	REPORTED(take_events(&to_list, value));
	REPORTED(take_filter(&to_list, value));
	free(list);
}

void fuzz_settings(struct input *input)
{
	char *value = take_until(input, '\0');
	uint64_t slots;
	bool on;

	for (size_t i = 0; bctr_dump_settings[i].name; i++)
		check_dump_option(bctr_dump_settings[i].name, value);
	check_dump_option(value, "1");
	if (!EXPLAINED(bctr_parse_capacity(value, &slots)))
		REQUIRE(slots >= 2 && slots <= BCTR_MAX_CAPACITY);
	EXPLAINED(bctr_parse_switch(value, &on));
	check_events(value);
	check_flags(value);
	free(value);
}
