// SPDX-License-Identifier: MIT
/* Snapshots built from data, and the exact bytes of each format. */
#include "tests/support/support.h"

#include <errno.h>
#include <stdlib.h>

static void add(struct bctr_snapshot *snapshot, struct bctr_counter counter)
{
	counter.size = sizeof(counter);
	assert_ok(bctr_snapshot_add_counter(snapshot, &counter));
}

/* A copy, so that this shows too that copies own their names. */
static struct bctr_snapshot *sample(void)
{
	const struct bctr_snapshot_info info = {
		sizeof(info),
		.seq = 3,
		.time_ms = 1790000000000,
		.elapsed_ns = 3000000000,
		.interval_ns = 2000000000,
		.reason = BCTR_REASON_SIGNAL,
		.pid = 42,
		.process = "p1f",
	};
	const struct bctr_gauge gauge = { sizeof(gauge), "gc", "heap",
					  .value = -5 };
	const struct bctr_thread_info thread = { sizeof(thread), "w",
						 .tid = 43 };
	struct bctr_snapshot *snapshot, *share, *copy;

	assert_ok(bctr_snapshot_new(&info, &snapshot));
	add(snapshot, (struct bctr_counter){ .group = "gc", "few", 40, 20, 3 });
	add(snapshot, (struct bctr_counter){ .group = "-x",
					     "a;\"\\",
					     UINT64_MAX,
					     .flags = BCTR_COUNTER_INEXACT });
	add(snapshot,
	    (struct bctr_counter){ .group = "gc", "many", 12000, 5000 });
	assert_ok(bctr_snapshot_add_gauge(snapshot, &gauge));
	assert_ok(bctr_snapshot_add_thread(snapshot, &thread, &share));
	add(share, (struct bctr_counter){ .group = "gc", "few", 30, 10 });
	assert_ok(bctr_snapshot_copy(snapshot, &copy));
	bctr_snapshot_free(snapshot);
	return copy;
}

#define ROW "3,signal,,42,1790000000000,3000000000,2000000000,"
#define GC "{pid=\"42\",process=\"p1f\",group=\"gc\",name="
#define ODD "{pid=\"42\",process=\"p1f\",group=\"-x\",name=\"a;\\\"\\\\\"} "

/* Stored dumps must stay readable: only ever add to these. */
static const char *const expected[] = {
	[BCTR_FORMAT_TEXT] =
		"benchctr dump 3 (signal) of pid 42 at 3.000 s, deltas over 2.000 s\n"
		"                total                 delta       rate  share  static  -x\n"
		" 18446744073709551615                     0    0.0  /s 100.0%            a;\"\\ (inexact)\n"
		"                total                 delta       rate  share  static  gc\n"
		"                12000                  5000    2.5 k/s  99.7%            many\n"
		"                   40                    20   10.0  /s   0.3%       3    (1 more; BENCHCTR_ROWS=all shows them)\n"
		"                value  gauges\n"
		"                   -5    gc/heap\n"
		"thread 43 \"w\"\n"
		"                total                 delta       rate  share  static  gc\n"
		"                   30                    10    5.0  /s 100.0%            few\n"
		"inexact counts may be low: code added to the base of a thread that had no block; see BCTR_SITE_ATTACHED\n"
		"\n",
	[BCTR_FORMAT_CSV] =
		"seq,reason,window,pid,time_ms,elapsed_ns,interval_ns,kind,tid,thread,exited,"
		"group,name,label,total,delta,static,value,status,why,cell,key,process\r\n" ROW
		"rows,,,,,,,,,,5,ok,,,,p1f\r\n" ROW
		"counter,,,,gc,few,,40,20,3,,ok,,,,p1f\r\n" ROW
		"counter,,,,'-x,\"a;\"\"\\\",,18446744073709551615,0,0,,inexact,,,,p1f\r\n" ROW
		"counter,,,,gc,many,,12000,5000,0,,ok,,,,p1f\r\n" ROW
		"gauge,,,,gc,heap,,,,,-5,ok,,,,p1f\r\n" ROW
		"thread_counter,43,w,0,gc,few,,30,10,,,ok,,,,p1f\r\n",
	[BCTR_FORMAT_JSON] =
		"{\"schema\":1,\"seq\":3,\"reason\":\"signal\",\"pid\":42,\"process\":\"p1f\",\"time_ms\":1790000000000,"
		"\"elapsed_ns\":3000000000,\"interval_ns\":2000000000,\"counters\":["
		"{\"group\":\"gc\",\"name\":\"few\",\"total\":40,\"delta\":20,\"static\":3},"
		"{\"group\":\"-x\",\"name\":\"a;\\\"\\\\\",\"total\":18446744073709551615,"
		"\"delta\":0,\"static\":0,\"inexact\":true},"
		"{\"group\":\"gc\",\"name\":\"many\",\"total\":12000,\"delta\":5000,\"static\":0}],"
		"\"events\":[],\"gauges\":[{\"group\":\"gc\",\"name\":\"heap\",\"value\":-5}],"
		"\"threads\":[{\"tid\":43,\"name\":\"w\",\"counters\":["
		"{\"group\":\"gc\",\"name\":\"few\",\"total\":30,\"delta\":10}],\"events\":[]}]}\n",
	[BCTR_FORMAT_PROMETHEUS] =
		"# HELP benchctr_total A counter's sum over all threads.\n"
		"# TYPE benchctr_total counter\n"
		"benchctr_total" GC "\"few\"} 40\n"
		"benchctr_total" ODD "18446744073709551615\n"
		"benchctr_total" GC "\"many\"} 12000\n"
		"# HELP benchctr_static The sum of the constants emitted for a counter.\n"
		"# TYPE benchctr_static gauge\n"
		"benchctr_static" GC "\"few\"} 3\n"
		"benchctr_static" ODD "0\n"
		"benchctr_static" GC "\"many\"} 0\n"
		"# HELP benchctr_inexact 1 if unattached threads counted, so the total may be low.\n"
		"# TYPE benchctr_inexact gauge\n"
		"benchctr_inexact" ODD "1\n"
		"# HELP benchctr_value A level, sampled at the time of the dump.\n"
		"# TYPE benchctr_value gauge\n"
		"benchctr_value" GC "\"heap\"} -5\n"
		"# HELP benchctr_peak The highest benchctr_value so far.\n"
		"# TYPE benchctr_peak gauge\n"
		"benchctr_peak" GC "\"heap\"} -5\n"
		"# HELP benchctr_thread_total One thread's share of benchctr_total.\n"
		"# TYPE benchctr_thread_total counter\n"
		"benchctr_thread_total{pid=\"42\",process=\"p1f\",tid=\"43\",thread=\"w\",group=\"gc\",name=\"few\"} 30\n",
	[BCTR_FORMAT_GRAAL] = "static counters;gc;few;3\n"
			      "static counters;-x;\"a;\\\"\\\\\";0\n"
			      "static counters;gc;many;0\n"
			      "dynamic counters;gc;few;20\n"
			      "dynamic counters;-x;\"a;\\\"\\\\\";0\n"
			      "dynamic counters;gc;many;5000\n",
};

