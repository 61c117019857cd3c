/* SPDX-License-Identifier: MIT */
/* Others' counters are still there, so to find none would be untrue. */
BCTR_GIVES_(int bctr_outside_process(
		    int32_t pid, const struct bctr_outside_options *options),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_outside_core(const char *path,
				  const struct bctr_outside_options *options),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_outside_stores(const char *output,
				    const struct bctr_outside_options *options),
	    BCTR_REFUSED_);
