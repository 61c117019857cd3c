/* SPDX-License-Identifier: MIT */
/*
 * Dumpers. Each is a thread that writes snapshots to one output: on a signal,
 * on a timer, on request, when a window ends, and at exit.
 */
#ifndef BENCHCTR_DUMP_H
#define BENCHCTR_DUMP_H

#include <benchctr/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BCTR_MAX_DUMPERS 16

/* Add the view by thread. */
#define BCTR_DUMP_THREADS 0x1u
/*
 * Forked children dump on every trigger, as with %p, and not only at the end.
 */
#define BCTR_DUMP_CHILDREN 0x2u
/* No last dump, at exit or from bctr_dumper_stop(). */
#define BCTR_DUMP_NO_LAST 0x4u

struct bctr_dump_options {
	size_t size;
	const char *output; /* a path, %p for the pid; NULL for stderr */
	const char *filter; /* as for bctr_snapshot_filter() */
	uint64_t interval_ns; /* 1 ms or more; 0 for no timer */
	enum bctr_format format;
	int signal; /* 0 for none */
	uint32_t flags; /* BCTR_DUMP_* */
	uint32_t max_rows; /* as in struct bctr_write_options */
};

/*
 * Sets an option from text, for a host's own command line. `name` is a
 * BENCHCTR_* dump variable without that prefix, in any case: "interval" takes
 * "1.5s". The options keep the pointer for "output" and "filter".
 */
BCTR_API int bctr_dump_options_set(struct bctr_dump_options *options,
				   const char *name, const char *value);

struct bctr_dumper;

/*
 * `dumper` may be NULL for one that runs until exit. A signal that has someone
 * else's handler gives -EBUSY; call bctr_dump_request() from that handler.
 */
BCTR_API int bctr_dumper_start(const struct bctr_dump_options *options,
			       struct bctr_dumper **dumper);

/*
 * Writes the last dump, which waits for a slow reader, and ends the dumper.
 * NULL does nothing. Returns as bctr_dump_flush() does, and the handle is gone
 * anyway.
 */
BCTR_API int bctr_dumper_stop(struct bctr_dumper *dumper);

/* The same for all dumpers, that of the environment included. */
BCTR_API int bctr_dumper_stop_all(void);

/* Asks every dumper for a dump. Async-signal-safe, and keeps errno. */
BCTR_API void bctr_dump_request(void);

/*
 * Waits for the dumps that requests, signals and windows have asked for so
 * far. Returns the error of an output whose latest dump failed, or -ETIMEDOUT
 * for one that stalls for a second.
 */
BCTR_API int bctr_dump_flush(void);

/* A named stretch of the run. Windows may nest, overlap and change threads. */
struct bctr_window;

BCTR_API int bctr_window_begin(const char *name, struct bctr_window **window);

/*
 * Frees the window, and queues for every dumper the counters that have changed.
 * `snapshot`, unless NULL, receives all counters. It never waits for output: a
 * dumper that is 64 MiB behind misses the window, and the call gives -ENOBUFS,
 * with *snapshot still set. Gauges are sampled on the calling thread.
 */
BCTR_API int bctr_window_end(struct bctr_window *window,
			     struct bctr_snapshot **snapshot);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/dump.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
