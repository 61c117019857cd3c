// SPDX-License-Identifier: MIT
/* The rounds of plan.h in their order, and the life of a module's scopes. */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/llvm/plan.h"

#include <benchctr/scope.h>
#include <benchctr/stub.h>
#include <stdlib.h>

struct bctr_llvm_profile {
	uint32_t n_fits[BCTR_FIT_WHOLE + 1];
	uint32_t n_scopes;
	struct bctr_scope *scopes[];
};

/* The first is a copy, for inlining, of code that is elsewhere. */
static bool is_profiled(LLVMValueRef function)
{
	return LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage &&
	       !bctr_ir_has_attribute(function, "naked") &&
	       !bctr_ir_has_attribute(function, "noprofile");
}

static int list_functions(struct module *module, LLVMModuleRef ir)
{
	size_t most = 1, length;

	for_each_function(function, ir)
		most++;
	module->functions = calloc(most, sizeof(*module->functions));
	module->index = calloc(most, sizeof(*module->index));
	if (!module->functions || !module->index)
		return bctr_fail_memory("a module's functions");
	for_each_function(function, ir) {
		uint32_t i = module->n_functions;

		if (LLVMIsDeclaration(function))
			continue;
		if (!LLVMGetFirstBasicBlock(function))
			return bctr_fail(EINVAL,
					 "the body of %s has not been read yet",
					 LLVMGetValueName2(function, &length));
		module->functions[i].ir = function;
		module->functions[i].is_profiled = is_profiled(function);
		module->index[i] = (struct numbered){ function, i };
		module->n_functions++;
	}
	bctr_ir_sort(module->index, module->n_functions);
	return 0;
}

static int plan_functions(const struct module *module,
			  struct bctr_llvm_profile **result)
{
	struct bctr_llvm_profile *profile = calloc(
		1, sizeof(*profile) +
			   module->n_functions * sizeof(struct bctr_scope *));
	int err = 0;

	if (!profile)
		return bctr_fail_memory("a module's profile");
	for (uint32_t i = 0; i < module->n_functions && !err; i++) {
		struct function *function = &module->functions[i];
		struct bctr_scope *scope = NULL;

		if (function->is_profiled)
			err = bctr_plan_scope(module, function->ir, &scope);
		if (!scope)
			continue;
		profile->scopes[profile->n_scopes++] = scope;
		err = bctr_plan_function(module, function, scope);
		profile->n_fits[function->fit]++;
	}
	if (err)
		bctr_llvm_profile_free(profile);
	else
		*result = profile;
	return err;
}

static void free_plan(const struct module *module)
{
	for (uint32_t i = 0; i < module->n_functions; i++) {
		const struct function *function = &module->functions[i];

		bctr_probes_free(function->probes);
		free(function->blocks);
		free(function->edges);
		free(function->index);
	}
	free(module->functions);
	free(module->index);
}

int bctr_llvm_instrument(LLVMModuleRef ir,
			 const struct bctr_llvm_options *options,
			 struct bctr_llvm_profile **profile)
{
	struct module module = { 0 };
	int err;

	if (!profile)
		return bctr_fail_null("the place for the profile");
	*profile = NULL;
	if (!ir)
		return bctr_fail_null("the module");
	err = bctr_read_sized(&module.options, options, arg, "LLVM options");
	if (!err && !module.options.build_base)
		err = bctr_tls_offset(&module.tls_offset);
	err = err ?: list_functions(&module, ir);
	err = err ?: bctr_plan_calls(&module);
	err = err ?: plan_functions(&module, profile);
	if (*profile && (*profile)->n_scopes)
		bctr_rewrite_module(&module);
	free_plan(&module);
	return err;
}

uint32_t bctr_llvm_profile_fits(const struct bctr_llvm_profile *profile,
				enum bctr_fit fit)
{
	return profile && (unsigned int)fit <= BCTR_FIT_WHOLE ?
		       profile->n_fits[fit] :
		       0;
}

void bctr_llvm_profile_free(struct bctr_llvm_profile *profile)
{
	for (uint32_t i = 0; profile && i < profile->n_scopes; i++)
		bctr_scope_release(profile->scopes[i]);
	free(profile);
}
