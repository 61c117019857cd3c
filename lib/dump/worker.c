// SPDX-License-Identifier: MIT
/* A dumper's thread. Each has its own, so a stalled output stalls no other. */
#include "lib/base/peak.h"
#include "lib/base/text_stream.h"
#include "lib/core/process.h"
#include "lib/core/root.h"
#include "lib/dump/keep.h"
#include "lib/dump/replace.h"
#include "lib/pmu/pmu.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>

#define WINDOW_WAIT_NS (10 * NS_PER_MS)

int bctr_dumper_write(struct bctr_dumper *dumper,
		      const struct bctr_snapshot *snapshot)
{
	const struct bctr_write_options options = {
		.max_rows = dumper->options.max_rows,
	};
	struct text text;
	FILE *memory = text_open(&text);
	bool failed;
	int err;

	if (!memory)
		return bctr_fail_memory("a dump");
	failed = dumper->output.format->write(memory, snapshot, &options);
	if (fclose(memory) || failed)
		err = bctr_fail_memory("a dump");
	else
		err = bctr_output_write(&dumper->output, &snapshot->info,
					text.bytes, text.length);
	free(text.bytes);
	return err;
}

static int write_snapshot(struct bctr_dumper *dumper,
			  struct bctr_snapshot *snapshot)
{
	int err;

	snapshot->info.seq = dumper->seq + 1;
	snapshot->is_childs_last = bctr_root->is_child &&
				   snapshot->info.reason == BCTR_REASON_EXIT;
	err = bctr_dumper_write(dumper, snapshot);
	if (err)
		return err;
	dumper->seq++;
	bctr_keep_dumped(&dumper->output, snapshot);
	return 0;
}

/* Records the outcome, and warns once until the output has worked again. */
static void report_outcome(struct bctr_dumper *dumper, int err)
{
	if (err && !dumper->error)
		bctr_warn("dump failed");
	pthread_mutex_lock(&bctr_dump_lock);
	/* The new file's readers have not seen the earlier windows. */
	if (dumper->output.was_rotated)
		dumper->known.n = 0;
	dumper->output.was_rotated = false;
	dumper->error = err;
	if (err)
		stpcpy(dumper->error_text, bctr_last_error());
	pthread_mutex_unlock(&bctr_dump_lock);
}

static void add_usage(struct bctr_snapshot_info *info)
{
	struct rusage usage;
	struct timeval cpu;

	if (getrusage(RUSAGE_SELF, &usage))
		return;
	timeradd(&usage.ru_utime, &usage.ru_stime, &cpu);
	info->cpu_ns = cpu.tv_sec * NS_PER_S + cpu.tv_usec * UINT64_C(1000);
	/* Not /proc/self, which is empty once the main thread has ended. */
	info->peak_bytes = read_peak_bytes("/proc/thread-self/status") ?:
				   (uint64_t)usage.ru_maxrss << 10;
}

/* After a failure the baseline stays, so the next dump holds these deltas. */
static int dump_now(struct bctr_dumper *dumper, enum bctr_reason reason)
{
	const struct bctr_snapshot_options options = {
		.size = sizeof(options),
		.filter = dumper->filter,
		.flags = dumper->options.flags & BCTR_DUMP_THREADS ?
				 BCTR_SNAPSHOT_THREADS :
				 0,
	};
	struct bctr_snapshot *snapshot;
	int err = bctr_snapshot_take_asking(&options, ASK_SAFELY, &snapshot);

	if (!err && dumper->last)
		err = bctr_snapshot_subtract(snapshot, dumper->last);
	if (!err) {
		snapshot->info.reason = reason;
		add_usage(&snapshot->info);
		err = bctr_note_unkept(&dumper->output, snapshot) ?:
			      write_snapshot(dumper, snapshot);
		dumper->sampled_ns = clock_ns(CLOCK_MONOTONIC);
	}
	if (!err) {
		struct bctr_snapshot *old = dumper->last;

		pthread_mutex_lock(&bctr_dump_lock);
		dumper->last = snapshot;
		pthread_mutex_unlock(&bctr_dump_lock);
		snapshot = old;
	}
	bctr_snapshot_free(snapshot);
	report_outcome(dumper, err);
	return err;
}

