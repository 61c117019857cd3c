/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_scope_new(const char *group, const char *name,
			       const struct bctr_scope_options *options,
			       struct bctr_scope **scope),
	    BCTR_HANDLE_(bctr_scope, scope));
BCTR_GIVES_(int bctr_scope_release(struct bctr_scope *scope), 0);
BCTR_GIVES_(int bctr_scope_register(struct bctr_scope *scope, const char *name,
				    bctr_id *id),
	    BCTR_CLEAR_(id));
BCTR_GIVES_(int bctr_scope_family_register(
		    struct bctr_scope *scope, const char *name, uint32_t n,
		    const struct bctr_family_options *options,
		    struct bctr_family *family),
	    BCTR_CLEAR_(family));
BCTR_GIVES_(int bctr_scope_type_profile_register(
		    struct bctr_scope *scope, const char *name,
		    const struct bctr_type_profile_options *options,
		    struct bctr_type_profile *profile),
	    BCTR_CLEAR_(profile));
BCTR_GIVES_(int bctr_scope_locate(struct bctr_scope *scope, bctr_id id,
				  const char *file, uint32_t line),
	    0);
BCTR_GIVES_(int bctr_scope_set_code(struct bctr_scope *scope, const void *code,
				    size_t size),
	    0);
BCTR_GIVES_(int bctr_scope_read(struct bctr_scope *scope, uint64_t *counts,
				size_t n),
	    BCTR_CLEAR_N_(counts, n));
BCTR_GIVES_(
	int bctr_type_profile_reset(const struct bctr_type_profile *profile),
	0);
