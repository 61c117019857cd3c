// SPDX-License-Identifier: MIT
/* Options, scopes, source lines and errors. */
#include "tests/llvm/run.h"

#include <errno.h>
#include <stdlib.h>

#define IDENTITY "define i64 @f(i64 %x) readnone { ret i64 %x }\n"

static LLVMValueRef first_argument(LLVMBuilderRef builder, void *function)
{
	return LLVMGetParam(function, 0);
}

START_TEST(a_block_of_the_hosts_own)
{
	LLVMModuleRef module = parse("define void @f(i8* %vm) { ret void }");
	BCTR_SIZED(bctr_llvm_options, options, .build_base = first_argument,
		   .arg = LLVMGetNamedFunction(module, "f"));
	struct bctr_llvm_profile *profile;
	uint64_t *base, sum = 0;

	assert_ok(bctr_block_new("vm", &base));
	assert_ok(bctr_llvm_instrument(module, &options, &profile));
	((void (*)(uint64_t *))compile(module))(base);
	assert_rows("f", "entries=1 #0=1");
	for (size_t id = 1; id < bctr_read_all(NULL, 0); id++)
		sum += base[id];
	ck_assert_uint_eq(sum, 1);
	bctr_llvm_profile_free(profile);
}
END_TEST

START_TEST(scopes_have_their_group_and_parent_and_are_released)
{
	LLVMModuleRef module = parse(IDENTITY);
	BCTR_SIZED(bctr_llvm_options, options, .group = "tier2");
	const struct bctr_scope_info *info;
	struct bctr_llvm_profile *profile;

	assert_ok(bctr_scope_new("tier2", "module", NULL, &options.parent));
	assert_ok(bctr_llvm_instrument(module, &options, &profile));
	((unary *)compile(module))(0);
	bctr_llvm_profile_free(profile);
	take_rows();
	info = bctr_snapshot_get_scope_info(scope_of("f"));
	ck_assert_str_eq(info->group, "tier2");
	ck_assert_str_eq(info->above->name, "module");
	ck_assert(info->flags & BCTR_SCOPE_INFO_RELEASED);
}
END_TEST

START_TEST(modules_come_and_go_in_the_same_slots)
{
	size_t n_slots = 0;

	for (int i = 0; i < 600; i++) {
		LLVMModuleRef module = parse(IDENTITY);
		struct bctr_llvm_profile *profile;

		assert_ok(bctr_llvm_instrument(module, NULL, &profile));
		bctr_llvm_profile_free(profile);
		LLVMDisposeModule(module);
		n_slots = i == 300 ? bctr_read_all(NULL, 0) : n_slots;
	}
	ck_assert_uint_eq(bctr_read_all(NULL, 0), n_slots);
}
END_TEST

START_TEST(blocks_have_their_source_lines)
{
	unary *f = compile(instrumented(
		"define i64 @f(i64 %x) !dbg !3 {\n"
		"entry: br label %inlined\n"
		"inlined: %y = phi i64 [%x, %entry], !dbg !5\n"
		"  ret i64 %y, !dbg !7 }\n"
		"!llvm.dbg.cu = !{!1}\n"
		"!llvm.module.flags = !{!0}\n"
		"!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
		"!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)\n"
		"!2 = !DIFile(filename: \"f.c\", directory: \"\")\n"
		"!3 = distinct !DISubprogram(file: !2, line: 10, unit: !1, spFlags: DISPFlagDefinition)\n"
		"!4 = !DIFile(filename: \"g.h\", directory: \"\")\n"
		"!5 = !DILocation(line: 11, scope: !3)\n"
		"!6 = distinct !DISubprogram(file: !4, line: 1, unit: !1, spFlags: DISPFlagDefinition)\n"
		"!7 = !DILocation(line: 2, scope: !6, inlinedAt: !5)\n"));
	const struct bctr_counter *row;

	f(0);
	take_rows();
	ck_assert_str_eq(bctr_snapshot_get_scope_info(scope_of("f"))->file,
			 "f.c");
	ck_assert_uint_eq(bctr_snapshot_get_scope_info(scope_of("f"))->line,
			  10);
	row = bctr_snapshot_find_cell(scope_of("f"), "llvm", "blocks",
				      "inlined");
	ck_assert_str_eq(row->file, "g.h");
	ck_assert_uint_eq(row->line, 2);
}
END_TEST

