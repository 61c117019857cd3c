/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_snapshot_take(const struct bctr_snapshot_options *options,
				   struct bctr_snapshot **snapshot),
	    BCTR_HANDLE_(bctr_snapshot, snapshot));
BCTR_GIVES_(int bctr_snapshot_copy(const struct bctr_snapshot *original,
				   struct bctr_snapshot **snapshot),
	    BCTR_HANDLE_(bctr_snapshot, snapshot));
BCTR_GIVES_(int bctr_snapshot_rank(const struct bctr_snapshot *snapshot,
				   enum bctr_rank by, uint32_t flags,
				   struct bctr_snapshot **ranking),
	    BCTR_HANDLE_(bctr_snapshot, ranking));
BCTR_NOTHING_(void bctr_snapshot_free(struct bctr_snapshot *snapshot));
BCTR_GIVES_(int bctr_snapshot_subtract(struct bctr_snapshot *snapshot,
				       const struct bctr_snapshot *earlier),
	    0);
BCTR_GIVES_(int bctr_snapshot_filter(struct bctr_snapshot *snapshot,
				     const char *filter),
	    0);
#ifndef BCTR_NO_LIBC_
BCTR_GIVES_(int bctr_snapshot_write(const struct bctr_snapshot *snapshot,
				    FILE *stream,
				    const struct bctr_write_options *options),
	    0);
#endif

BCTR_API const struct bctr_snapshot_info *
bctr_snapshot_get_info(const struct bctr_snapshot *snapshot)
{
	static const struct bctr_snapshot_info bctr_no_info_ = {
		sizeof(struct bctr_snapshot_info),
		0,
		0,
		0,
		0,
		0,
		NULL,
		BCTR_REASON_REQUEST,
		0,
		NULL,
		0,
		0
	};

	(void)snapshot;
	return &bctr_no_info_;
}

BCTR_GIVES_(const struct bctr_counter *bctr_snapshot_counter(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_counter *bctr_snapshot_sum(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_gauge *bctr_snapshot_gauge(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_event *bctr_snapshot_event(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_note *bctr_snapshot_note(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_description *bctr_snapshot_description(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_snapshot *bctr_snapshot_thread(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_thread_info *bctr_snapshot_get_thread_info(
		    const struct bctr_snapshot *share),
	    NULL);
BCTR_GIVES_(const struct bctr_snapshot *bctr_snapshot_scope(
		    const struct bctr_snapshot *snapshot, size_t index),
	    NULL);
BCTR_GIVES_(const struct bctr_scope_info *bctr_snapshot_get_scope_info(
		    const struct bctr_snapshot *share),
	    NULL);
BCTR_GIVES_(const struct bctr_counter *bctr_snapshot_find(
		    const struct bctr_snapshot *snapshot, const char *group,
		    const char *name),
	    NULL);
BCTR_GIVES_(const struct bctr_counter *bctr_snapshot_find_cell(
		    const struct bctr_snapshot *snapshot, const char *group,
		    const char *name, const char *label),
	    NULL);
BCTR_GIVES_(const struct bctr_event *bctr_snapshot_find_event(
		    const struct bctr_snapshot *snapshot, const char *name),
	    NULL);
BCTR_GIVES_(const char *bctr_snapshot_find_note(
		    const struct bctr_snapshot *snapshot, const char *name),
	    NULL);
BCTR_GIVES_(const struct bctr_description *bctr_snapshot_find_description(
		    const struct bctr_snapshot *snapshot, const char *group,
		    const char *name),
	    NULL);
BCTR_GIVES_(const char *bctr_snapshot_unit(const struct bctr_snapshot *snapshot,
					   const char *group, const char *name),
	    "");

/* One that is built from the host's own data would lose them. */
BCTR_GIVES_(int bctr_snapshot_new(const struct bctr_snapshot_info *info,
				  struct bctr_snapshot **snapshot),
	    (BCTR_CLEAR_(snapshot), BCTR_REFUSED_));

/* So these can only add to one that was taken, which is never written. */
BCTR_GIVES_(int bctr_snapshot_add_counter(struct bctr_snapshot *snapshot,
					  const struct bctr_counter *counter),
	    0);
BCTR_GIVES_(int bctr_snapshot_add_gauge(struct bctr_snapshot *snapshot,
					const struct bctr_gauge *gauge),
	    0);
BCTR_GIVES_(int bctr_snapshot_add_event(struct bctr_snapshot *snapshot,
					const struct bctr_event *event),
	    0);
BCTR_GIVES_(int bctr_snapshot_add_note(struct bctr_snapshot *snapshot,
				       const char *name, const char *text),
	    0);
BCTR_GIVES_(int bctr_snapshot_add_description(
		    struct bctr_snapshot *snapshot,
		    const struct bctr_description *description),
	    0);
BCTR_GIVES_(int bctr_snapshot_add_thread(struct bctr_snapshot *snapshot,
					 const struct bctr_thread_info *thread,
					 struct bctr_snapshot **share),
	    BCTR_HANDLE_(bctr_snapshot, share));
BCTR_GIVES_(int bctr_snapshot_add_scope(struct bctr_snapshot *snapshot,
					const struct bctr_scope_info *scope,
					struct bctr_snapshot **share),
	    BCTR_HANDLE_(bctr_snapshot, share));
