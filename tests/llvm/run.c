// SPDX-License-Identifier: MIT
#include "tests/llvm/run.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

/* Each test is a process. What it makes stays reachable until that ends. */
static LLVMOrcThreadSafeContextRef context;
static struct bctr_snapshot *rows;
static void *volatile kept[1000];
static size_t n_kept;

static void must(LLVMErrorRef error)
{
	ck_assert_msg(!error, "%s", LLVMGetErrorMessage(error));
}

LLVMModuleRef parse(const char *text)
{
	LLVMModuleRef module;
	char *message;

	context = context ?: LLVMOrcCreateNewThreadSafeContext();
	if (LLVMParseIRInContext(LLVMOrcThreadSafeContextGetContext(context),
				 LLVMCreateMemoryBufferWithMemoryRangeCopy(
					 text, strlen(text), "test"),
				 &module, &message))
		ck_abort_msg("%s", message);
	return module;
}

static void verify(LLVMModuleRef module)
{
	ck_assert(!LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));
}

LLVMModuleRef instrumented(const char *text)
{
	LLVMModuleRef module = parse(text);
	struct bctr_llvm_profile *profile;

	verify(module);
	assert_ok(bctr_llvm_instrument(module, NULL, &profile));
	kept[n_kept++] = profile;
	verify(module);
	return module;
}

void optimise(LLVMModuleRef module)
{
	LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();

	must(LLVMRunPasses(module, "default<O2>", NULL, options));
	LLVMDisposePassBuilderOptions(options);
}

void *compile(LLVMModuleRef module)
{
	LLVMOrcDefinitionGeneratorRef process;
	LLVMOrcLLJITRef jit;
	void *code;

	verify(module);
	LLVMInitializeNativeTarget();
	LLVMInitializeNativeAsmPrinter();
	LLVMInitializeNativeAsmParser();
	must(LLVMOrcCreateLLJIT(&jit, NULL));
	kept[n_kept++] = jit;
	must(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&process, 0,
								  NULL, NULL));
	LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit), process);
	must(LLVMOrcLLJITAddLLVMIRModule(
		jit, LLVMOrcLLJITGetMainJITDylib(jit),
		LLVMOrcCreateNewThreadSafeModule(module, context)));
	must(LLVMOrcLLJITLookup(jit, (LLVMOrcExecutorAddress *)&code, "f"));
	return code;
}

const char *text_of(LLVMModuleRef module)
{
	static char *text;

	LLVMDisposeMessage(text);
	text = LLVMPrintModuleToString(module);
	return text;
}

void take_rows(void)
{
	bctr_snapshot_free(rows);
	assert_ok(bctr_snapshot_take(NULL, &rows));
}

const struct bctr_snapshot *scope_of(const char *function)
{
	const struct bctr_snapshot *scope, *newest = NULL;

	for (size_t i = 0; (scope = bctr_snapshot_scope(rows, i)); i++)
		if (!strcmp(bctr_snapshot_get_scope_info(scope)->name,
			    function))
			newest = scope;
	return newest;
}

uint64_t count_of(const char *function, const char *name, const char *label)
{
	const struct bctr_counter *row;

	ck_assert_msg(scope_of(function), "%s has no rows", function);
	row = bctr_snapshot_find_cell(scope_of(function), "llvm", name, label);
	return row ? row->total : 0;
}

bool is_exact(const char *function)
{
	const struct bctr_counter *row;

	for (size_t i = 0; (row = bctr_snapshot_counter(scope_of(function), i));
	     i++)
		if (row->flags & BCTR_COUNTER_INEXACT)
			return false;
	return true;
}

uint64_t probes_run(void)
{
	return must_find(rows, "llvm", "probes")->total;
}

void assert_rows(const char *function, const char *expected)
{
	const struct bctr_counter *row;
	char wanted[1000], found[100];
	size_t n = 0;

	take_rows();
	ck_assert_msg(scope_of(function), "%s has no rows", function);
	ck_assert(is_exact(function));
	/* It would be, had a thread counted with no block. */
	ck_assert(!(must_find(rows, "llvm", "probes")->flags &
		    BCTR_COUNTER_INEXACT));
	snprintf(wanted, sizeof(wanted), " %s ", expected);
	while ((row = bctr_snapshot_counter(scope_of(function), n))) {
		snprintf(found, sizeof(found), " %s=%lu ",
			 row->label ?: row->name, row->total);
		assert_contains(wanted, found);
		n++;
	}
	ck_assert_uint_eq(n, count_matches(expected, "="));
}
