// SPDX-License-Identifier: MIT
/* Requests for each kind of stub, on each processor. No stub is run. */
#include "tests/torture/fuzz/fuzz.h"

#define MAX_INCRS 40
#define UNTOUCHED 0xa5

enum kind {
	ADD,
	LOAD_BASE,
	POLL,
	FAMILY,
	HISTOGRAM,
	TYPE_PROFILE,
	DISTRIBUTION,
	N_KINDS
};

struct request {
	enum kind kind;
	struct bctr_site site;
	struct bctr_poll_options poll;
	unsigned int reg;
	size_t n;
	struct bctr_incr incrs[MAX_INCRS];
};

/* Between them they take slots on both sides of every immediate's reach. */
static struct bctr_family families[3];
static struct bctr_histogram histograms[2];
static struct bctr_distribution distribution;
static struct bctr_type_profile profile;

static void register_once(void)
{
	if (families[0].n)
		return;
	REQUIRE(!bctr_family_register("g", "small", 3, NULL, &families[0]));
	REQUIRE(!bctr_histogram_register("g", "histogram", &histograms[0]));
	REQUIRE(!bctr_family_register("g", "large", 70000, NULL, &families[1]));
	REQUIRE(!bctr_family_register("g", "far", 256, NULL, &families[2]));
	REQUIRE(!bctr_type_profile_register("g", "types", NULL, &profile));
	REQUIRE(!bctr_histogram_register("g", "sizes", &histograms[1]));
	REQUIRE(!bctr_distribution_register("g", "pauses", NULL,
					    &distribution));
}

/* Mostly below n, or few requests would get past the checks. */
static uint32_t take_below(struct input *input, uint32_t n)
{
	uint32_t byte = take(input, 1);

	return byte == 0xff ? take(input, 4) : byte % n;
}

/* Numbers of each width are as likely, and so are both signs. */
static int64_t take_number(struct input *input)
{
	unsigned int form = take(input, 1);
	uint64_t number = take(input, form % 16 % 9);

	return form & 0x80 ? ~number : number;
}

static void take_site(struct input *input, struct bctr_site *site)
{
	site->size = sizeof(*site);
	site->arch = take_below(input, 4);
	site->free_regs = take_number(input);
	site->flags = take_below(input, 32);
	site->base = take_below(input, 3);
	site->base_reg = take_below(input, 32);
	site->base_offset = take_number(input);
	site->save_slots = take_below(input, 6);
	site->save_reg = take_below(input, 32);
	site->save_offset = take_number(input);
}

static void take_request(struct input *input, struct request *request)
{
	request->kind = take(input, 1) % N_KINDS;
	take_site(input, &request->site);
	request->reg = take_below(input, 32);
	if (request->kind == POLL) {
		request->poll.size = sizeof(request->poll);
		request->poll.part = take_below(input, 3);
		request->poll.flags = take_below(input, 8);
		request->poll.branch_to = take_number(input);
		request->poll.cancel_to = take_number(input);
	}
	while (input->size && request->n < MAX_INCRS) {
		struct bctr_incr *incr = &request->incrs[request->n++];

		incr->id = take_number(input);
		incr->flags = take_below(input, 8);
		incr->from_reg = take_below(input, 2);
		if (incr->from_reg)
			incr->reg = take_below(input, 32);
		else
			incr->value = take_number(input);
	}
}

static int emit(const struct request *request, void *buf, size_t cap,
		struct bctr_stub_info *info)
{
	const struct bctr_incr *amount = request->n ? request->incrs : NULL;
	const struct bctr_site *site = &request->site;
	unsigned int reg = request->reg;

