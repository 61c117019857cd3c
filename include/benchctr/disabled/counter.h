/* SPDX-License-Identifier: MIT */
/*
 * Generated code may read a base's poll word, and add to any cell of a family.
 * So it has a word for each id, in a program that keeps one.
 */
BCTR_API uint64_t *bctr_base(void)
{
	static uint64_t bctr_sink_[1 + 1048576];

	return bctr_sink_ + 1;
}

BCTR_GIVES_(int bctr_register(const char *group, const char *name, bctr_id *id),
	    BCTR_CLEAR_(id));
BCTR_GIVES_(int bctr_describe(const char *group, const char *name,
			      const char *unit, const char *description),
	    0);
BCTR_GIVES_(uint64_t bctr_fingerprint(void), 0);
BCTR_NOTHING_(void bctr_add(bctr_id id, uint64_t n));
BCTR_NOTHING_(void bctr_inc(bctr_id id));
BCTR_NOTHING_(void bctr_add_at(uint64_t *base, bctr_id id, uint64_t n));
BCTR_GIVES_(uint64_t bctr_read(bctr_id id), 0);
BCTR_GIVES_(size_t bctr_read_all(uint64_t *totals, size_t n),
	    (BCTR_CLEAR_N_(totals, n), 1));
BCTR_GIVES_(int bctr_thread_attach(void), 0);
BCTR_GIVES_(
	int bctr_thread_attach_with(const struct bctr_thread_options *options),
	0);
BCTR_GIVES_(int bctr_block_new(const char *name, uint64_t **base),
	    BCTR_SET_(base, bctr_base()));
BCTR_GIVES_(int bctr_block_free(uint64_t *base), 0);

#define bctr_add(id, n) (BCTR_DROP_(id), BCTR_DROP_(n))
#define bctr_inc(id) BCTR_DROP_(id)
#define bctr_add_at(base, id, n) ((void)(base), BCTR_DROP_(id), BCTR_DROP_(n))

/* With sizeof, clang would warn of a static function that only this uses. */
#define BCTR_COUNT(group, name, n) \
	((0) ? ((void)(group), (void)(name), (void)(n)) : (void)0)
