/* SPDX-License-Identifier: MIT */
/* IR as text, through the library and LLVM's verifier, into a JIT. */
#ifndef TESTS_LLVM_RUN_H
#define TESTS_LLVM_RUN_H

#include "tests/support/support.h"

#include <benchctr/llvm.h>
#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>

/* @throw_if(i1), and what a landing pad needs. libLLVM brings C++'s runtime. */
#define EXCEPTIONS                                                  \
	"@_ZTIi = external constant i8\n"                           \
	"declare i8* @__cxa_allocate_exception(i64)\n"              \
	"declare void @__cxa_throw(i8*, i8*, i8*)\n"                \
	"declare i8* @__cxa_begin_catch(i8*) nounwind willreturn\n" \
	"declare void @__cxa_end_catch() nounwind willreturn\n"     \
	"declare i32 @__gxx_personality_v0(...)\n"                  \
	"define void @throw_if(i1 %c) {\n"                          \
	"entry: br i1 %c, label %yes, label %no\n"                  \
	"yes: %e = call i8* @__cxa_allocate_exception(i64 4)\n"     \
	"  call void @__cxa_throw(i8* %e, i8* @_ZTIi, i8* null)\n"  \
	"  unreachable\n"                                           \
	"no: ret void }\n"
#define PERSONALITY " personality i32 (...)* @__gxx_personality_v0 "

typedef long unary(long);

LLVMModuleRef parse(const char *text);
LLVMModuleRef instrumented(const char *text);
void optimise(LLVMModuleRef module);

/* Takes the module, and gives its function @f. */
void *compile(LLVMModuleRef module);

/* Good until the next call. */
const char *text_of(LLVMModuleRef module);

/* These read the snapshot that take_rows() took last. */
void take_rows(void);
const struct bctr_snapshot *scope_of(const char *function); /* or NULL */
uint64_t count_of(const char *function, const char *name, const char *label);
bool is_exact(const char *function);
uint64_t probes_run(void);

/* The function's rows are exact and just these, as in "entries=1 a=2 a->b=1".
 */
void assert_rows(const char *function, const char *expected);

void add_code_tests(TCase *tests);
void add_ending_tests(TCase *tests);
void add_random_tests(TCase *tests);
void add_shape_tests(TCase *tests);

#endif
