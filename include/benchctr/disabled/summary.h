/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_snapshot_summarize(const struct bctr_snapshot *snapshot,
					uint32_t flags, bctr_summary_fn visit,
					void *arg),
	    0);
BCTR_GIVES_(int bctr_summary_quantile(const struct bctr_summary *summary,
				      double q, uint64_t *value),
	    (BCTR_CLEAR_(value), BCTR_NO_DATA_));