static void dump_windows(struct bctr_dumper *dumper)
{
	bool refreshes, has_any;
	int err = 0;

	pthread_mutex_lock(&bctr_dump_lock);
	refreshes = dumper->owes_refresh;
	dumper->owes_refresh = false;
	dumper->expects_windows = has_any = refreshes || dumper->windows;
	pthread_mutex_unlock(&bctr_dump_lock);
	/* A file that is replaced needs all totals, and the latest. */
	if (refreshes) {
		err = dump_now(dumper, BCTR_REASON_WINDOW);
	} else if (has_any) {
		err = bctr_dumper_write_windows(dumper);
		report_outcome(dumper, err);
	}
	if (!err)
		return;
	pthread_mutex_lock(&bctr_dump_lock);
	dumper->owes_refresh |= refreshes;
	dumper->expects_windows = false;
	pthread_mutex_unlock(&bctr_dump_lock);
}

static void sample(struct bctr_dumper *dumper)
{
	bctr_keep_sample(true);
	dumper->sampled_ns = clock_ns(CLOCK_MONOTONIC);
}

/*
 * Ticks keep to their schedule, and those that a slow dump missed are dropped.
 */
static void dump_if_due(struct bctr_dumper *dumper, uint64_t *due_ns)
{
	uint64_t interval = dumper->options.interval_ns;

	if (bctr_begin_renewal(&dumper->output))
		dump_now(dumper, BCTR_REASON_INTERVAL);
	if (!interval || clock_ns(CLOCK_MONOTONIC) < *due_ns)
		return;
	if (bctr_store_will_do(&dumper->output))
		sample(dumper);
	else if (bctr_has_news(dumper))
		dump_now(dumper, BCTR_REASON_INTERVAL);
	*due_ns += (clock_ns(CLOCK_MONOTONIC) - *due_ns) / interval * interval +
		   interval;
}

/* A child's events are news even if it has not counted. */
bool bctr_owes_last_dump(const struct bctr_dumper *dumper)
{
	uint32_t flags = dumper->options.flags;

	if (flags & BCTR_DUMP_NO_LAST || (!(flags & BCTR_DUMP_THREADS) &&
					  bctr_store_will_do(&dumper->output)))
		return false;
	return events_in_use() || bctr_has_news(dumper);
}

void bctr_skip_last_dump(struct bctr_dumper *dumper)
{
	if (bctr_store_will_do(&dumper->output))
		sample(dumper);
	else
		bctr_keep_finished(&dumper->output);
}

/* The dead come first, so that a file ends with the dump of its last writer. */
static void dump_last(struct bctr_dumper *dumper)
{
	if (!bctr_parent_will_tidy() || bctr_root->has_children) {
		bctr_dump_dead_children(dumper, true);
		bctr_dump_dead_strangers(dumper);
	}
	if (!bctr_owes_last_dump(dumper))
		bctr_skip_last_dump(dumper);
	else if (!dump_now(dumper, BCTR_REASON_EXIT))
		bctr_keep_finished(&dumper->output);
}

static void each_second(struct bctr_dumper *dumper)
{
	bctr_dumper_stop_if_orphaned(dumper);
	bctr_pmu_refresh();
	bctr_dump_dead_children(dumper, false);
	if (dumper->output.kept &&
	    clock_ns(CLOCK_MONOTONIC) - dumper->sampled_ns >= NS_PER_S)
		sample(dumper);
}

