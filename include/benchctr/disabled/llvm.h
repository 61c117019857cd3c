/* SPDX-License-Identifier: MIT */
/* The module stays as it is, and no base is built. */
BCTR_GIVES_(int bctr_llvm_build_base(struct LLVMOpaqueBuilder *builder,
				     struct LLVMOpaqueValue **base),
	    BCTR_CLEAR_(base));
BCTR_NOTHING_(void bctr_llvm_build_add(struct LLVMOpaqueBuilder *builder,
				       struct LLVMOpaqueValue *base, bctr_id id,
				       struct LLVMOpaqueValue *amount));
BCTR_GIVES_(int bctr_llvm_instrument(struct LLVMOpaqueModule *module,
				     const struct bctr_llvm_options *options,
				     struct bctr_llvm_profile **profile),
	    BCTR_HANDLE_(bctr_llvm_profile, profile));
BCTR_GIVES_(uint32_t bctr_llvm_profile_fits(
		    const struct bctr_llvm_profile *profile, enum bctr_fit fit),
	    0);
BCTR_NOTHING_(void bctr_llvm_profile_free(struct bctr_llvm_profile *profile));
