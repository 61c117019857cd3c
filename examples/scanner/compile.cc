// SPDX-License-Identifier: MIT
/*
 * How to count from generated code: register a counter, describe the site, and
 * copy the stub into the instruction stream. The four sites below go from
 * knowing nothing, which is always safe, to a single instruction per counter.
 */
#include "compile.h"

#include <benchctr/benchctr.h>
#include <deque>
#include <xbyak/xbyak.h>

using namespace Xbyak::util;
using Xbyak::Label;
using Xbyak::Reg64;

/* Register roles. The first two are the arguments of a scan_fn. */
static const Reg64 cursor(Xbyak::Operand::RDI);
static const Reg64 limit(Xbyak::Operand::RSI);
static const Reg64 scratch(Xbyak::Operand::RAX);
static const Reg64 table(Xbyak::Operand::RCX);
static const Reg64 base(Xbyak::Operand::RDX);

struct assembler : Xbyak::CodeGenerator {
	/* A growing buffer is not executable until finish(). */
	assembler() : CodeGenerator(4096, Xbyak::AutoGrow)
	{
		setDefaultJmpNEAR(true);
	}
};

static program finish(const std::shared_ptr<assembler> &a)
{
	a->readyRE();
	return { a->getCode<scan_fn>(), a, nullptr };
}

static bctr_id counter(const char *group, const std::string &name)
{
	bctr_id id;

	check(bctr_register(group, name.c_str(), &id));
	return id;
}

static bctr_incr add_constant(bctr_id id, int64_t value)
{
	bctr_incr incr = {};

	incr.id = id;
	incr.value = value;
	return incr;
}

static bctr_incr add_register(bctr_id id, const Reg64 &reg)
{
	bctr_incr incr = {};

	incr.id = id;
	incr.from_reg = 1;
	incr.reg = reg.getIdx();
	return incr;
}

/* A site where everything is live, and the base comes from TLS. */
static bctr_site unknown_site()
{
	bctr_site site = {};

	site.size = sizeof(site);
	return site;
}

/* Stubs are position independent, so any assembler can take them as data. */
static void splice(assembler &a, const bctr_site &site,
		   const std::vector<bctr_incr> &incrs)
{
	uint8_t stub[128];
	int length = check(bctr_emit_add(stub, sizeof(stub), &site,
					 incrs.data(), incrs.size(), nullptr));

	a.db(stub, length);
}

/* Attaches the thread and loads its base. Returns a site that says so. */
static bctr_site splice_load_base(assembler &a)
{
	bctr_site site = unknown_site();
	uint8_t stub[128];
	int length = check(bctr_emit_load_base(stub, sizeof(stub), &site,
					       base.getIdx(), nullptr));

	a.db(stub, length);
	site.base = BCTR_BASE_REG;
	site.base_reg = base.getIdx();
	return site;
}

program compile_line_counter()
{
	auto code = std::make_shared<assembler>();
	assembler &a = *code;
	bctr_site site = unknown_site();
	Label next_byte, done;

	/* Site 1 gives no facts: the stub saves what it needs, and attaches. */
	a.mov(scratch, limit);
	a.sub(scratch, cursor);
	splice(a, site, { add_register(counter("scan", "bytes"), scratch) });

	a.L(next_byte);
	a.cmp(cursor, limit);
	a.jae(done);
	a.inc(cursor);
	a.cmp(byte[cursor - 1], '\n');
	a.jne(next_byte);

	/*
	 * Site 2 gives away a register and the flags: a load and an add. Site 1
	 * has attached the thread, or else their group is off and has no code.
	 */
	site.free_regs = 1u << scratch.getIdx();
	site.flags = BCTR_SITE_FLAGS_DEAD | BCTR_SITE_ATTACHED;
	splice(a, site, { add_constant(counter("scan", "lines"), 1) });
	a.jmp(next_byte);

	a.L(done);
	a.ret();
	return finish(code);
}

/* 256 bytes that follow the code, with 0 for each member of the set. */
struct set_table {
	byte_set set;
	Label label;
};

/* Sets ZF if the byte at cursor + offset is in the set. */
static void compare_byte(assembler &a, size_t offset, const byte_set &set,
			 std::deque<set_table> &tables)
{
	if (set.count() == 1) {
		int member = 0;

		while (!set[member])
			member++;
		a.cmp(byte[cursor + offset], member);
		return;
	}
	tables.emplace_back().set = set;
	a.movzx(scratch, byte[cursor + offset]);
	a.lea(table, ptr[rip + tables.back().label]);
	a.cmp(byte[table + scratch], 0);
}

