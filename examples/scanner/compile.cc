// SPDX-License-Identifier: MIT
/*
 * How to count from generated code: register a counter, describe the site, and
 * copy the stub into the instruction stream. The four sites below go from
 * knowing nothing, which is always safe, to a single instruction per counter.
 */
#include "compile.h"

#include <benchctr/benchctr.h>
#include <deque>
#include <stdexcept>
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
	return { a->getCode<scan_fn>(), a };
}

static int check(int result)
{
	if (result < 0)
		throw std::runtime_error(bctr_last_error());
	return result;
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

program compile_matcher(const pattern &pat)
{
	const bctr_id matches = counter("matches", pat.source);
	const bctr_id compares = counter("compares", pat.source);
	const bctr_id matched_bytes = counter("scan", "matched_bytes");
	const size_t length = pat.bytes.size();
	auto code = std::make_shared<assembler>();
	assembler &a = *code;
	std::deque<set_table> tables;
	Label mismatch, attempt, done;

	bctr_site site = splice_load_base(a);

	site.free_regs = 1u << scratch.getIdx();
	a.jmp(attempt);

	a.L(mismatch);
	a.inc(cursor);
	a.L(attempt);
	a.cmp(cursor, limit);
	a.jae(done);
	if (pat.at_line_start) {
		a.cmp(byte[cursor - 1], '\n');
		a.jne(mismatch);
	}
	for (size_t offset = 0; offset < length; offset++) {
		/*
		 * Site 3 lies between a compare and its branch. Flags are live
		 * unless a site says otherwise, so the stub keeps them.
		 */
		compare_byte(a, offset, pat.bytes[offset], tables);
		splice(a, site, { add_constant(compares, 1) });
		a.jne(mismatch);
	}
	if (pat.at_line_end) {
		a.cmp(byte[cursor + length], '\n');
		a.jne(mismatch);
	}

	/* Site 4 has the base and dead flags: one add for each counter. */
	site.flags = BCTR_SITE_FLAGS_DEAD;
	splice(a, site,
	       { add_constant(matches, 1),
		 add_constant(matched_bytes, length) });
	a.add(cursor, length); /* matches do not overlap */
	a.jmp(attempt);

	a.L(done);
	a.ret();
	place_tables(a, tables);
	return finish(code);
}
