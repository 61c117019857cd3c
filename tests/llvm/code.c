// SPDX-License-Identifier: MIT
/* What the counts cost: where probes go, and what LLVM makes of them. */
#include "tests/llvm/run.h"

#include <llvm-c/TargetMachine.h>
#include <stdlib.h>

#define LOOP                                            \
	"define i64 @f(i64 %n) {\n"                     \
	"entry: br label %head\n"                       \
	"head: %i = phi i64 [0, %entry], [%j, %tail]\n" \
	"  %j = call i64 @next(i64 %i)\n"               \
	"  %c = icmp ult i64 %i, 10\n"                  \
	"  br i1 %c, label %rare, label %often\n"       \
	"rare: br label %tail\n"                        \
	"often: br label %tail\n"                       \
	"tail: %more = icmp ult i64 %j, %n\n"           \
	"  br i1 %more, label %head, label %end\n"      \
	"end: ret i64 %j }\n"
#define NEXT(linkage)                              \
	"define " linkage " i64 @next(i64 %i) {\n" \
	"entry: %j = add i64 %i, 1\n"              \
	"  ret i64 %j }\n"

/* One for each way round the loop and one for the call, and one in @next. */
START_TEST(probes_are_the_fewest)
{
	LLVMModuleRef module = instrumented(LOOP NEXT("internal"));

	ck_assert_uint_eq(count_matches(text_of(module), "store atomic"), 4);
	/* Only @f can be the first that a thread enters. */
	ck_assert_uint_eq(count_matches(text_of(module), "\nattach:"), 1);
}
END_TEST

START_TEST(a_function_that_can_be_replaced_may_not_return)
{
	LLVMModuleRef module = instrumented(LOOP NEXT("weak"));

	ck_assert_uint_eq(count_matches(text_of(module), "store atomic"), 5);
	ck_assert_uint_eq(count_matches(text_of(module), "\nattach:"), 2);
}
END_TEST

/* Three probes are needed, and the hot path need pass only one. */
START_TEST(weights_keep_probes_off_the_hot_path)
{
	char text[700];

	snprintf(text, sizeof(text),
		 "define i64 @f(i64 %%x) {\n"
		 "entry: %%a = icmp ult i64 %%x, 1\n"
		 "  br i1 %%a, label %%p, label %%q, !prof !0\n"
		 "p: br label %%middle\n"
		 "q: br label %%middle\n"
		 "middle: %%b = icmp ult i64 %%x, 1\n"
		 "  br i1 %%b, label %%r, label %%s, !prof !0\n"
		 "r: ret i64 0\n"
		 "s: ret i64 1 }\n"
		 "!0 = !{!\"branch_weights\", i32 %d, i32 %d}\n",
		 _i ? 1 : 99, _i ? 99 : 1);
	ck_assert_int_eq(((unary *)compile(instrumented(text)))(_i), _i);
	take_rows();
	ck_assert_uint_eq(probes_run(), 1);
}
END_TEST

#if defined(__x86_64__)
START_TEST(a_count_is_one_memory_add)
{
	LLVMModuleRef module = instrumented(LOOP NEXT("internal"));
	LLVMTargetMachineRef machine;
	LLVMMemoryBufferRef listing;
	LLVMTargetRef target;
	char *message, *text;

	LLVMInitializeNativeTarget();
	LLVMInitializeNativeAsmPrinter();
	ck_assert(
		!LLVMGetTargetFromTriple(LLVM_HOST_TRIPLE, &target, &message));
	machine = LLVMCreateTargetMachine(target, LLVM_HOST_TRIPLE, "", "",
					  LLVMCodeGenLevelDefault, LLVMRelocPIC,
					  LLVMCodeModelSmall);
	ck_assert(!LLVMTargetMachineEmitToMemoryBuffer(
		machine, module, LLVMAssemblyFile, &message, &listing));
	text = strndup(LLVMGetBufferStart(listing), LLVMGetBufferSize(listing));
	ck_assert_uint_eq(count_matches(text, "\tincq\t") -
				  count_matches(text, "\tincq\t%"),
			  4);
	ck_assert_uint_eq(count_matches(text, "\tmovq\t%fs:"), 3);
	ck_assert_uint_eq(count_matches(text, "lock"), 0);
	free(text);
	LLVMDisposeMemoryBuffer(listing);
	LLVMDisposeTargetMachine(machine);
}
END_TEST
#endif

static void *count_to_a_million(void *f)
{
	ck_assert_int_eq(((unary *)f)(1000000), 1000000);
	return NULL;
}

START_TEST(threads_need_no_attach)
{
	void *f = compile(instrumented(LOOP NEXT("internal")));
	pthread_t other = start_thread(count_to_a_million, f);

	run_thread(count_to_a_million, f);
	join_thread(other);
	assert_rows("next", "entries=2000000 entry=2000000");
	ck_assert_uint_eq(count_of("f", "blocks", "rare"), 20);
}
END_TEST

static void *multiply(void *f)
{
	ck_assert(((double (*)(double, long, double))f)(1.5, 3, 4) == 18);
	return NULL;
}

START_TEST(a_threads_first_call_keeps_its_arguments)
{
	run_thread(multiply,
		   compile(instrumented(
			   "define double @f(double %a, i64 %n, double %b) {\n"
			   "entry: %m = sitofp i64 %n to double\n"
			   "  %p = fmul double %a, %m\n"
			   "  %q = fmul double %p, %b\n"
			   "  ret double %q }\n")));
	assert_rows("f", "entries=1 entry=1");
}
END_TEST

void add_code_tests(TCase *tests)
{
	tcase_add_test(tests, probes_are_the_fewest);
	tcase_add_test(tests, a_function_that_can_be_replaced_may_not_return);
	tcase_add_loop_test(tests, weights_keep_probes_off_the_hot_path, 0, 2);
#if defined(__x86_64__)
	tcase_add_test(tests, a_count_is_one_memory_add);
#endif
	tcase_add_test(tests, threads_need_no_attach);
	tcase_add_test(tests, a_threads_first_call_keeps_its_arguments);
}
