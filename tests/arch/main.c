// SPDX-License-Identifier: MIT
/*
 * listing TARGET encoders: lines of "HEX <tab> intended instruction"
 * listing TARGET forms:    lines of "HEX <tab> title <tab> boundaries"
 */
#include "tests/arch/listing.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LISTED_SLOTS 5001

static uint8_t bytes[512];
static struct code code = { .bytes = bytes };
struct code *const out = &code;

static void put_hex(size_t length)
{
	for (size_t i = 0; i < length; i++)
		printf("%02x", bytes[i]);
	putchar('\t');
}

void intend(const char *format, ...)
{
	va_list args;

	put_hex(code.length);
	code.length = 0;
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
}

static struct bctr_family family;
static struct bctr_histogram histogram;
static struct bctr_distribution distribution;
static struct bctr_type_profile types;

static int emit(const struct bctr_site *site, const struct form *form,
		const struct bctr_poll_options *poll, enum bctr_cell cell,
		unsigned int reg, struct bctr_stub_info *info)
{
	const size_t cap = sizeof(bytes);

	if (poll)
		return bctr_emit_poll(bytes, cap, site, poll, info);
	if (cell == BCTR_CELL_FAMILY)
		return bctr_emit_family_add(bytes, cap, site, &family, reg,
					    NULL, info);
	if (cell == BCTR_CELL_HISTOGRAM)
		return bctr_emit_histogram_add(bytes, cap, site, &histogram,
					       reg, form->incr, info);
	if (cell == BCTR_CELL_DISTRIBUTION)
		return bctr_emit_distribution_add(bytes, cap, site,
						  &distribution, reg, info);
	if (cell == BCTR_CELL_TYPE_PROFILE)
		return bctr_emit_type_profile_add(bytes, cap, site, &types, reg,
						  NULL, info);
	return bctr_emit_add(bytes, cap, site, form->incr,
			     ARRAY_SIZE(form->incr), info);
}

/* A poll if there are options for one, else a cell, else the increments. */
static int list_form(const struct listing *listing, const struct form *form,
		     const struct bctr_poll_options *poll, enum bctr_cell cell)
{
	struct bctr_site site = form->site;
	uint32_t offsets[64];
	struct bctr_stub_info info = { sizeof(info), .insn_offsets = offsets,
				       .max_insns = ARRAY_SIZE(offsets) };
	int length;

	site.size = sizeof(site);
	site.arch = listing->arch;
	if (site.base == BCTR_BASE_TLS) {
		site.flags |= BCTR_SITE_TLS_OFFSET;
		site.base_offset = listing->tls_offset;
	}
	length = emit(&site, form, poll, cell, listing->reg, &info);
	if (length < 0)
		return length;
	put_hex(length);
	printf("%s\t", form->title);
	for (uint32_t i = 0; i < info.n_insns; i++)
		printf("%u ", offsets[i]);
	putchar('\n');
	return 0;
}

/* At the site of the target's first form, and at one with no facts. */
static int list_polls(const struct listing *listing)
{
	const struct bctr_site best = listing->forms[0].site;
	const struct {
		struct form form;
		struct bctr_poll_options poll;
	} polls[] = {
		{ { "A poll's test, at the first site above", .site = best },
		  { .part = BCTR_POLL_TEST, .branch_to = 0x400 } },
		{ { "Its slow path, which may be cancelled", .site = best },
		  { .part = BCTR_POLL_SLOW,
		    .flags = BCTR_POLL_CANCELLABLE,
		    .cancel_to = -0x400 } },
		{ { .title = "A whole poll, with no facts" },
		  { .part = BCTR_POLL_WHOLE } },
	};
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(polls); i++) {
		struct bctr_poll_options poll = polls[i].poll;

		poll.size = sizeof(poll);
		err = list_form(listing, &polls[i].form, &poll, BCTR_CELL_NONE);
	}
	return err;
}

/* At the site of the target's first form, with enough free registers. */
static int list_cells(const struct listing *listing)
{
	static const char *const titles[] = {
		[BCTR_CELL_FAMILY] = "A family of 18, at the first site above",
		[BCTR_CELL_HISTOGRAM] = "A histogram",
		[BCTR_CELL_TYPE_PROFILE] = "A type profile",
		[BCTR_CELL_DISTRIBUTION] = "A distribution",
	};
	struct form form = listing->forms[0];
	int err = 0;

	form.site.free_regs = listing->free_regs;
	form.incr[0] = (struct bctr_incr){ .value = 1 };
	for (size_t cell = BCTR_CELL_FAMILY; !err && cell < ARRAY_SIZE(titles);
	     cell++) {
		form.title = titles[cell];
		err = list_form(listing, &form, NULL, cell);
	}
	form.title = "The histogram, with an amount of 3";
	form.incr[0].value = 3;
	err = err ?: list_form(listing, &form, NULL, BCTR_CELL_HISTOGRAM);
	if (err || !(form.site.flags & BCTR_SITE_FLAGS_DEAD))
		return err;
	form.title = "The family, with the flags live";
	form.site.flags &= ~BCTR_SITE_FLAGS_DEAD;
	return list_form(listing, &form, NULL, BCTR_CELL_FAMILY);
}

static int list_forms(const struct listing *listing)
{
	int err = bctr_type_profile_register("cells", "types", NULL, &types);

	err = err ?: bctr_family_register("cells", "family", 18, NULL, &family);
	err = err ?: bctr_histogram_register("cells", "histogram", &histogram);
	err = err   ?:
		      bctr_distribution_register("cells", "distribution", NULL,
						 &distribution);
	for (int i = 1; !err && i < LISTED_SLOTS; i++) {
		char name[16];
		bctr_id id;

		snprintf(name, sizeof(name), "%d", i);
		err = bctr_register("slot", name, &id);
	}
	for (const struct form *form = listing->forms; !err && form->title;
	     form++)
		err = list_form(listing, form, NULL, BCTR_CELL_NONE);
	err = err ?: list_cells(listing);
	err = err ?: list_polls(listing);
	if (err)
		fprintf(stderr, "%s\n", bctr_last_error());
	return err != 0;
}

int main(int argc, char **argv)
{
	static const struct listing *const listings[] = {
		&x86_64_listing, &sparc_listing, &aarch64_listing, NULL
	};

	for (size_t i = 0; argc == 3 && listings[i]; i++) {
		if (strcmp(argv[1], listings[i]->name) != 0)
			continue;
		if (strcmp(argv[2], "forms") == 0)
			return list_forms(listings[i]);
		listings[i]->list_encoders();
		list_select_encoders(listings[i]->arch);
		return 0;
	}
	fputs("usage: listing TARGET encoders|forms\n", stderr);
	return 2;
}
