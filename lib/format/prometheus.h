/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMAT_PROMETHEUS_H
#define LIB_FORMAT_PROMETHEUS_H

#include "lib/base/util.h"
#include "lib/format/format.h"

/* A sample's first labels name its owner: the process that it is about. */
#define PID_LABEL "{pid=\""
#define PROCESS_LABEL ",process="

/* A shared file starts with this, and then a stamp for each owner. */
#define STAMP "benchctr_written_timestamp_seconds"
#define STAMP_HEADER                                                 \
	"# HELP " STAMP " When the process's series were written.\n" \
	"# TYPE " STAMP " gauge\n"

/* A live process writes this often. Series that nobody renews expire. */
#define RENEW_S 60
#define EXPIRE_S 300

static inline uint64_t wall_seconds(void)
{
	return clock_ns(CLOCK_REALTIME) / NS_PER_S;
}

/* Either way, or a clock that is set back would make a time last for ever. */
static inline uint64_t seconds_from(uint64_t time)
{
	uint64_t now = wall_seconds();

	return now > time ? now - time : time - now;
}

struct metric {
	const char *name, *type, *help;
	bool has_samples;
};

static inline void put_names(FILE *out, const char *group, const char *name)
{
	fputs_unlocked(",group=", out);
	put_backslashed(out, group);
	fputs_unlocked(",name=", out);
	put_backslashed(out, name);
}

/* An exited thread's tid may be in use again, and samples must differ. */
static inline bool is_listed(const struct bctr_snapshot *share)
{
	return !(share->thread.flags & BCTR_THREAD_INFO_EXITED);
}

/* Up to the last label that all metrics have. */
void bctr_prometheus_begin(FILE *out, struct metric *metric, const char *suffix,
			   const struct bctr_snapshot *snapshot);

/*
 * Of each distribution and histogram. The first continues the metric that marks
 * inexact counters. Both return 0 or -ENOMEM.
 */
int bctr_prometheus_put_inexact(FILE *out, struct metric *metric,
				const struct bctr_snapshot *snapshot);
int bctr_prometheus_put_distributions(FILE *out,
				      const struct bctr_snapshot *snapshot);

/* Likewise. */
int bctr_prometheus_put_descriptions(FILE *out,
				     const struct bctr_snapshot *snapshot);

void bctr_prometheus_put_owner(FILE *out,
			       const struct bctr_snapshot_info *info);

/*
 * Writes a shared file: the dump `ours`, which `info` describes, and the series
 * of other owners in `old` that have not expired. Returns 0 or -ENOMEM.
 */
int bctr_prometheus_merge(FILE *out, const struct bctr_snapshot_info *info,
			  const char *ours, const char *old);

#endif
