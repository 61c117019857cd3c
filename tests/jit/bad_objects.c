// SPDX-License-Identifier: MIT
/* A real object, damaged in chosen ways and at random. None of it is run. */
#include "tests/jit/harness.h"

#include <elf.h>
#include <stdlib.h>

static struct object object;
static struct bctr_jit_options options;

static bool read_features(int compiler)
{
	options = options_for(BCTR_STRATEGY_UNCOVERED);
	options.entry = "counts";
	options.name = "bad.o";
	return read_object(&object, "tests/jit/bpf/features", compiler);
}

static Elf64_Ehdr *header(void)
{
	return (Elf64_Ehdr *)object.bytes;
}

static void *contents(const Elf64_Shdr *section)
{
	return object.bytes + section->sh_offset;
}

static Elf64_Shdr *section_at(size_t index)
{
	return (Elf64_Shdr *)(object.bytes + header()->e_shoff) + index;
}

static Elf64_Shdr *section(const char *name)
{
	const char *names = contents(section_at(header()->e_shstrndx));
	size_t i = 0;

	while (strcmp(names + section_at(i)->sh_name, name) != 0)
		ck_assert_uint_lt(++i, header()->e_shnum);
	return section_at(i);
}

static Elf64_Sym *symbol(const char *name)
{
	const Elf64_Shdr *table = section(".symtab");
	const char *names = contents(section_at(table->sh_link));
	Elf64_Sym *symbols = contents(table);
	size_t i = 0;

	while (strcmp(names + symbols[i].st_name, name) != 0)
		ck_assert_uint_lt(++i, table->sh_size / sizeof(*symbols));
	return &symbols[i];
}

static int load(const void *bytes, size_t size)
{
	struct bctr_program *program;
	int status = bctr_jit_load_elf(bytes, size, &options, &program);

	if (status && (program || !strstr(bctr_last_error(), "bad.o")))
		ck_abort_msg("a bad refusal: %s", bctr_last_error());
	bctr_jit_free(program);
	return status;
}

#define assert_refused(error, cause) \
	assert_fails(load(object.bytes, object.size), error, cause)

/* Sets a field, expects a refusal, and puts the field back. */
#define assert_refused_with(field, value, error, cause)               \
	do {                                                          \
		__typeof__(field) *field_ = &(field), old_ = *field_; \
		*field_ = (value);                                    \
		assert_refused(error, cause);                         \
		*field_ = old_;                                       \
		assert_ok(load(object.bytes, object.size));           \
	} while (0)

START_TEST(wrong_kind_of_file)
{
	unsigned char *ident;

	if (!read_features(_i))
		return;
	ident = header()->e_ident;
	assert_refused_with(ident[EI_MAG1], 'X', ENOEXEC, "ELF");
	assert_refused_with(ident[EI_CLASS], ELFCLASS32, ENOEXEC, "");
	assert_refused_with(ident[EI_DATA],
			    ELFDATA2LSB + ELFDATA2MSB - ident[EI_DATA], ENOEXEC,
			    "byte order");
	assert_refused_with(header()->e_machine, EM_X86_64, ENOEXEC, "machine");
	assert_refused_with(header()->e_type, ET_EXEC, ENOEXEC, "");
}
END_TEST

START_TEST(bad_sections)
{
	if (!read_features(_i))
		return;
	assert_refused_with(section(".text")->sh_offset, object.size, ENOEXEC,
			    "");
	assert_refused_with(section("first")->sh_size, 12, ENOEXEC, "first");
	assert_refused_with(section(".data")->sh_size, object.size, ENOEXEC,
			    "");
	assert_refused_with(section(".bss")->sh_size, BCTR_JIT_MAX_DATA, E2BIG,
			    "256 MiB");
	assert_refused_with(section(".bss")->sh_size, UINT64_MAX, E2BIG,
			    "256 MiB");
}
END_TEST

START_TEST(bad_relocations)
{
	static const char *const tables[] = { ".rel.text", ".rel.data" };

	if (!read_features(_i))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		Elf64_Rel *rel = contents(section(tables[i]));
		uint64_t info = rel->r_info;

		assert_refused_with(rel->r_info,
				    ELF64_R_INFO(ELF64_R_SYM(info), 99),
				    ENOEXEC, "99");
		assert_refused_with(rel->r_info,
				    ELF64_R_INFO(9999, ELF64_R_TYPE(info)),
				    ENOEXEC, "");
		assert_refused_with(rel->r_offset, 1 << 20, ENOEXEC, "reloc");
		assert_refused_with(rel->r_offset, -8, ENOEXEC, "reloc");
	}
}
END_TEST