START_TEST(each_format_byte_for_byte)
{
	const struct bctr_write_options options = { sizeof(options), _i,
						    .max_rows = 1 };
	struct bctr_snapshot *snapshot = sample();
	FILE *file = fopen("out", "we");

	assert_ok(bctr_snapshot_write(snapshot, file, &options));
	ck_assert_str_eq(read_file("out"), expected[_i]);
	fclose(file);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(prometheus_says_that_counts_are_missing)
{
	const struct bctr_write_options options = {
		sizeof(options), .format = BCTR_FORMAT_PROMETHEUS
	};
	struct bctr_snapshot *snapshot = sample();
	FILE *file = fopen("out", "we");

	assert_ok(bctr_snapshot_add_note(snapshot, BCTR_NOTE_MISSING, "one"));
	assert_ok(bctr_snapshot_add_note(snapshot, BCTR_NOTE_MISSING, "two"));
	assert_ok(bctr_snapshot_write(snapshot, file, &options));
	ck_assert_uint_eq(
		count_matches(
			read_file("out"),
			"\nbenchctr_missing{pid=\"42\",process=\"p1f\"} 1\n"),
		1);
	fclose(file);
	bctr_snapshot_free(snapshot);
}
END_TEST

static const char *const with_events[][2] = {
	[BCTR_FORMAT_TEXT] = { "        300         150  150.0  /s         scaled    instructions:u  # 1.50 instructions per cycle\n"
			       "        200         100  100.0  /s             ok    cycles:u\n"
			       "          9           5    5.0  /s             ok    LLC-load-misses  # 12.50% of loads\n"
			       "         90          40   40.0  /s             ok    LLC-loads\n"
			       "          8           4    4.0  /s        partial    instructions\n"
			       "          -           -          -    unavailable    cycles\n"
			       "instructions:u: turns\n"
			       "instructions, cycles: no, \"PMU\"\n",
			       "0.0  /s    unavailable" },
	[BCTR_FORMAT_CSV] = { "event,,,,,instructions,,8,4,,,partial,\"no, \"\"PMU\"\"\",,,\r\n"
			      "0,request,,0,0,0,1000000000,event,,,,,cycles,,,,,,unavailable,\"no, \"\"PMU\"\"\",,,\r\n",
			      "cycles,,0" },
	[BCTR_FORMAT_JSON] = { "{\"name\":\"instructions\",\"status\":\"partial\",\"total\":8,\"delta\":4,\"why\":\"no, \\\"PMU\\\"\"},"
			       "{\"name\":\"cycles\",\"status\":\"unavailable\",\"why\":\"no, \\\"PMU\\\"\"}]}",
			       "\"total\":0" },
	[BCTR_FORMAT_PROMETHEUS] = { "benchctr_event_total{pid=\"0\",event=\"instructions:u\",status=\"scaled\"} 300\n",
				     "\"cycles\"" },
	[BCTR_FORMAT_GRAAL] = { "dynamic counters;events;instructions:u;150\n",
				";cycles;" },
};

START_TEST(events_show_and_an_unavailable_one_has_no_number)
{
	const struct bctr_event events[] = {
		{ 0, "instructions:u", "turns", 300, 150,
		  .status = BCTR_EVENT_SCALED },
		{ 0, "cycles:u", .total = 200, .delta = 100 },
		{ 0, "LLC-load-misses", .total = 9, .delta = 5 },
		{ 0, "LLC-loads", .total = 90, .delta = 40 },
		{ 0, "instructions", "no, \"PMU\"", 8, 4,
		  .status = BCTR_EVENT_PARTIAL },
		{ 0, "cycles", "no, \"PMU\"",
		  .status = BCTR_EVENT_UNAVAILABLE },
	};
	const struct bctr_snapshot_info info = { sizeof(info),
						 .interval_ns = 1000000000 };
	const struct bctr_write_options options = { sizeof(options),
						    .format = _i };
	struct bctr_snapshot *snapshot;
	FILE *file = fopen("out", "we");

	assert_ok(bctr_snapshot_new(&info, &snapshot));
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct bctr_event event = events[i];

		event.size = sizeof(event);
		assert_ok(bctr_snapshot_add_event(snapshot, &event));
	}
	assert_ok(bctr_snapshot_write(snapshot, file, &options));
	assert_contains(read_file("out"), with_events[_i][0]);
	ck_assert_ptr_null(strstr(read_file("out"), with_events[_i][1]));
	fclose(file);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(a_ratio_is_within_one_pmu_and_mode)
{
	static const char *const names[] = {
		"cycles",	   "big/cycles/", "cpu/cycles/u",
		"cpu/ref-cycles/", "cpu/cycles/", "cpu/instructions/"
	};
	const struct bctr_snapshot_info info = { .size = sizeof(info) };
	const struct bctr_write_options options = {
		sizeof(options), .format = BCTR_FORMAT_TEXT
	};
	struct bctr_snapshot *snapshot;
	FILE *file = fopen("out", "we");

	assert_ok(bctr_snapshot_new(&info, &snapshot));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct bctr_event event = { sizeof(event), names[i],
						  .total = 9, .delta = i + 1 };

		assert_ok(bctr_snapshot_add_event(snapshot, &event));
	}
	assert_ok(bctr_snapshot_write(snapshot, file, &options));
	assert_contains(read_file("out"),
			"cpu/instructions/  # 1.20 instructions per cycle\n");
	fclose(file);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(too_many_events_are_refused)
{
	char name[16];
	const struct bctr_event event = { .size = sizeof(event), .name = name };
	struct bctr_snapshot *snapshot = sample();
	int n = 0, err;

	do {
		snprintf(name, sizeof(name), "e%d", n);
		err = bctr_snapshot_add_event(snapshot, &event);
	} while (!err && ++n < 2000);
	ck_assert_int_eq(n, 1024);
	ck_assert_int_eq(err, -E2BIG);
	assert_contains(bctr_last_error(), "at most 1024 events");
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(write_reports_a_full_disk)
{
	struct bctr_snapshot *snapshot = sample();
	FILE *full = fopen("/dev/full", "we");

	assert_fails(bctr_snapshot_write(snapshot, full, NULL), ENOSPC,
		     "No space");
	fclose(full);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(built_snapshots_match_by_name)
{
	struct bctr_snapshot *up, *down;
	struct bctr_counter row = { sizeof(row), .group = "g" };
	char name[16];

	assert_ok(bctr_snapshot_new(NULL, &up));
	assert_ok(bctr_snapshot_new(NULL, &down));
	row.name = name;
	for (int i = 0; i < 1000; i++) {
		snprintf(name, sizeof(name), "%d", i);
		row.total = 3 * i;
		add(up, row);
		snprintf(name, sizeof(name), "%d", 999 - i);
		row.total = 999 - i;
		add(down, row);
	}
	assert_fails(bctr_snapshot_add_counter(up, &row), EEXIST, "g/0");
	row.name = "a\tb";
	assert_fails(bctr_snapshot_add_counter(up, &row), EINVAL, "U+0009");
	assert_ok(bctr_snapshot_subtract(up, down));
	for (size_t i = 0; i < 1000; i++)
		ck_assert_uint_eq(bctr_snapshot_counter(up, i)->delta, 2 * i);
	bctr_snapshot_free(up);
	bctr_snapshot_free(down);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, prometheus_says_that_counts_are_missing);
	tcase_add_loop_test(tests, each_format_byte_for_byte, BCTR_FORMAT_TEXT,
			    ARRAY_SIZE(expected));
	tcase_add_loop_test(tests,
			    events_show_and_an_unavailable_one_has_no_number,
			    BCTR_FORMAT_TEXT, ARRAY_SIZE(with_events));
	tcase_add_test(tests, a_ratio_is_within_one_pmu_and_mode);
	tcase_add_test(tests, too_many_events_are_refused);
	tcase_add_test(tests, write_reports_a_full_disk);
	tcase_add_test(tests, built_snapshots_match_by_name);
}