/* Does all that has been asked so far. Returns false when it has stopped. */
static bool serve_dumper(struct bctr_dumper *dumper, uint64_t *due_ns)
{
	unsigned int pending;
	uint64_t ticket;
	bool stopping;

	pthread_mutex_lock(&bctr_dump_lock);
	ticket = dumper->asked;
	stopping = dumper->state != DUMPER_RUNNING;
	pthread_mutex_unlock(&bctr_dump_lock);

	/* Before the counts are read. Pairs with trigger(). */
	pending = atomic_exchange(&dumper->pending, 0);
	tsan_acquire(&dumper->pending);
	dumper->output.awaits_reader = stopping && !dumper->seq;
	dump_windows(dumper);
	if (pending & 1u << BCTR_REASON_SIGNAL)
		dump_now(dumper, BCTR_REASON_SIGNAL);
	if (pending & 1u << BCTR_REASON_REQUEST)
		dump_now(dumper, BCTR_REASON_REQUEST);
	if (!stopping)
		dump_if_due(dumper, due_ns);
	else
		dump_last(dumper);

	pthread_mutex_lock(&bctr_dump_lock);
	dumper->answered = stopping ? dumper->asked : ticket;
	if (stopping && dumper->state == DUMPER_ABANDONED)
		bctr_dumper_release(dumper);
	else if (stopping)
		dumper->state = DUMPER_FINISHED;
	bctr_condition_broadcast(&bctr_dump_answered);
	pthread_mutex_unlock(&bctr_dump_lock);
	return !stopping;
}

int bctr_dumper_finish_here(struct bctr_dumper *dumper)
{
	uint64_t due_ns = 0;

	dumper->state = DUMPER_STOPPING;
	pthread_mutex_unlock(&bctr_dump_lock);
	serve_dumper(dumper, &due_ns);
	pthread_mutex_lock(&bctr_dump_lock);
	/* There is no thread to join. */
	dumper->state = DUMPER_IDLE;
	if (dumper->error)
		bctr_explain("%s", dumper->error_text);
	return dumper->error;
}

/* The host may block it on all of its own threads. */
static void unblock_own_signal(const struct bctr_dumper *dumper)
{
	sigset_t ours;

	sigemptyset(&ours);
	if (dumper->options.signal)
		sigaddset(&ours, dumper->options.signal);
	pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
}

static void *run_dumper(void *arg)
{
	struct bctr_dumper *dumper = arg;
	uint64_t interval = dumper->options.interval_ns;
	uint64_t due_ns = clock_ns(CLOCK_MONOTONIC) + interval;
	uint64_t look_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_S;
	uint64_t sweep_ns = UINT64_MAX;

	bctr_own_thread_begin(OWN_THREAD_PREFIX "dump", 0);
	if (dumper->options.flags & BCTR_DUMP_THREADS)
		bctr_pmu_want_shares();
	unblock_own_signal(dumper);
	if (dumper->output.kept)
		bctr_keep_sample(false);
	/* Not at once: a daemon that has just started is reopening 0 to 2. */
	if (dumper->forks == bctr_process.forks)
		sweep_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_S / 10;
	for (;;) {
		/* Before the look for work. Pairs with bctr_futex_raise(). */
		uint32_t seen = atomic_load(&dumper->wakes);
		uint64_t now_ns, until_ns = look_ns;

		if (!serve_dumper(dumper, &due_ns))
			return NULL;
		now_ns = clock_ns(CLOCK_MONOTONIC);
		if (now_ns >= sweep_ns) {
			bctr_dump_dead_strangers(dumper);
			sweep_ns = UINT64_MAX;
		}
		if (now_ns >= look_ns) {
			each_second(dumper);
			look_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_S;
			continue;
		}
		until_ns = min_size(until_ns, sweep_ns);
		if (interval)
			until_ns = min_size(until_ns, due_ns);
		if (dumper->expects_windows)
			until_ns = min_size(until_ns, now_ns + WINDOW_WAIT_NS);
		bctr_futex_wait(&dumper->wakes, seen, until_ns);
	}
}

int bctr_dumper_spawn(struct bctr_dumper *dumper)
{
	int err = bctr_own_thread_create(&dumper->thread, run_dumper, dumper);

	if (err)
		return bctr_fail(err, "cannot start the dump thread: %s",
				 strerror(err));
	pthread_getcpuclockid(dumper->thread, &dumper->cpu_clock);
	dumper->state = DUMPER_RUNNING;
	return 0;
}