START_TEST(missing_symbols_are_named)
{
	if (!read_features(_i))
		return;
	assert_refused_with(options.n_helpers, 0, ENOENT, "plain_helper");
	assert_refused_with(symbol("first_global")->st_shndx, SHN_UNDEF, ENOENT,
			    "first_global");
	assert_refused_with(options.entry, "absent", ENOENT, "absent");
	assert_refused_with(options.entry, "first_global", ENOENT,
			    "first_global");
	assert_refused_with(options.entry, NULL, ENOENT, "entry");
	assert_refused_with(symbol("counts")->st_value, 1 << 20, ENOEXEC,
			    "counts");
}
END_TEST

START_TEST(a_long_group_is_past_a_limit)
{
	options = options_for(BCTR_STRATEGY_UNCOVERED);
	options.name = "bad.o";
	if (read_object(&object, "tests/jit/bpf/long_group", _i))
		assert_refused(E2BIG, "longer than 255 bytes");
}
END_TEST

START_TEST(bad_instruction_is_named_with_its_function)
{
	struct insn *text;
	size_t index;

	if (!read_features(_i))
		return;
	text = contents(section(".text"));
	index = symbol("clock_helper")->st_value / sizeof(*text);
	text[index].opcode = 0xff;
	assert_refused(ENOEXEC, "clock_helper");
	assert_names_instruction(index);
}
END_TEST

/* Each in an allocation of its own size, for a sanitizer to guard. */
START_TEST(every_truncation_is_refused)
{
	if (!read_features(_i))
		return;
	for (size_t size = 0; size < object.size; size++) {
		unsigned char *start = malloc(size + 1);

		memcpy(start + 1, object.bytes, size);
		if (load(start + 1, size) != -ENOEXEC)
			ck_abort_msg("%zu bytes were not refused", size);
		free(start);
	}
}
END_TEST

/* Only a profile reads the lines. */
START_TEST(damaged_lines_are_named)
{
	if (!read_features(_i / 2))
		return;
	memset((char *)contents(section(_i % 2 ? ".BTF" : ".BTF.ext")) + 20,
	       0x7f, 4);
	assert_ok(load(object.bytes, object.size));
	options.profile = BCTR_PROFILE_EDGES;
	assert_fails(load(object.bytes, object.size), ENOEXEC,
		     _i % 2 ? ".BTF is damaged" : ".BTF.ext is damaged");
}
END_TEST

/* Flips a bit, or sets a field of 1 to 8 bytes to an edge value. */
static void mutate(unsigned char *bytes, uint64_t *state)
{
	size_t width = (size_t)1 << next_random(state) % 4;
	size_t at = next_random(state) % (object.size / width) * width;
	uint64_t value = edge_values[next_random(state) % EDGE_VALUES];

	if (next_random(state) % 2)
		bytes[at] ^= 1 << next_random(state) % 8;
	else
		memcpy(bytes + at, &value, width);
}

START_TEST(mutated_objects_load_or_are_refused)
{
	int rounds = ROUNDS(15000, 1500), refused = 0;
	unsigned char *copy;
	uint64_t state = _i;

	if (!read_features(_i))
		return;
	copy = malloc(object.size);
	for (int round = 0; round < rounds; round++) {
		int status;

		options.profile = round % 4 ? BCTR_PROFILE_NONE :
					      BCTR_PROFILE_EDGES;
		memcpy(copy, object.bytes, object.size);
		for (int i = 0; i <= round % 3; i++)
			mutate(copy, &state);
		status = -load(copy, object.size);
		if (status && status != ENOEXEC && status != ENOENT &&
		    status != E2BIG)
			ck_abort_msg("round %d: %d, %s", round, status,
				     bctr_last_error());
		refused += status != 0;
	}
	ck_assert(refused > 0 && refused < rounds);
	free(copy);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, wrong_kind_of_file, 0, COMPILERS);
	tcase_add_loop_test(tests, bad_sections, 0, COMPILERS);
	tcase_add_loop_test(tests, bad_relocations, 0, COMPILERS);
	tcase_add_loop_test(tests, missing_symbols_are_named, 0, COMPILERS);
	tcase_add_loop_test(tests, a_long_group_is_past_a_limit, 0, COMPILERS);
	tcase_add_loop_test(tests, bad_instruction_is_named_with_its_function,
			    0, COMPILERS);
	/* The two slow ones would learn nothing from the newest clang. */
	tcase_add_loop_test(tests, every_truncation_is_refused, 0,
			    NEWEST_COMPILER);
	tcase_add_loop_test(tests, damaged_lines_are_named, 0, 2 * COMPILERS);
	tcase_add_loop_test(tests, mutated_objects_load_or_are_refused, 0,
			    NEWEST_COMPILER);
}
