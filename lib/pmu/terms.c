// SPDX-License-Identifier: MIT
/*
 * perf's form pmu/term,term=value/. A term is a field of the PMU's format/
 * folder, or an event of its events/ folder, which stands for such fields.
 */
#include "lib/base/parse.h"
#include "lib/pmu/sysfs.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where a generic event's config names its PMU, since Linux 5.13. */
#define GENERIC_PMU_SHIFT 32

struct encoder {
	const char *pmu;
	const char *sought; /* the name of an event */
	struct event *event;
};

static bool parse_term_value(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end,
			  text[0] && (text[1] | 0x20) == 'x' ? 16 : 10);
	return text[0] >= '0' && text[0] <= '9' && !*end && !errno;
}

/* A format such as "config:0-7,32-35" takes the value's low bits first. */
static bool set_field(struct event_code *code, char *format, uint64_t value)
{
	char *at = format + strlen("config");
	uint64_t *word = &code->config, mask = 0;

	if (strncmp(format, "config", strlen("config")) != 0)
		return false;
	if (*at == '1' || *at == '2')
		word = *at++ == '1' ? &code->config1 : &code->config2;
	if (!*at)
		mask = UINT64_MAX;
	while (*at == ':' || *at == ',') {
		uint64_t low = strtoull(at + 1, &at, 10);
		uint64_t high = *at == '-' ? strtoull(at + 1, &at, 10) : low;

		for (; low <= high && low < 64; low++)
			mask |= UINT64_C(1) << low;
	}
	for (; mask; mask &= mask - 1, value >>= 1)
		*word |= value & 1 ? mask & -mask : 0;
	return !*at && !value;
}

static void apply_terms(struct encoder *encoder, char *terms);

static int apply_if_sought(const char *pmu, const char *name, void *arg)
{
	struct encoder *encoder = arg;
	struct event *event = encoder->event;
	char text[SETTING_SIZE];

	if (!bctr_is_word(bctr_trimmed(name), encoder->sought))
		return 0;
	if (bctr_read_setting(text, PMU_FOLDERS "/%s/events/%s.snapshot", pmu,
			      name) ||
	    (bctr_read_setting(text, PMU_FOLDERS "/%s/events/%s.scale", pmu,
			       name) &&
	     !parse_term_value(text, &event->code.scale)))
		bctr_event_refuse(
			event, ENODEV,
			"it is a measurement, and not a whole count; read it with `perf stat`");
	bctr_read_setting(text, PMU_FOLDERS "/%s/events/%s", pmu, name);
	apply_terms(encoder, text);
	return 1;
}

/* An event in sysfs, a raw code, or a generic event on this PMU. */
static bool apply_event(struct encoder *encoder, const char *name)
{
	struct event_code *code = &encoder->event->code, generic;
	struct encoder inner = { encoder->pmu, name, encoder->event };

	/* One event does not stand for another. */
	if (encoder->sought)
		return false;
	if (bctr_sysfs_events(encoder->pmu, apply_if_sought, &inner))
		return true;
	if (!bctr_encode_generic(name, &generic) ||
	    generic.type == PERF_TYPE_SOFTWARE)
		return false;
	code->config |= generic.config;
	if (generic.type != PERF_TYPE_RAW) {
		code->config |= (uint64_t)code->type << GENERIC_PMU_SHIFT;
		code->type = generic.type;
	}
	return true;
}

static void apply_term(struct encoder *encoder, char *term)
{
	struct event *event = encoder->event;
	char format[SETTING_SIZE], *text = strchr(term, '=');
	uint64_t value = 1;
	bool is_field;

	if (text)
		*text++ = '\0';
	if (text && *text && !strcmp(term, "name")) {
		text += *text == '\'';
		*strchrnul(text, '\'') = '\0';
		snprintf(event->name, MAX_EVENT_NAME + 1, "%s", text);
		return;
	}
	is_field = bctr_read_setting(format, PMU_FOLDERS "/%s/format/%s",
				     encoder->pmu, term);
	if (!is_field && !text && apply_event(encoder, term))
		return;
	if (!is_field && !set_field(&event->code, term, 0))
		bctr_event_refuse(
			event, EINVAL,
			"its PMU has no event or field \"%.40s\"; see " PMU_FOLDERS
			"/%.40s",
			term, encoder->pmu);
	else if ((text && !parse_term_value(text, &value)) ||
		 !set_field(&event->code, is_field ? format : term, value))
		bctr_event_refuse(
			event, EINVAL,
			"its value does not fit the field \"%.40s\"; give a number for the bits %.40s",
			term, is_field ? format : "0-63");
}

/* It goes on after a refusal, as a name= may follow. */
static void apply_terms(struct encoder *encoder, char *terms)
{
	const char *rest = terms;
	struct span term;

	while (bctr_next_item(&rest, &term)) {
		char *start = terms + (term.start - terms);

		start[term.length] = '\0';
		apply_term(encoder, start);
	}
}

void bctr_encode_terms(const char *pmu, char *terms, struct event *event)
{
	struct event_code *code = &event->code;
	char text[SETTING_SIZE];

	if (!bctr_read_setting(text, PMU_FOLDERS "/%s/type", pmu))
		bctr_event_refuse(
			event, errno == EMFILE ? EMFILE : ENODEV,
			"its PMU is not in " PMU_FOLDERS
			" (%s); use one that is, or in a VM turn the virtual PMU on",
			strerror(errno));
	*code = (struct event_code){ .type = strtoull(text, NULL, 10),
				     .levels = code->levels };
	/* A core's PMU has the raw type, or lists its cores. */
	code->is_off_core =
		code->type >= PERF_TYPE_MAX &&
		!bctr_read_setting(text, PMU_FOLDERS "/%s/cpus", pmu);
	if (bctr_read_setting(text, PMU_FOLDERS "/%s/cpumask", pmu))
		bctr_event_refuse(
			event, ENODEV,
			"its PMU counts for the whole machine, and not for a thread; use `perf stat -a`");
	apply_terms(&(struct encoder){ pmu, NULL, event }, terms);
}

struct bare_name {
	const char *name;
	struct event *event;
	bool found;
};

static int encode_if_named(const char *pmu, const char *name, void *arg)
{
	struct bare_name *bare = arg;
	char terms[SETTING_SIZE];

	if (!bctr_is_word(bctr_trimmed(name), bare->name))
		return 0;
	if (bare->found) {
		bctr_event_refuse(
			bare->event, EINVAL,
			"several PMUs have it; name one, as in %s/%s/", pmu,
			name);
		return 1;
	}
	bare->found = true;
	bare->event->error = 0;
	bare->event->why[0] = '\0';
	stpcpy(terms, name);
	bctr_encode_terms(pmu, terms, bare->event);
	return 0;
}

bool bctr_encode_bare(const char *name, struct event *event)
{
	struct bare_name bare = { name, event, false };

	bctr_sysfs_events(NULL, encode_if_named, &bare);
	return bare.found;
}