static void place_tables(assembler &a, std::deque<set_table> &tables)
{
	for (set_table &entry : tables) {
		a.L(entry.label);
		for (size_t value = 0; value < entry.set.size(); value++)
			a.db(!entry.set[value]);
	}
}

/* Emits the heads of blocks and the branches between them, with any probes. */
struct flow {
	assembler &a;
	const profile &counts;
	bctr_site site;
	/*
	 * Out of line: each counts a taken branch, and goes on to its target.
	 */
	struct detour {
		Label label;
		bctr_id id;
		const Label *target;
	};
	std::deque<detour> detours = {};
	std::vector<std::pair<uint32_t, size_t>> heads = {};

	void count(bctr_probe_position position, uint32_t index)
	{
		splice(a, site,
		       { add_constant(counts.id(position, index), 1) });
	}

	void begin(uint32_t block)
	{
		heads.emplace_back(block, a.getSize());
		count(BCTR_PROBE_IN_BLOCK, block);
	}

	const Label &by(uint32_t edge, const Label &target)
	{
		bctr_id id = counts.id(BCTR_PROBE_ON_EDGE, edge);

		if (!id)
			return target;
		detours.push_back({ {}, id, &target });
		return detours.back().label;
	}

	/* Ends the last block. */
	void place_detours()
	{
		heads.emplace_back(BCTR_FLOW_NONE, a.getSize());
		for (detour &way : detours) {
			a.L(way.label);
			splice(a, site, { add_constant(way.id, 1) });
			a.jmp(*way.target);
		}
	}

	void set_code() const
	{
		for (size_t i = 0; i + 1 < heads.size(); i++)
			counts.set_code(heads[i].first,
					a.getCode() + heads[i].second,
					heads[i + 1].second - heads[i].second);
	}
};

program compile_matcher(const pattern &pat, profile_mode mode)
{
	const bctr_id matches = counter("matches", pat.source);
	const bctr_id compares = counter("compares", pat.source);
	const bctr_id matched_bytes = counter("scan", "matched_bytes");
	const size_t length = pat.bytes.size();
	auto code = std::make_shared<assembler>();
	assembler &a = *code;
	auto counts = std::make_shared<profile>(pat, mode);
	std::deque<set_table> tables;
	Label mismatch, attempt, done;
	uint32_t test = 0;

	bctr_site site = splice_load_base(a);

	site.free_regs = 1u << scratch.getIdx();
	flow blocks = { a, *counts, site };
	auto end_test = [&] {
		a.jne(blocks.by(FIRST_FAIL + 2 * test, mismatch));
		blocks.count(BCTR_PROBE_ON_EDGE, FIRST_FAIL + 2 * test + 1);
		test++;
	};

	blocks.site.flags = BCTR_SITE_FLAGS_DEAD;
	blocks.count(BCTR_PROBE_ON_ENTRY, 0);
	a.jmp(attempt);

	a.L(mismatch);
	blocks.begin(MISMATCH);
	a.inc(cursor);
	blocks.count(BCTR_PROBE_ON_EDGE, AFTER_MISMATCH);
	a.L(attempt);
	blocks.begin(ATTEMPT);
	a.cmp(cursor, limit);
	a.jae(blocks.by(TO_DONE, done));
	blocks.count(BCTR_PROBE_ON_EDGE, TO_TESTS);
	if (pat.at_line_start) {
		blocks.begin(FIRST_TEST + test);
		a.cmp(byte[cursor - 1], '\n');
		end_test();
	}
	for (size_t offset = 0; offset < length; offset++) {
		blocks.begin(FIRST_TEST + test);
		/*
		 * Site 3 lies between a compare and its branch. Flags are live
		 * unless a site says otherwise, so the stub keeps them.
		 */
		compare_byte(a, offset, pat.bytes[offset], tables);
		splice(a, site, { add_constant(compares, 1) });
		end_test();
	}
	if (pat.at_line_end) {
		blocks.begin(FIRST_TEST + test);
		a.cmp(byte[cursor + length], '\n');
		end_test();
	}

	/* Site 4 has the base and dead flags: one add for each counter. */
	blocks.begin(MATCH);
	site.flags = BCTR_SITE_FLAGS_DEAD;
	splice(a, site,
	       { add_constant(matches, 1),
		 add_constant(matched_bytes, length) });
	a.add(cursor, length); /* matches do not overlap */
	a.jmp(blocks.by(AFTER_MATCH, attempt));

	a.L(done);
	blocks.begin(DONE);
	blocks.count(BCTR_PROBE_ON_RETURN, DONE);
	a.ret();
	blocks.place_detours();
	place_tables(a, tables);

	program matcher = finish(code);

	blocks.set_code();
	matcher.counts = counts;
	return matcher;
}
