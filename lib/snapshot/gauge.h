/* SPDX-License-Identifier: MIT */
#ifndef LIB_SNAPSHOT_GAUGE_H
#define LIB_SNAPSHOT_GAUGE_H

struct bctr_snapshot;

int bctr_gauges_sample(struct bctr_snapshot *snapshot);

#endif
