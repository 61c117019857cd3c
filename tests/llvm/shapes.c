// SPDX-License-Identifier: MIT
/* Terminators and functions that a careless probe would break. */
#include "tests/llvm/run.h"

#include <stdlib.h>

/* Both ways to `join` are critical edges, and the hot ones go through `rest`.
 */
START_TEST(a_switch_with_many_ways_to_one_phi)
{
	unary *f = compile(instrumented(
		"define i64 @f(i64 %x) {\n"
		"entry: switch i64 %x, label %rest [i64 1, label %join\n"
		"  i64 2, label %join i64 3, label %join], !prof !0\n"
		"rest: %c = icmp eq i64 %x, 4\n"
		"  br i1 %c, label %join, label %last, !prof !1\n"
		"last: br label %join\n"
		"join: %r = phi i64 [10, %entry], [10, %entry], [20, %rest],\n"
		"  [10, %entry], [30, %last]\n"
		"  ret i64 %r }\n"
		"!0 = !{!\"branch_weights\", i32 99, i32 1, i32 1, i32 1}\n"
		"!1 = !{!\"branch_weights\", i32 1, i32 99}\n"));

	ck_assert_int_eq(f(1) + f(2) + f(3) + f(4) + f(5) + f(6), 110);
	assert_rows("f",
		    "entries=6 entry=6 rest=3 last=2 join=6 entry->join=3 "
		    "entry->rest=3 rest->join=1 rest->last=2 last->join=2");
	ck_assert_uint_eq(probes_run(), 6);
}
END_TEST

#if defined(__x86_64__)
#if LLVM_VERSION_MAJOR < 15
#define GOTO_OPERANDS(x) "\"r,X\"(i64 " x ", i8* blockaddress(@f, %odd))"
#else
#define GOTO_OPERANDS(x) "\"r,!i\"(i64 " x ")"
#endif
#define GOTO_ODD(x)                                                                 \
	"callbr void asm sideeffect \"testq $$1, $0; jnz ${1:l}\", " GOTO_OPERANDS( \
		x)

START_TEST(asm_goto)
{
	unary *f = compile(instrumented(
		"define i64 @f(i64 %x) {\n"
		"entry: " GOTO_ODD(
			"%x") " to label %even [label %odd]\n"
			      "even: %half = lshr i64 %x, 1\n" GOTO_ODD(
				      "%half") " to label %four [label %odd]\n"
					       "four: ret i64 4\n"
					       "odd: %r = phi i64 [1, %entry], [2, %even]\n"
					       "  ret i64 %r }\n"));

	ck_assert_int_eq(f(1) + f(3) + f(5) + f(2) + f(6) + f(4), 11);
	assert_rows("f", "entries=6 entry=6 even=3 four=1 odd=5 entry->odd=3 "
			 "entry->even=3 even->odd=2 even->four=1");
}
END_TEST
#endif

/* With a frame for each, the calls would overflow the stack. */
START_TEST(a_tail_call_stays_one)
{
	unary *f =
		compile(instrumented("define i64 @f(i64 %n) {\n"
				     "entry: %c = icmp eq i64 %n, 0\n"
				     "  br i1 %c, label %done, label %again\n"
				     "again: %m = sub i64 %n, 1\n"
				     "  %r = musttail call i64 @f(i64 %m)\n"
				     "  ret i64 %r\n"
				     "done: ret i64 7 }\n"));

	ck_assert_int_eq(f(5000000), 7);
	assert_rows("f", "entries=5000001 entry=5000001 again=5000000 done=1 "
			 "entry->again=5000000 entry->done=1");
}
END_TEST

/* Left as it was, the optimiser would drop one call and merge the others. */
START_TEST(a_function_that_wrote_no_memory)
{
	LLVMModuleRef module = instrumented(
		"define i64 @pure(i64 %x) readnone nounwind willreturn noinline speculatable {\n"
		"entry: ret i64 %x }\n"
		"define i64 @f(i64 %x) readnone nounwind willreturn {\n"
		"entry: %a = call i64 @pure(i64 %x) readnone\n"
		"  %b = call i64 @pure(i64 %x)\n"
		"  %unused = call i64 @pure(i64 1)\n"
		"  %r = add i64 %a, %b\n"
		"  ret i64 %r }\n");

	optimise(module);
	ck_assert_int_eq(((unary *)compile(module))(2), 4);
	assert_rows("pure", "entries=3 entry=3");
}
END_TEST

START_TEST(some_functions_are_left_alone)
{
	static const char *const kinds[] = {
		"define void @f() naked { unreachable }",
		"define void @f() noprofile { ret void }",
		"define available_externally void @f() { ret void }",
		"declare void @f()",
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		char *before = strdup(text_of(parse(kinds[i])));

		ck_assert_str_eq(text_of(instrumented(kinds[i])), before);
		free(before);
	}
}
END_TEST

START_TEST(allocas_stay_in_the_first_block)
{
	LLVMModuleRef module =
		instrumented("define i64 @f(i64 %n) {\n"
			     "entry: %sized = alloca i64, i64 %n\n"
			     "  %fixed = alloca i64\n"
			     "  store i64 %n, i64* %fixed\n"
			     "  br label %end\n"
			     "dead: br label %end\n"
			     "end: %r = load i64, i64* %fixed\n"
			     "  ret i64 %r }\n");

	assert_contains(text_of(module), "{\nprologue:\n  %fixed = alloca");
	ck_assert_int_eq(((unary *)compile(module))(3), 3);
	assert_rows("f", "entries=1 entry=1 end=1 entry->end=1");
}
END_TEST

void add_shape_tests(TCase *tests)
{
	tcase_add_test(tests, a_switch_with_many_ways_to_one_phi);
#if defined(__x86_64__)
	tcase_add_test(tests, asm_goto);
#endif
	tcase_add_test(tests, a_tail_call_stays_one);
	tcase_add_test(tests, a_function_that_wrote_no_memory);
	tcase_add_test(tests, some_functions_are_left_alone);
	tcase_add_test(tests, allocas_stay_in_the_first_block);
}
