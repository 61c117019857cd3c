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

void bctr_prometheus_put_owner(FILE *out,
			       const struct bctr_snapshot_info *info);

/*
 * Writes a shared file: the dump `ours`, which `info` describes, and the series
 * of other owners in `old` that have not expired. Returns 0 or -ENOMEM.
 */
int bctr_prometheus_merge(FILE *out, const struct bctr_snapshot_info *info,
			  const char *ours, const char *old);

#endif
