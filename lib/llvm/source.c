// SPDX-License-Identifier: MIT
/* Names, files and lines, from the IR and its debug info. */
#include "lib/llvm/plan.h"

#include <benchctr/counter.h>
#include <benchctr/scope.h>

#define DEFAULT_GROUP "llvm"
#define UNNAMED "(unnamed)"

/* Of a function or an instruction. NULL if it has no line. */
static const char *file_of(LLVMValueRef value, char file[BCTR_MAX_NAME + 1])
{
	unsigned int length = 0;
	const char *name;

	if (!value || !LLVMGetDebugLocLine(value))
		return NULL;
	name = LLVMGetDebugLocFilename(value, &length);
	if (!length)
		return NULL;
	snprintf(file, BCTR_MAX_NAME + 1, "%.*s", (int)length, name);
	return file;
}

static const char *name_of(LLVMValueRef function)
{
	size_t length;
	const char *name = LLVMGetValueName2(function, &length);

	return length ? name : UNNAMED;
}

int bctr_plan_scope(const struct module *module, LLVMValueRef function,
		    struct bctr_scope **scope)
{
	char file[BCTR_MAX_NAME + 1];
	BCTR_SIZED(bctr_scope_options, where, .parent = module->options.parent,
		   .file = file_of(function, file),
		   .line = LLVMGetDebugLocLine(function));

	return bctr_scope_new(module->options.group ?: DEFAULT_GROUP,
			      name_of(function), &where, scope);
}

/* Phis and notes for the debugger have the lines of declarations. */
static LLVMValueRef first_with_line(LLVMBasicBlockRef block)
{
	for_each_instruction(insn, block)
		if (!LLVMIsAPHINode(insn) && !LLVMIsADbgInfoIntrinsic(insn) &&
		    LLVMGetDebugLocLine(insn))
			return insn;
	return NULL;
}

int bctr_plan_describe(const struct function *function,
		       struct bctr_graph *graph)
{
	char file[BCTR_MAX_NAME + 1];
	int err = 0;

	for (uint32_t i = 0; i < function->n_blocks && !err; i++) {
		LLVMBasicBlockRef block = function->blocks[i].ir;
		const char *name = LLVMGetBasicBlockName(block);
		LLVMValueRef first = first_with_line(block);

		err = bctr_graph_describe(
			graph, i, *name ? name : NULL, file_of(first, file),
			first ? LLVMGetDebugLocLine(first) : 0);
	}
	return err;
}

int bctr_plan_weigh(const struct module *module, struct function *function,
		    struct bctr_graph *graph)
{
	int fit = bctr_graph_weigh(graph, module->options.weights,
				   module->options.group ?: DEFAULT_GROUP,
				   name_of(function->ir));

	if (fit < 0)
		return fit;
	function->fit = fit;
	return 0;
}
