// SPDX-License-Identifier: MIT
#include "jit.h"
#include "profile.h"

#include <err.h>
#include <glob.h>
#include <limits.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>

static void must(LLVMErrorRef error)
{
	if (error)
		errx(1, "%s", LLVMGetErrorMessage(error));
}

/* A JIT's default, the large code model, would slow down counts in globals. */
static LLVMTargetMachineRef new_machine(void)
{
	char *triple = LLVMGetDefaultTargetTriple(), *message;
	LLVMTargetMachineRef machine;
	LLVMTargetRef target;

	if (LLVMGetTargetFromTriple(triple, &target, &message))
		errx(1, "%s", message);
	machine = LLVMCreateTargetMachine(target, triple, "", "",
					  LLVMCodeGenLevelDefault, LLVMRelocPIC,
					  LLVMCodeModelSmall);
	LLVMDisposeMessage(triple);
	return machine;
}

static LLVMOrcLLJITRef new_orc(void)
{
	LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
	LLVMOrcDefinitionGeneratorRef libc;
	LLVMOrcLLJITRef orc;

	LLVMInitializeNativeTarget();
	LLVMInitializeNativeAsmPrinter();
	LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
		builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(
				 new_machine()));
	must(LLVMOrcCreateLLJIT(&orc, builder));
	must(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&libc, 0,
								  NULL, NULL));
	LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(orc), libc);
	return orc;
}

/* As clang -O2 does. */
static void optimise(LLVMModuleRef module)
{
	LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
	LLVMTargetMachineRef machine = new_machine();

	LLVMPassBuilderOptionsSetSLPVectorization(options, true);
	must(LLVMRunPasses(module, "default<O2>", machine, options));
	LLVMDisposeTargetMachine(machine);
	LLVMDisposePassBuilderOptions(options);
}

/* Returns its profile. */
static void *add_module(const struct jit *jit, const char *path)
{
	LLVMOrcThreadSafeContextRef context =
		LLVMOrcCreateNewThreadSafeContext();
	LLVMMemoryBufferRef bitcode;
	LLVMModuleRef module;
	char *message;
	void *profile;

	if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &message))
		errx(1, "%s: %s", path, message);
	if (LLVMParseBitcodeInContext2(
		    LLVMOrcThreadSafeContextGetContext(context), bitcode,
		    &module))
		errx(1, "%s is not bitcode", path);
	LLVMDisposeMemoryBuffer(bitcode);

	profile = jit->instrument ? jit->instrument(module) : NULL;
	if (LLVMVerifyModule(module, LLVMPrintMessageAction, NULL))
		errx(1, "%s does not verify", path);
	if (jit->optimise)
		optimise(module);
	must(LLVMOrcLLJITAddLLVMIRModule(
		jit->orc, LLVMOrcLLJITGetMainJITDylib(jit->orc),
		LLVMOrcCreateNewThreadSafeModule(module, context)));
	LLVMOrcDisposeThreadSafeContext(context);
	return profile;
}

void *jit_find(const struct jit *jit, const char *name)
{
	LLVMOrcExecutorAddress address;

	must(LLVMOrcLLJITLookup(jit->orc, &address, name));
	return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

void jit_load(struct jit *jit)
{
	char pattern[PATH_MAX];
	glob_t files;

	snprintf(pattern, sizeof(pattern), "%s/*.bc", jit->folder);
	if (glob(pattern, 0, NULL, &files) || files.gl_pathc > MAX_MODULES)
		errx(1, "%s must be 1 to %d files", pattern, MAX_MODULES);
	jit->orc = new_orc();
	for (size_t i = 0; i < files.gl_pathc; i++)
		jit->profiles[i] = add_module(jit, files.gl_pathv[i]);
	globfree(&files);
	jit->zlib = (struct zlib){ jit_find(jit, "compress2"),
				   jit_find(jit, "uncompress"),
				   jit_find(jit, "crc32"),
				   jit_find(jit, "adler32") };
}

void jit_free(struct jit *jit)
{
	must(LLVMOrcDisposeLLJIT(jit->orc));
	for (size_t i = 0; i < MAX_MODULES; i++)
		release_profile(jit->profiles[i]);
}
