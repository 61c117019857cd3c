// SPDX-License-Identifier: MIT
/* Frames that do not return, or return twice. */
#include "tests/llvm/run.h"

#include <sched.h>

/* @f comes first, so the doubt about @inner has to spread back to it. */
START_TEST(a_thread_ends_three_calls_deep)
{
	void *(*f)(void *) = compile(
		instrumented("declare void @pthread_exit(i8*)\n"
			     "define i8* @f(i8* %p) {\n"
			     "entry: br label %loop\n"
			     "loop: %i = phi i64 [0, %entry], [%j, %next]\n"
			     "  call void @middle(i64 %i)\n"
			     "  br label %next\n"
			     "next: %j = add i64 %i, 1\n"
			     "  %c = icmp ult i64 %j, 100\n"
			     "  br i1 %c, label %loop, label %end\n"
			     "end: ret i8* null }\n"
			     "define internal void @middle(i64 %i) {\n"
			     "entry: call void @inner(i64 %i)\n"
			     "  ret void }\n"
			     "define internal void @inner(i64 %i) {\n"
			     "entry: %c = icmp eq i64 %i, 9\n"
			     "  br i1 %c, label %out, label %back\n"
			     "out: call void @pthread_exit(i8* null)\n"
			     "  unreachable\n"
			     "back: ret void }\n"));

	run_thread(f, NULL);
	assert_rows("f", "entries=1 entry=1 loop=10 next=9 (unfinished)=1 "
			 "entry->loop=1 loop->next=9 next->loop=9 "
			 "loop->(unfinished)=1");
	assert_rows("inner", "entries=10 entry=10 out=1 back=9 entry->out=1 "
			     "entry->back=9");
}
END_TEST

START_TEST(an_exception_passes_a_cleanup_and_a_call)
{
	unary *f = compile(instrumented(
		EXCEPTIONS
		"define void @cleans(i1 %c)" PERSONALITY "{\n"
		"entry: invoke void @throw_if(i1 %c) to label %ok unwind label %pad\n"
		"pad: %e = landingpad {i8*, i32} cleanup\n"
		"  resume {i8*, i32} %e\n"
		"ok: ret void }\n"
		"define void @passes(i1 %c) {\n"
		"entry: call void @cleans(i1 %c)\n"
		"  br label %ok\n"
		"ok: ret void }\n"
		"define i64 @f(i64 %x)" PERSONALITY "{\n"
		"entry: %c = trunc i64 %x to i1\n"
		"  invoke void @passes(i1 %c) to label %ok unwind label %pad\n"
		"pad: %e = landingpad {i8*, i32} catch i8* null\n"
		"  %p = extractvalue {i8*, i32} %e, 0\n"
		"  call i8* @__cxa_begin_catch(i8* %p)\n"
		"  call void @__cxa_end_catch()\n"
		"  br label %ok\n"
		"ok: %r = phi i64 [0, %entry], [1, %pad]\n"
		"  ret i64 %r }\n"));

	ck_assert_int_eq(f(0) + f(1) + f(2) + f(3) + f(4), 2);
	assert_rows("f", "entries=5 entry=5 pad=2 ok=5 entry->pad=2 "
			 "entry->ok=3 pad->ok=2");
	assert_rows("passes", "entries=5 entry=5 ok=3 (unfinished)=2 "
			      "entry->ok=3 entry->(unfinished)=2");
	assert_rows("cleans",
		    "entries=5 entry=5 pad=2 ok=3 entry->pad=2 entry->ok=3");
}
END_TEST

START_TEST(a_second_return_says_that_it_is_inexact)
{
	unary *f = compile(
		instrumented("declare i32 @_setjmp(i8*) returns_twice\n"
			     "declare void @_longjmp(i8*, i32) noreturn\n"
			     "define i64 @f(i64 %x) {\n"
			     "entry: %state = alloca i8, i32 1024, align 16\n"
			     "  %r = call i32 @_setjmp(i8* %state)\n"
			     "  %c = icmp eq i32 %r, 0\n"
			     "  br i1 %c, label %first, label %second\n"
			     "first: call void @_longjmp(i8* %state, i32 1)\n"
			     "  unreachable\n"
			     "second: ret i64 2 }\n"));

	ck_assert_int_eq(f(0), 2);
	take_rows();
	ck_assert(!is_exact("f"));
	ck_assert_uint_eq(count_of("f", "entries", NULL), 1);
	ck_assert_uint_eq(count_of("f", "blocks", "first"), 1);
	ck_assert_uint_eq(count_of("f", "blocks", "second"), 1);
}
END_TEST

/* The optimiser must not keep the count in a register, or put it off. */
START_TEST(an_endless_loop_is_seen_as_it_runs)
{
	LLVMModuleRef module = instrumented("define i8* @f(i8* %p) {\n"
					    "entry: br label %loop\n"
					    "loop: br label %loop }\n");

	optimise(module);
	start_thread(compile(module), NULL);
	do {
		sched_yield();
		take_rows();
	} while (probes_run() < 1000);
	ck_assert_uint_eq(count_of("f", "entries", NULL), 1);
	ck_assert_uint_eq(count_of("f", "blocks", "(unfinished)"), 1);
	ck_assert_uint_ge(count_of("f", "blocks", "loop"), 999);
}
END_TEST

void add_ending_tests(TCase *tests)
{
	tcase_add_test(tests, a_thread_ends_three_calls_deep);
	tcase_add_test(tests, an_exception_passes_a_cleanup_and_a_call);
	tcase_add_test(tests, a_second_return_says_that_it_is_inexact);
	tcase_add_test(tests, an_endless_loop_is_seen_as_it_runs);
}