	switch (request->kind) {
	case ADD:
		return bctr_emit_add(buf, cap, site, amount, request->n, info);
	case LOAD_BASE:
		return bctr_emit_load_base(buf, cap, site, reg, info);
	case POLL:
		return bctr_emit_poll(buf, cap, site, &request->poll, info);
	case FAMILY:
		return bctr_emit_family_add(
			buf, cap, site,
			&families[request->n % ARRAY_SIZE(families)], reg,
			amount, info);
	case HISTOGRAM:
		return bctr_emit_histogram_add(buf, cap, site,
					       &histograms[request->n % 2], reg,
					       amount, info);
	case DISTRIBUTION:
		return bctr_emit_distribution_add(buf, cap, site, &distribution,
						  reg, info);
	default:
		return bctr_emit_type_profile_add(buf, cap, site, &profile, reg,
						  amount, info);
	}
}

static void check_untouched(const struct request *request, size_t cap, int err)
{
	uint8_t *buf = memset(malloc(cap + 1), UNTOUCHED, cap + 1);

	REQUIRE(EXPLAINED(emit(request, buf, cap, NULL)) == err);
	REQUIRE(*buf == UNTOUCHED && !memcmp(buf, buf + 1, cap));
	free(buf);
}

static void check_info(const struct request *request, uint32_t length,
		       const struct bctr_stub_info *info)
{
	uint32_t allowed = request->site.free_regs;
	bool is_risc = request->site.arch > BCTR_ARCH_X86_64;

	if (request->kind == LOAD_BASE)
		allowed |= 1U << request->reg;
	REQUIRE(!(info->clobbered_regs & ~allowed));
	REQUIRE(!info->stack_bytes ||
		!(request->site.flags & BCTR_SITE_KEEP_SP));
	REQUIRE(!length || (info->n_insns && !info->insn_offsets[0]));
	for (uint32_t i = 0; i < info->n_insns; i++) {
		uint32_t end = i + 1 < info->n_insns ?
				       info->insn_offsets[i + 1] :
				       length;
		uint32_t size = end - info->insn_offsets[i];

		REQUIRE(is_risc ? size == 4 : size >= 1 && size <= 15);
	}
}

/*
 * A patched stub is the one that would have been emitted with those values.
 * Ids are patched there and back, as they also pick the scratch registers.
 */
static void check_patches(struct request *request, uint8_t *stub, int length,
			  struct bctr_patch *patches)
{
	uint8_t *fresh = malloc(length ?: 1);

	for (size_t i = 0; i < request->n; i++) {
		struct bctr_incr *incr = &request->incrs[i];
		struct bctr_incr next = request->incrs[(i + 1) % request->n];
		int err = EXPLAINED(bctr_patch_id(stub, &patches[i], next.id));

		if (!EXPLAINED(bctr_patch_value(stub, &patches[i], next.value)))
			incr->value = next.value;
		REQUIRE(err || !bctr_patch_id(stub, &patches[i], incr->id));
	}
	REQUIRE(emit(request, fresh, length, NULL) == length);
	REQUIRE(!memcmp(stub, fresh, length));
	free(fresh);
}

void fuzz_stubs(struct input *input)
{
	struct bctr_patch patches[MAX_INCRS] = { 0 };
	struct bctr_stub_info info = { .size = sizeof(info) };
	struct request request = { 0 };
	uint8_t *stub;
	int length;

	register_once();
	take_request(input, &request);
	length = EXPLAINED(emit(&request, NULL, 0, &info));
	if (length < 0) {
		REQUIRE(length == -EINVAL || length == -ERANGE);
		check_untouched(&request, 64, length);
		return;
	}
	if (length)
		check_untouched(&request, length - 1, -ENOSPC);

	/* With no byte to spare, so that ASan sees any overrun. */
	stub = malloc(length ?: 1);
	info.max_insns = info.n_insns;
	info.insn_offsets = calloc(info.n_insns, sizeof(*info.insn_offsets));
	info.patches = patches;
	REQUIRE(emit(&request, stub, length, &info) == length);
	check_info(&request, length, &info);
	check_patches(&request, stub, length, patches);
	free(info.insn_offsets);
	free(stub);
}
