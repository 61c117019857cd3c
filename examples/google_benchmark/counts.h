/* SPDX-License-Identifier: MIT */
/* Puts benchctr's counts into Google Benchmark's results. Copy it as it is. */
#ifndef GOOGLE_BENCHMARK_COUNTS_H
#define GOOGLE_BENCHMARK_COUNTS_H

#include <benchctr/benchctr.h>
#include <benchmark/benchmark.h>
#include <string>

/*
 * Declare one just before a benchmark's loop. It reports what its own thread
 * counts until it dies. Google Benchmark sums that over the threads, and
 * divides by all their iterations.
 */
class CountsPerIteration
{
public:
	explicit CountsPerIteration(benchmark::State &state,
				    const char *filter = nullptr)
		: state_(state)
	{
		bctr_snapshot_options options = {};

		options.size = sizeof(options);
		options.filter = filter;
		check(bctr_thread_baseline_new(&options, &baseline_));
	}

	~CountsPerIteration()
	{
		bctr_snapshot *counted = nullptr;

		if (baseline_ &&
		    check(bctr_baseline_snapshot(baseline_, &counted)))
			report(counted);
		bctr_snapshot_free(counted);
		bctr_baseline_free(baseline_);
	}

	CountsPerIteration(const CountsPerIteration &) = delete;
	CountsPerIteration &operator=(const CountsPerIteration &) = delete;

	/* These stand in for PauseTiming() and ResumeTiming(). */
	void pause()
	{
		state_.PauseTiming();
		check(bctr_baseline_pause(baseline_));
	}

	void resume()
	{
		if (check(bctr_baseline_resume(baseline_)))
			state_.ResumeTiming();
	}

private:
	bool check(int result)
	{
		if (result < 0)
			state_.SkipWithError(bctr_last_error());
		return result >= 0;
	}

	void put(const std::string &name, double amount)
	{
		state_.counters[name] = benchmark::Counter(
			amount, benchmark::Counter::kAvgIterations);
	}

	void put_counter(const bctr_counter &row)
	{
		std::string name = std::string(row.group) + "/" + row.name;

		if (row.label)
			name += std::string("[") + row.label + "]";
		put(name, static_cast<double>(static_cast<int64_t>(row.delta)));
	}

	/* Not quantiles, as those of several threads cannot be added up. */
	static int put_summary(const bctr_summary *summary, void *arg)
	{
		auto *self = static_cast<CountsPerIteration *>(arg);
		std::string name =
			std::string(summary->group) + "/" + summary->name;

		if (summary->count) {
			self->put(name + ".count",
				  static_cast<double>(summary->count));
			self->put(name + ".sum",
				  static_cast<double>(summary->sum));
		}
		return 0;
	}

	void report(const bctr_snapshot *counted)
	{
		const bctr_counter *row;
		const bctr_event *event;

		for (size_t i = 0; (row = bctr_snapshot_counter(counted, i));
		     i++)
			if (row->delta && row->cell != BCTR_CELL_HISTOGRAM &&
			    row->cell != BCTR_CELL_DISTRIBUTION)
				put_counter(*row);
		for (size_t i = 0; (event = bctr_snapshot_event(counted, i));
		     i++)
			if (event->status != BCTR_EVENT_UNAVAILABLE)
				put(event->name,
				    static_cast<double>(event->delta));
		check(bctr_snapshot_summarize(counted, BCTR_SUMMARY_DELTAS,
					      put_summary, this));
	}

	benchmark::State &state_;
	bctr_baseline *baseline_ = nullptr;
};

#endif