static void assert_unchanged(const char *text, const char *group, int result)
{
	LLVMModuleRef module = parse(text);
	BCTR_SIZED(bctr_llvm_options, options, .group = group);
	char *before = strdup(text_of(module));
	struct bctr_llvm_profile *profile;

	ck_assert_int_eq(bctr_llvm_instrument(module, &options, &profile),
			 result);
	ck_assert(!result || !profile);
	ck_assert_str_eq(text_of(module), before);
	bctr_llvm_profile_free(profile);
	free(before);
}

START_TEST(a_group_that_is_off_changes_nothing)
{
	setenv("BENCHCTR_GROUPS_OFF", "llvm", 1);
	assert_unchanged(IDENTITY, NULL, 0);
}
END_TEST

START_TEST(an_error_changes_nothing)
{
	assert_unchanged(IDENTITY, "", -EINVAL);
	assert_unchanged(IDENTITY
			 "declare i8 @llvm.coro.suspend(token, i1)\n"
			 "define void @waits() {\n"
			 "  call i8 @llvm.coro.suspend(token none, i1 false)\n"
			 "  ret void }\n",
			 NULL, -ENOTSUP);
	assert_contains(bctr_last_error(), "waits is a coroutine");
	assert_unchanged(
		"declare i32 @handler(...)\n"
		"define void @g() personality i32 (...)* @handler {\n"
		"entry: invoke void @g() to label %ok unwind label %pad\n"
		"pad: %t = cleanuppad within none []\n"
		"  cleanupret from %t unwind to caller\n"
		"ok: ret void }\n",
		NULL, -ENOTSUP);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
	LLVMModuleRef module = parse(IDENTITY);
	struct bctr_llvm_profile *profile;
	LLVMValueRef base;

	assert_fails(bctr_llvm_instrument(NULL, NULL, &profile), EINVAL,
		     "module");
	assert_fails(bctr_llvm_instrument(module, NULL, NULL), EINVAL,
		     "profile");
	assert_fails(bctr_llvm_build_base(NULL, &base), EINVAL, "builder");
	assert_fails(bctr_llvm_build_base(NULL, NULL), EINVAL, "base");
	LLVMAppendBasicBlockInContext(LLVMGetModuleContext(module),
				      LLVMGetNamedFunction(module, "f"), "");
	assert_fails(bctr_llvm_instrument(module, NULL, &profile), EINVAL,
		     "no terminator");
}
END_TEST

START_TEST(a_count_in_the_hosts_own_ir)
{
	LLVMModuleRef module = parse("declare i64 @f(i64)");
	LLVMContextRef context = LLVMGetModuleContext(module);
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
	LLVMValueRef f = LLVMGetNamedFunction(module, "f"), base;
	bctr_id calls = must_register("jit", "calls");
	bctr_id bytes = must_register("jit", "bytes");

	LLVMPositionBuilderAtEnd(builder,
				 LLVMAppendBasicBlockInContext(context, f, ""));
	assert_ok(bctr_llvm_build_base(builder, &base));
	bctr_llvm_build_add(builder, base, calls, NULL);
	bctr_llvm_build_add(builder, base, bytes, LLVMGetParam(f, 0));
	bctr_llvm_build_add(builder, base, 0, NULL);
	LLVMBuildRet(builder, LLVMGetParam(f, 0));
	assert_fails(bctr_llvm_build_base(builder, &base), EINVAL,
		     "unfinished");
	LLVMDisposeBuilder(builder);
	ck_assert_uint_eq(count_matches(text_of(module), "store atomic"), 2);

	((unary *)compile(module))(24);
	ck_assert_uint_eq(bctr_base()[calls], 1);
	ck_assert_uint_eq(bctr_read(bytes), 24);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_block_of_the_hosts_own);
	tcase_add_test(tests,
		       scopes_have_their_group_and_parent_and_are_released);
	tcase_add_test(tests, modules_come_and_go_in_the_same_slots);
	tcase_add_test(tests, blocks_have_their_source_lines);
	tcase_add_test(tests, a_group_that_is_off_changes_nothing);
	tcase_add_test(tests, an_error_changes_nothing);
	tcase_add_test(tests, bad_arguments_are_refused);
	tcase_add_test(tests, a_count_in_the_hosts_own_ir);
	add_code_tests(tests);
	add_ending_tests(tests);
	add_random_tests(tests);
	add_shape_tests(tests);
}
