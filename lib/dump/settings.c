// SPDX-License-Identifier: MIT
/* Settings as people type them: in any case, and with blanks round them. */
#include "lib/dump/settings.h"
#include "lib/base/error.h"
#include "lib/dump/dumper.h"

#include <benchctr/init.h>
#include <limits.h>
#include <string.h>

struct unit {
	const char *name;
	uint64_t scale;
};

static struct span trimmed(const char *value)
{
	return bctr_trim(value, strlen(value));
}

static int refuse(const char *value, const char *forms)
{
	struct span text = trimmed(value);

	return bctr_fail(EINVAL, "\"%.*s\" is not %s",
			 (int)min_size(text.length, 40), text.start, forms);
}

/* Not strncasecmp(): in a Turkish locale, 'I' is not the capital of 'i'. */
static bool take_prefix(struct span *text, const char *word)
{
	size_t length = strlen(word);

	if (length > text->length)
		return false;
	for (size_t i = 0; i < length; i++) {
		char a = text->start[i], letter = word[i] | 0x20;

		if (a != word[i] &&
		    !(letter >= 'a' && letter <= 'z' && (a | 0x20) == letter))
			return false;
	}
	*text = bctr_trim(text->start + length, text->length - length);
	return true;
}

static bool is_word(struct span text, const char *word)
{
	return take_prefix(&text, word) && !text.length;
}

/*
 * A decimal number and one of the units, which end with a NULL name. Not
 * strtod(): in the host's locale the point may be a comma.
 */
static bool parse_amount(struct span text, const struct unit *units,
			 uint64_t *amount)
{
	uint64_t digits = 0, divisor = 0;
	unsigned __int128 scaled;
	size_t n_digits = 0;

	for (; text.length; text.start++, text.length--) {
		if (*text.start == '.' && !divisor) {
			divisor = 1;
		} else if (*text.start >= '0' && *text.start <= '9') {
			digits = digits * 10 + (*text.start - '0');
			divisor *= 10;
			n_digits++;
		} else {
			break;
		}
	}
	text = bctr_trim(text.start, text.length);
	while (units->name && !is_word(text, units->name))
		units++;
	if (!units->name || n_digits < 1 || n_digits > 18)
		return false;
	scaled = (unsigned __int128)digits * units->scale / (divisor ?: 1);
	/* 0 switches things off, so no other number may be rounded to it. */
	*amount = scaled ?: digits != 0;
	return scaled <= INT64_MAX;
}

static bool parse_whole(struct span text, uint64_t max, uint64_t *number)
{
	static const struct unit bare[] = { { "", 1 }, { NULL, 0 } };

	return !memchr(text.start, '.', text.length) &&
	       parse_amount(text, bare, number) && *number <= max;
}

int bctr_parse_capacity(const char *value, uint64_t *slots)
{
	static const struct unit units[] = { { "k", 1 << 10 },
					     { "m", 1 << 20 },
					     { NULL, 0 } };
	uint64_t amount;

	if (!(parse_whole(trimmed(value), INT64_MAX, &amount) ||
	      parse_amount(trimmed(value), units, &amount)) ||
	    amount < 2 || amount > BCTR_MAX_CAPACITY)
		return refuse(
			value,
			"a number of slots from 2 to 1048576, such as 4096 or 64k");
	*slots = amount;
	return 0;
}

static int set_interval(struct bctr_dump_options *options, const char *value)
{
	static const struct unit units[] = {
		{ "us", 1000 },		  { "ms", NS_PER_MS },
		{ "s", NS_PER_S },	  { "sec", NS_PER_S },
		{ "m", 60 * NS_PER_S },	  { "min", 60 * NS_PER_S },
		{ "h", 3600 * NS_PER_S }, { NULL, 0 },
	};
	uint64_t ns;

	/* Any other bare number could be seconds or milliseconds. */
	if (!parse_whole(trimmed(value), 0, &ns) &&
	    (!parse_amount(trimmed(value), units, &ns) ||
	     (ns && ns < MIN_INTERVAL_NS)))
		return refuse(
			value,
			"a time of 1ms or more with its unit, such as 250ms, 1.5s, 2m or 1h");
	options->interval_ns = ns;
	return 0;
}

