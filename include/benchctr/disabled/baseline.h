/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_baseline_new(const struct bctr_snapshot_options *options,
				  struct bctr_baseline **baseline),
	    BCTR_HANDLE_(bctr_baseline, baseline));
BCTR_GIVES_(int bctr_thread_baseline_new(
		    const struct bctr_snapshot_options *options,
		    struct bctr_baseline **baseline),
	    BCTR_HANDLE_(bctr_baseline, baseline));
BCTR_NOTHING_(void bctr_baseline_free(struct bctr_baseline *baseline));
BCTR_GIVES_(int bctr_baseline_reset(struct bctr_baseline *baseline), 0);
BCTR_GIVES_(int bctr_baseline_pause(struct bctr_baseline *baseline), 0);
BCTR_GIVES_(int bctr_baseline_resume(struct bctr_baseline *baseline), 0);
BCTR_GIVES_(int bctr_baseline_snapshot(const struct bctr_baseline *baseline,
				       struct bctr_snapshot **snapshot),
	    BCTR_HANDLE_(bctr_snapshot, snapshot));
