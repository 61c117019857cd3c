/* SPDX-License-Identifier: MIT */
/* A host that went on would race with the threads that it meant to stop. */
BCTR_MUST_CHECK_ BCTR_API int bctr_world_stop(uint64_t timeout_ns)
{
	(void)timeout_ns;
	return BCTR_REFUSED_;
}

BCTR_GIVES_(int bctr_world_resume(void), BCTR_REFUSED_);
BCTR_GIVES_(int bctr_thread_call(int32_t tid, bctr_context_fn fn, void *arg,
				 uint64_t timeout_ns),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_thread_cancel(int32_t tid), BCTR_REFUSED_);

/* So no request ever comes, and a poll has nothing to look for. */
BCTR_GIVES_(int bctr_managed_enter(void), 0);
BCTR_GIVES_(int bctr_managed_leave(void), 0);
BCTR_NOTHING_(void bctr_blocking_begin(void));
BCTR_GIVES_(int bctr_blocking_end(void), 0);
BCTR_GIVES_(int bctr_poll(void), 0);
BCTR_GIVES_(int bctr_poll_at(uint64_t *base), 0);
BCTR_NOTHING_(void bctr_set_poll_callback(bctr_context_fn fn, void *arg));

/* An inverted test always branches, which no empty stub does. */
BCTR_GIVES_(int bctr_emit_poll(void *buf, size_t cap,
			       const struct bctr_site *site,
			       const struct bctr_poll_options *options,
			       struct bctr_stub_info *info),
	    (bctr_empty_stub_(info, 0),
	     options && options->flags & BCTR_POLL_INVERTED ? BCTR_REFUSED_ :
							      0));