/* Returns 0 if it names none. */
static int parse_signal(struct span text)
{
	uint64_t number = 0, range = SIGRTMAX - SIGRTMIN;

	if (parse_whole(text, SIGRTMAX, &number))
		return number;
	number = 0;
	take_prefix(&text, "SIG");
	if (take_prefix(&text, "RTMIN"))
		return !text.length || (take_prefix(&text, "+") &&
					parse_whole(text, range, &number)) ?
			       SIGRTMIN + number :
			       0;
	if (take_prefix(&text, "RTMAX"))
		return !text.length || (take_prefix(&text, "-") &&
					parse_whole(text, range, &number)) ?
			       SIGRTMAX - number :
			       0;
	for (int known = 1; known < SIGRTMIN; known++)
		if (sigabbrev_np(known) && is_word(text, sigabbrev_np(known)))
			return known;
	return 0;
}

static int set_signal(struct bctr_dump_options *options, const char *value)
{
	int number = parse_signal(trimmed(value));

	if (!is_word(trimmed(value), "0") && !bctr_signal_is_usable(number))
		return refuse(
			value,
			"a signal that can ask for dumps, such as USR1, SIGUSR1, 10 or RTMIN+1");
	options->signal = number;
	return 0;
}

static int set_format(struct bctr_dump_options *options, const char *value)
{
	const struct format *format;

	for (int id = BCTR_FORMAT_TEXT; (format = bctr_format_for(id, NULL));
	     id++) {
		if (is_word(trimmed(value), format->name)) {
			options->format = id;
			return 0;
		}
	}
	return refuse(value, "one of text, csv, json, prometheus, graal");
}

int bctr_parse_switch(const char *value, bool *on)
{
	static const char *const words[] = { "0",  "1",	  "false", "true",
					     "no", "yes", "off",   "on" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (is_word(trimmed(value), words[i])) {
			*on = i % 2;
			return 0;
		}
	}
	return refuse(value, "one of 1, yes, true, on, 0, no, false, off");
}

static int set_flag(struct bctr_dump_options *options, const char *value,
		    uint32_t flag)
{
	bool on = false;
	int err = bctr_parse_switch(value, &on);

	if (!err)
		options->flags = (options->flags & ~flag) | (on ? flag : 0);
	return err;
}

static int set_threads(struct bctr_dump_options *options, const char *value)
{
	return set_flag(options, value, BCTR_DUMP_THREADS);
}

static int set_children(struct bctr_dump_options *options, const char *value)
{
	return set_flag(options, value, BCTR_DUMP_CHILDREN);
}

static int set_rows(struct bctr_dump_options *options, const char *value)
{
	uint64_t rows = BCTR_ALL_ROWS;

	if (!is_word(trimmed(value), "all") &&
	    (!parse_whole(trimmed(value), BCTR_ALL_ROWS, &rows) || !rows))
		return refuse(value, "a number of rows, such as 100, or all");
	options->max_rows = rows;
	return 0;
}

static int set_output(struct bctr_dump_options *options, const char *value)
{
	if (trimmed(value).length >= PATH_MAX)
		return refuse(value, "a path of at most 4095 bytes");
	options->output = value;
	return 0;
}

static int set_filter(struct bctr_dump_options *options, const char *value)
{
	int err = bctr_check_filter(value);

	if (!err)
		options->filter = value;
	return err;
}

const struct setting bctr_dump_settings[] = {
	{ "OUTPUT", set_output },
	{ "FORMAT", set_format },
	{ "INTERVAL", set_interval },
	{ "SIGNAL", set_signal },
	{ "FILTER", set_filter },
	{ "THREADS", set_threads },
	{ "CHILDREN", set_children },
	{ "ROWS", set_rows },
	{ NULL, NULL },
};

int bctr_dump_options_set(struct bctr_dump_options *given, const char *name,
			  const char *value)
{
	const struct setting *setting = bctr_dump_settings;
	struct bctr_dump_options options;
	int err;

	if (!given || !name || !value)
		return bctr_fail_null("an argument");
	err = bctr_read_dump_options(&options, given);
	if (err)
		return err;
	while (setting->name && !is_word(trimmed(name), setting->name))
		setting++;
	if (!setting->name)
		return refuse(
			name,
			"one of output, format, interval, signal, filter, threads, children, rows");
	if (trimmed(value).length)
		err = setting->apply(&options, value);
	options.size = given->size ?: FIRST_DUMP_OPTIONS_SIZE;
	memcpy(given, &options, min_size(options.size, sizeof(options)));
	return err;
}
