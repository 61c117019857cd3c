/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(uint64_t bctr_now_ns(void), 0);
BCTR_GIVES_(uint64_t bctr_timer_stop(const struct bctr_timer *timer), 0);

BCTR_API struct bctr_timer
bctr_timer_start(const struct bctr_distribution *distribution)
{
	struct bctr_timer timer = { { { 0, 0 } }, 0 };

	(void)distribution;
	return timer;
}

/* A declaration, as the real one is, so that others may follow it. */
#ifdef __COUNTER__
#define BCTR_TIME(group, name) BCTR_TIME_(group, name, __COUNTER__)
#else
#define BCTR_TIME(group, name) BCTR_TIME_(group, name, __LINE__)
#endif
#define BCTR_TIME_(group, name, number) BCTR_TIME_NUMBERED_(group, name, number)
#define BCTR_TIME_NUMBERED_(group, name, number)                        \
	enum {                                                          \
		bctr_time_##number = sizeof(*(group)) + sizeof(*(name)) \
	}
