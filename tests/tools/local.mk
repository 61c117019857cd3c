SCRIPT_TESTS += %D%/events/list_events.py

if STAT
if MODEL
if TOP
SCRIPT_TESTS += \
	%D%/outside/endings.py \
	%D%/outside/notes.py \
	%D%/outside/running.py \
	%D%/scopes/ranking.py
endif
endif
endif
%C%_scopes_host_LDADD = libbenchctr.la

if RUN
SCRIPT_TESTS += %D%/run/compilers.py %D%/run/profiles.py %D%/run/run_command.py
endif

# An emulator would take minutes over it.
if NATIVE
SUITES += %D%/diff/error_rates
endif
%C%_diff_error_rates_SOURCES = %D%/diff/error_rates.c \
	tools/common/message.c tools/common/samples.c tools/diff/judge.c \
	tools/diff/noise.c
%C%_diff_error_rates_LDADD = $(SUITE) -lm

if STAT
SCRIPT_TESTS += %D%/diff/real_runs.py
SCRIPT_HOSTS += %D%/diff/subject
endif
%C%_diff_subject_LDADD = libbenchctr.la

if READERS
SCRIPT_TESTS += \
	%D%/diff/comparison.py \
	%D%/diff/gate.py \
	%D%/read/damaged.py \
	%D%/report/conversion.py \
	%D%/report/trace_events.py
OUTSIDE_TESTS += %D%/report/html/perfetto_view.py
endif

if PPROF
OUTSIDE_TESTS += %D%/report/pprof_view.py
endif

if MODEL
SCRIPT_TESTS += \
	%D%/model/collector.py \
	%D%/model/gclog.py \
	%D%/model/language.py \
	%D%/model/statistics_of_values.py \
	%D%/read/dumps.py
SCRIPT_HOSTS += %D%/read/rewrite
endif
%C%_read_rewrite_SOURCES = %D%/read/rewrite.c \
	tools/common/message.c tools/common/terminal.c tools/read/json.c \
	tools/read/lines.c tools/read/members.c tools/read/mend.c tools/read/packed.c
%C%_read_rewrite_CPPFLAGS = $(AM_CPPFLAGS) $(YAJL_CFLAGS)
%C%_read_rewrite_LDADD = $(YAJL_LIBS) libbenchctr.la

if STAT
SCRIPT_TESTS += %D%/stat/processes.py %D%/stat/stat_command.py
if MODEL
SCRIPT_TESTS += %D%/stat/benchmarks.py
endif
SCRIPT_HOSTS += %D%/stat/subject
endif
%C%_stat_subject_LDADD = libbenchctr.la

if TOP
SCRIPT_TESTS += %D%/top/live_command.py %D%/top/live_file.py %D%/top/units.py
SCRIPT_HOSTS += %D%/scopes/host %D%/top/host
endif
%C%_top_host_LDADD = libbenchctr.la

if HTML
SCRIPT_TESTS += %D%/report/html/page_data.py %D%/report/html/page_scopes.py
OUTSIDE_TESTS += \
	%D%/report/html/page_address.py \
	%D%/report/html/page_charts.py \
	%D%/report/html/page_layout.py \
	%D%/report/html/page_view.py
endif
