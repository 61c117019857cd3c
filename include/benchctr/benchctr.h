/* SPDX-License-Identifier: MIT */
/* All of libbenchctr. Build with `pkg-config --cflags --libs benchctr`. */
#ifndef BENCHCTR_BENCHCTR_H
#define BENCHCTR_BENCHCTR_H

#include <benchctr/baseline.h>
#include <benchctr/common.h>
#include <benchctr/counter.h>
#include <benchctr/distribution.h>
#include <benchctr/dump.h>
#include <benchctr/event.h>
#include <benchctr/family.h>
#include <benchctr/flow.h>
#include <benchctr/frequency.h>
#include <benchctr/gauge.h>
#include <benchctr/init.h>
#include <benchctr/outside.h>
#include <benchctr/perf_map.h>
#include <benchctr/probe.h>
#include <benchctr/safepoint.h>
#include <benchctr/scope.h>
#include <benchctr/snapshot.h>
#include <benchctr/stub.h>
#include <benchctr/summary.h>
#include <benchctr/table.h>
#include <benchctr/timer.h>
#include <benchctr/type_profile.h>

#endif
