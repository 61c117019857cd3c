ACLOCAL_AMFLAGS = -I m4

WARNINGS = -Wall -Wextra -Wshadow -Wundef -Wvla -Wformat=2 -Wwrite-strings \
	-Wno-unused-parameter $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include
AM_CFLAGS = -std=gnu11 -pthread $(WARNINGS) -Wmissing-prototypes \
	-Wstrict-prototypes
AM_CXXFLAGS = -std=gnu++17 -pthread $(WARNINGS) -Wmissing-declarations
LDADD = libbenchctr.la

EXTRA_DIST = README.md docs scripts .clang-format .clang-tidy lib/benchctr.map

# The library

pkginclude_HEADERS = \
	include/benchctr/baseline.h \
	include/benchctr/benchctr.h \
	include/benchctr/common.h \
	include/benchctr/counter.h \
	include/benchctr/dump.h \
	include/benchctr/event.h \
	include/benchctr/family.h \
	include/benchctr/flow.h \
	include/benchctr/frequency.h \
	include/benchctr/gauge.h \
	include/benchctr/init.h \
	include/benchctr/inline.h \
	include/benchctr/perf_map.h \
	include/benchctr/probe.h \
	include/benchctr/safepoint.h \
	include/benchctr/snapshot.h \
	include/benchctr/stub.h \
	include/benchctr/type_profile.h

pkgconfig_DATA = benchctr.pc
lib_LTLIBRARIES = libbenchctr.la

libbenchctr_la_SOURCES = \
	arch/aarch64/encode.h \
	arch/aarch64/encode_alu.h \
	arch/aarch64/encode_branch.h \
	arch/aarch64/encode_memory.h \
	arch/aarch64/stub/host.h \
	arch/aarch64/stub/poll.c \
	arch/aarch64/stub/select.c \
	arch/aarch64/stub/stub.c \
	arch/aarch64/stub/trampoline.S \
	arch/code.h \
	arch/poll.h \
	arch/select.h \
	arch/sparc/encode.h \
	arch/sparc/encode_branch.h \
	arch/sparc/stub/host.h \
	arch/sparc/stub/poll.c \
	arch/sparc/stub/select.c \
	arch/sparc/stub/stub.c \
	arch/sparc/stub/trampoline.S \
	arch/target.h \
	arch/targets.c \
	arch/x86_64/encode.h \
	arch/x86_64/stub/host.h \
	arch/x86_64/stub/poll.c \
	arch/x86_64/stub/select.c \
	arch/x86_64/sized.h \
	arch/x86_64/stub/stub.c \
	arch/x86_64/stub/trampoline.S \
	lib/core/block.c \
	lib/core/block.h \
	lib/core/change.c \
	lib/core/change.h \
	lib/core/count.c \
	lib/core/dead.c \
	lib/core/dead.h \
	lib/base/error.c \
	lib/base/error.h \
	lib/core/index.c \
	lib/core/index.h \
	lib/base/text.c \
	lib/base/text.h \
	lib/base/sized.c \
	lib/base/sized.h \
	lib/base/order.h \
	lib/base/pages.c \
	lib/base/pages.h \
	lib/core/pool.c \
	lib/core/pool.h \
	lib/core/process.c \
	lib/core/process.h \
	lib/core/rcu.c \
	lib/core/rcu.h \
	lib/core/rcu_fork.c \
	lib/core/read.c \
	lib/core/registry.c \
	lib/core/registry.h \
	lib/core/scan.c \
	lib/core/scan.h \
	lib/core/sum.c \
	lib/base/text_stream.h \
	lib/core/thread.c \
	lib/core/thread.h \
	lib/base/util.h \
	lib/core/view.c \
	lib/core/view.h \
	lib/dump/dumper.c \
	lib/dump/dumper.h \
	lib/dump/fork.c \
	lib/format/csv.c \
	lib/format/format.c \
	lib/format/format.h \
	lib/format/graal.c \
	lib/format/json.c \
	lib/format/prometheus.c \
	lib/base/rounded.h \
	lib/format/text.c \
	lib/format/text.h \
	lib/format/text_events.c \
	lib/format/text_order.c \
	lib/dump/orphan.c \
	lib/dump/output.c \
	lib/dump/output.h \
	lib/dump/settings.c \
	lib/dump/settings.h \
	lib/dump/trigger.c \
	lib/dump/wait.c \
	lib/dump/window.c \
	lib/dump/worker.c \
	lib/dump/environment.c \
	lib/dump/environment.h \
	lib/flow/analysis.h \
	lib/flow/components.c \
	lib/flow/derive.c \
	lib/base/utf8.h \
	lib/flow/dominators.c \
	lib/flow/dot.c \
	lib/flow/estimate.c \
	lib/flow/expect.c \
	lib/flow/frequency.c \
	lib/flow/graph.c \
	lib/flow/graph.h \
	lib/base/dot.h \
	lib/flow/loops.c \
	lib/flow/nesting.c \
	lib/flow/path.c \
	lib/flow/placement.c \
	lib/flow/placement.h \
	lib/flow/probes.c \
	lib/flow/probes.h \
	lib/flow/query.c \
	lib/flow/scratch.c \
	lib/flow/scratch.h \
	lib/flow/search.c \
	lib/flow/search.h \
	lib/flow/spanning.c \
	lib/flow/strategy.c \
	lib/flow/stream.c \
	lib/flow/stream.h \
	lib/flow/verify.c \
	lib/core/init.c \
	lib/core/init.h \
	lib/symbols/map_file.c \
	lib/symbols/map_file.h \
	lib/symbols/perf_map.c \
	lib/symbols/perf_map.h \
	lib/pmu/direct.c \
	lib/pmu/direct.h \
	lib/pmu/event.h \
	lib/pmu/generic.c \
	lib/pmu/group.c \
	lib/pmu/group.h \
	lib/pmu/list.c \
	lib/pmu/parse.c \
	lib/pmu/pmu.h \
	lib/pmu/probe.c \
	lib/pmu/region.c \
	lib/pmu/set.c \
	lib/pmu/scale.c \
	lib/pmu/thread_events.c \
	lib/pmu/thread_events.h \
	lib/pmu/total.c \
	lib/family/emit.c \
	lib/family/exported.c \
	lib/family/family.c \
	lib/family/handle.h \
	lib/family/label.c \
	lib/family/label.h \
	lib/family/labeller.c \
	lib/family/type_rows.c \
	lib/safepoint/futex.c \
	lib/safepoint/managed.c \
	lib/safepoint/request.c \
	lib/safepoint/safepoint.h \
	lib/snapshot/baseline.c \
	lib/snapshot/build.c \
	lib/snapshot/by_thread.c \
	lib/snapshot/cells.c \
	lib/snapshot/delta.c \
	lib/snapshot/events.c \
	lib/snapshot/filter.c \
	lib/snapshot/gauge.c \
	lib/snapshot/gauge.h \
	lib/base/glob.h \
	lib/snapshot/snapshot.c \
	lib/snapshot/snapshot.h \
	lib/snapshot/table.c \
	lib/snapshot/table.h \
	lib/snapshot/take.c \
	lib/stub/emit.c \
	lib/stub/flush.c \
	lib/stub/patch.c \
	lib/stub/plan.c \
	lib/stub/poll.c \
	lib/stub/check.c \
	lib/stub/check.h

if LIBPFM
libbenchctr_la_SOURCES += lib/pmu/libpfm.c
else
libbenchctr_la_SOURCES += lib/pmu/no_libpfm.c
endif

libbenchctr_la_CPPFLAGS = $(AM_CPPFLAGS) -include config.h $(URCU_CFLAGS)
libbenchctr_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libbenchctr_la_LIBADD = $(URCU_LIBS) $(PFM_LIBS)
# nodelete: threads run our destructor at their exit, even after dlclose().
# now: a signal handler's first count must not enter the dynamic linker.
libbenchctr_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,now \
	-Wl,--version-script=$(srcdir)/lib/benchctr.map
EXTRA_libbenchctr_la_DEPENDENCIES = lib/benchctr.map

# The JIT

EXTRA_DIST += lib/jit/benchctr-jit.map

if JIT
pkginclude_HEADERS += \
	include/benchctr/bpf.h \
	include/benchctr/jit.h \
	include/benchctr/profile.h \
	include/benchctr/profile_write.h
pkgconfig_DATA += benchctr-jit.pc
lib_LTLIBRARIES += libbenchctr-jit.la
endif

libbenchctr_jit_la_SOURCES = \
	arch/aarch64/jit/lower.c \
	arch/aarch64/jit/lower.h \
	arch/aarch64/jit/alu.c \
	arch/aarch64/jit/branch.c \
	arch/aarch64/jit/memory.c \
	arch/lower.h \
	arch/lowerings.c \
	arch/op.h \
	arch/sparc/jit/lower.c \
	arch/sparc/jit/lower.h \
	arch/sparc/jit/alu.c \
	arch/sparc/jit/branch.c \
	arch/sparc/jit/memory.c \
	arch/x86_64/jit/lower.c \
	arch/x86_64/jit/lower.h \
	arch/x86_64/jit/memory.c \
	arch/x86_64/jit/alu.c \
	arch/x86_64/jit/branch.c \
	arch/x86_64/jit/divide.c \
	lib/jit/run/abandon.c \
	lib/jit/emit/align.c \
	lib/jit/load/array.c \
	lib/jit/emit/assemble.c \
	lib/jit/load/block.c \
	lib/jit/opt/calls.c \
	lib/jit/load/check.c \
	lib/jit/compile.c \
	lib/jit/emit/copy.c \
	lib/jit/load/count.c \
	lib/jit/opt/direct.c \
	lib/jit/effects.h \
	lib/jit/load/elf.c \
	lib/jit/error.c \
	lib/jit/emit/exits.c \
	lib/jit/load/frame.c \
	lib/jit/load/function.c \
	lib/jit/opt/fuse.c \
	lib/jit/opt/fuse_address.c \
	lib/jit/opt/fuse_bits.c \
	lib/jit/opt/fuser.h \
	lib/jit/hash.h \
	lib/jit/load/helper.c \
	lib/jit/load/insn.h \
	lib/jit/emit/items.c \
	lib/jit/emit/items.h \
	lib/jit/emit/layout.c \
	lib/jit/emit/layout.h \
	lib/jit/load/link.c \
	lib/jit/opt/liveness.c \
	lib/jit/run/memory.c \
	lib/jit/load/object.h \
	lib/jit/emit/perf_map.c \
	lib/jit/emit/perf_map.h \
	lib/jit/opt/plan.c \
	lib/jit/plan.h \
	lib/jit/opt/poll.c \
	lib/jit/opt/predicate.c \
	lib/jit/opt/price.c \
	lib/jit/opt/probe.c \
	lib/jit/opt/prober.h \
	lib/profile/profile.c \
	lib/profile/profile.h \
	lib/jit/run/profile_read.c \
	lib/jit/program.c \
	lib/jit/program.h \
	lib/jit/opt/propagate.c \
	lib/jit/opt/recount.c \
	lib/jit/run/run.c \
	lib/jit/emit/shortcut.c \
	lib/jit/load/stack_sizes.c \
	lib/jit/load/symbol.c \
	lib/jit/run/targets.c \
	lib/jit/load/translate.c \
	lib/jit/opt/twins.c \
	lib/jit/unit.h \
	lib/jit/opt/unroll.c \
	lib/profile/write.c \
	lib/profile/write.h \
	lib/profile/write_dot.c \
	lib/profile/write_json.c \
	lib/profile/write_text.c

libbenchctr_jit_la_CPPFLAGS = $(AM_CPPFLAGS) $(ELF_CFLAGS)
libbenchctr_jit_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libbenchctr_jit_la_LIBADD = libbenchctr.la $(ELF_LIBS)
# nodelete: threads unmap their stacks at their exit, even after dlclose().
libbenchctr_jit_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/lib/jit/benchctr-jit.map
EXTRA_libbenchctr_jit_la_DEPENDENCIES = lib/jit/benchctr-jit.map

# The command

bin_PROGRAMS = tools/benchctr
tools_benchctr_SOURCES = \
	tools/common/addresses.c \
	tools/common/addresses.h \
	tools/common/command.h \
	tools/events/command.c \
	tools/events/print.c \
	tools/events/print.h \
	tools/run/file.c \
	tools/run/file.h \
	tools/common/identity.c \
	tools/common/identity.h \
	tools/main.c \
	tools/common/merge.c \
	tools/common/merge.h \
	tools/common/result.c \
	tools/common/result.h \
	tools/common/shortage.c \
	tools/common/shortage.h \
	tools/common/sum.c \
	tools/common/sum.h \
	tools/common/by_name.c \
	tools/common/by_name.h \
	tools/common/terminal.c \
	tools/common/terminal.h \
	tools/common/values.c \
	tools/common/values.h
nodist_tools_benchctr_SOURCES =
tools_benchctr_CPPFLAGS = $(AM_CPPFLAGS) -DINCLUDEDIR='"$(includedir)"' \
	$(JSON_C_CFLAGS) $(MUPARSER_CFLAGS) $(NCURSES_CFLAGS)
tools_benchctr_LDADD =
# Not AM_LDFLAGS, which is for programs that are never installed.
tools_benchctr_LDFLAGS =

if RUN
tools_benchctr_SOURCES += \
	tools/run/clang.c \
	tools/run/clang.h \
	tools/run/dumps.c \
	tools/run/dumps.h \
	tools/run/fault.c \
	tools/run/fault.h \
	tools/run/profile.c \
	tools/run/profile.h \
	tools/run/command.c \
	tools/run/workers.c \
	tools/run/workers.h
tools_benchctr_LDADD += libbenchctr-jit.la
endif

# diff and report, and what subcommands share to read dumps.
if JSON_C
tools_benchctr_SOURCES += \
	tools/diff/command.c \
	tools/diff/data.c \
	tools/diff/diff.h \
	tools/diff/globs.c \
	tools/diff/judge.c \
	tools/diff/load.c \
	tools/diff/samples.c \
	tools/diff/samples.h \
	tools/diff/text.c \
	tools/read/launch.c \
	tools/read/launch.h \
	tools/read/columns.c \
	tools/read/columns.h \
	tools/read/csv.c \
	tools/read/csv.h \
	tools/read/csv_dump.c \
	tools/read/csv_dump.h \
	tools/read/json.c \
	tools/read/json.h \
	tools/read/lines.c \
	tools/read/lines.h \
	tools/read/reader.c \
	tools/read/reader.h \
	tools/read/record.c \
	tools/read/record.h \
	tools/read/seen.c \
	tools/read/seen.h \
	tools/read/words.h \
	tools/report/command.c \
	tools/report/convert.c \
	tools/report/convert.h \
	tools/report/html.h
tools_benchctr_LDADD += $(JSON_C_LIBS) -lm
endif

if MODEL
tools_benchctr_SOURCES += \
	tools/model/command.c \
	tools/model/evaluate.c \
	tools/model/formula.c \
	tools/model/formula.h \
	tools/model/gclog.c \
	tools/model/gclog.h \
	tools/model/load.c \
	tools/model/model.h \
	tools/model/operators.c \
	tools/model/operators.h \
	tools/model/rows.c \
	tools/model/rows.h \
	tools/model/source.c \
	tools/model/source.h \
	tools/model/table.c \
	tools/model/table.h
nodist_tools_benchctr_SOURCES += models/gc.c
tools_benchctr_LDADD += $(MUPARSER_LIBS)
dist_pkgdata_DATA = models/gc.model
endif

if STAT
tools_benchctr_SOURCES += \
	tools/stat/command.c \
	tools/stat/measure.c \
	tools/stat/measure.h \
	tools/stat/output.c \
	tools/stat/output.h \
	tools/stat/flags.c \
	tools/stat/flags.h \
	tools/stat/signals.c \
	tools/stat/signals.h \
	tools/stat/spread.c \
	tools/stat/spread.h \
	tools/stat/table.c \
	tools/stat/threads.c \
	tools/stat/threads.h
endif

if TOP
tools_benchctr_SOURCES += \
	tools/top/cells.c \
	tools/top/cells.h \
	tools/top/child.c \
	tools/top/clock.h \
	tools/top/command.c \
	tools/top/draw.c \
	tools/top/draw.h \
	tools/top/follow.c \
	tools/top/keys.c \
	tools/top/output.c \
	tools/top/output.h \
	tools/top/processes.c \
	tools/top/processes.h \
	tools/top/rows.c \
	tools/top/rows.h \
	tools/top/screen.c \
	tools/top/screen.h \
	tools/top/table.c \
	tools/top/top.c \
	tools/top/top.h \
	tools/top/view.c \
	tools/top/view.h
tools_benchctr_LDADD += $(NCURSES_LIBS)
endif

if HTML
tools_benchctr_SOURCES += \
	tools/report/html/counters.c \
	tools/report/html/counters.h \
	tools/report/html/data.c \
	tools/report/html/data.h \
	tools/report/html/history.c \
	tools/report/html/history.h \
	tools/report/html/page.c \
	tools/report/html/profile.c \
	tools/report/html/profile.h \
	tools/report/html/timeline.c \
	tools/report/html/timeline.h
nodist_tools_benchctr_SOURCES += tools/report/html/template.c
endif

# Last, as a static link wants it.
tools_benchctr_LDADD += $(LDADD)

# The command holds its model, so it runs from anywhere. The installed file is
# there to be read and copied.
models/gc.c: models/gc.model
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN){ echo 'const char shipped_gc_model[] ='; \
		sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $<; echo ';'; } >$@
MOSTLYCLEANFILES = models/gc.c

HTML_ASSETS = \
	tools/report/html/charts.js \
	tools/report/html/embed.sh \
	tools/report/html/page.css \
	tools/report/html/page.html \
	tools/report/html/page.js \
	tools/report/html/profile.js \
	tools/report/html/table.js \
	tools/report/html/text.js
EXTRA_DIST += $(HTML_ASSETS) tools/report/html/.eslintrc.json

# It holds Chart.js, so it is never distributed.
tools/report/html/template.c: $(HTML_ASSETS) COPYING $(CHART_JS) Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)bash $(srcdir)/tools/report/html/embed.sh '$(CHART_JS)' >$@.new
	@mv $@.new $@
MOSTLYCLEANFILES += tools/report/html/template.c

# Man pages and bash completion

EXTRA_DIST += man
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = tools/completion/benchctr

MAN1_PAGES = $(wildcard $(srcdir)/man/*.1)
MAN7_PAGES = $(srcdir)/man/benchctr.7
ALL_MAN3_INPUTS = $(wildcard $(srcdir)/man/*.3.in)
if JIT
MAN3_INPUTS = $(ALL_MAN3_INPUTS)
else
MAN3_INPUTS = $(filter-out $(wildcard $(srcdir)/man/bctr_bpf_* \
	$(srcdir)/man/bctr_jit_* $(srcdir)/man/bctr_profile_*), $(ALL_MAN3_INPUTS))
endif

# A source makes a file for each of its names, so automake cannot list them.
noinst_DATA = man3/stamp
man3/stamp: $(srcdir)/man/expand.awk $(pkginclude_HEADERS:%=$(srcdir)/%) $(MAN3_INPUTS)
	@rm -rf man3 && $(MKDIR_P) man3
	$(AM_V_GEN)$(AWK) -v out=man3 -f $^ && touch $@
CLEANFILES = man3/*.3 man3/stamp

install-data-local: man3/stamp
	$(MKDIR_P) "$(DESTDIR)$(mandir)"/man1 "$(DESTDIR)$(mandir)"/man3 \
		"$(DESTDIR)$(mandir)"/man7
	$(INSTALL_DATA) $(MAN1_PAGES) "$(DESTDIR)$(mandir)"/man1
	$(INSTALL_DATA) man3/*.3 "$(DESTDIR)$(mandir)"/man3
	$(INSTALL_DATA) $(MAN7_PAGES) "$(DESTDIR)$(mandir)"/man7

uninstall-local: man3/stamp
	for page in $(MAN1_PAGES) man3/*.3 $(MAN7_PAGES); do \
		rm -f "$(DESTDIR)$(mandir)/man$${page##*.}/$${page##*/}"; \
	done

# Examples

noinst_PROGRAMS = examples/gc/gc examples/minimal

examples_gc_gc_SOURCES = \
	examples/gc/collect.c \
	examples/gc/counts.c \
	examples/gc/counts.h \
	examples/gc/heap.c \
	examples/gc/heap.h \
	examples/gc/main.c \
	examples/gc/object.h

if SCANNER
noinst_PROGRAMS += examples/scanner/scanner
endif
examples_scanner_scanner_SOURCES = \
	examples/scanner/compile.cc \
	examples/scanner/compile.h \
	examples/scanner/main.cc \
	examples/scanner/pattern.cc \
	examples/scanner/pattern.h

# The examples for the JIT. From each NAME.c come:
#   NAME.bpf.o     BPF in the host's byte order, for clang's default processor
#   NAME.bpf19.o   the same from clang 19, with the newest instructions
#   NAME.native.o  native code, whose entry is NAME_entry (see native/list.h)

BPF_EXAMPLES = \
	examples/bpf/bank.c \
	examples/bpf/bfs.c \
	examples/bpf/hashmap.c \
	examples/bpf/json.c \
	examples/bpf/lz.c \
	examples/bpf/matmul.c \
	examples/bpf/queens.c \
	examples/bpf/sha256.c \
	examples/bpf/sort.c \
	examples/bpf/vm.c
BPF_HEADERS_USED = examples/bpf/example.h include/benchctr/bpf.h
EXTRA_DIST += $(BPF_EXAMPLES) examples/bpf/example.h

BPF_FLAGS = -O2 -target $(BPF_TARGET) -ffreestanding -fstack-size-section \
	-I$(srcdir)/include $(WARNINGS)
NATIVE_OBJS = $(BPF_EXAMPLES:.c=.native.o)
BPF_OBJS =
if HAVE_CLANG
BPF_OBJS += $(BPF_EXAMPLES:.c=.bpf.o)
endif
if HAVE_CLANG19
BPF_OBJS += $(BPF_EXAMPLES:.c=.bpf19.o)
endif
check_DATA = $(BPF_OBJS)
CLEANFILES += $(BPF_OBJS) $(NATIVE_OBJS)

examples/bpf/%.bpf.o: examples/bpf/%.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) $(BPF_FLAGS) -c -o $@ $<
examples/bpf/%.bpf19.o: examples/bpf/%.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG19) $(BPF_FLAGS) -mcpu=v4 -c -o $@ $<
examples/bpf/%.native.o: examples/bpf/%.c examples/bpf/example.h $(pkginclude_HEADERS)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(COMPILE) -Dentry=$*_entry -c -o $@ $<

noinst_PROGRAMS += examples/bpf/native/native
examples_bpf_native_native_SOURCES = \
	examples/bpf/native/list.c \
	examples/bpf/native/list.h \
	examples/bpf/native/main.c
examples_bpf_native_native_LDADD = $(NATIVE_OBJS) $(LDADD)

if JIT
noinst_PROGRAMS += examples/embed
endif
examples_embed_LDADD = libbenchctr-jit.la $(LDADD)

# The benchmark

EXTRA_PROGRAMS = tests/bench/bench
CLEANFILES += $(EXTRA_PROGRAMS)

tests_bench_bench_SOURCES = \
	tests/bench/c_api.c \
	tests/bench/disturbance.c \
	tests/bench/harness.c \
	tests/bench/harness.h \
	tests/bench/host.c \
	tests/bench/host.h \
	tests/bench/increments.c \
	tests/bench/increments.h \
	tests/bench/main.c \
	tests/bench/million.c \
	tests/bench/operations.c \
	tests/bench/operations.h \
	tests/bench/placement.c \
	tests/bench/plain.c \
	tests/bench/regions.c \
	tests/bench/regions.h \
	tests/bench/sample.c \
	tests/bench/sample.h \
	tests/bench/scaling.c \
	tests/bench/sections.h \
	tests/bench/stops.c \
	tests/bench/stubs.c \
	tests/bench/sums.c \
	tests/bench/threads.c \
	tests/flow/shapes.c \
	tests/flow/shapes.h
tests_bench_bench_CPPFLAGS = $(AM_CPPFLAGS)
tests_bench_bench_LDADD = $(LDADD)

if PAPI_SDE
tests_bench_bench_SOURCES += tests/bench/peer_papi.c tests/bench/peer_papi_read.c
tests_bench_bench_CPPFLAGS += -DHAVE_PAPI_SDE
tests_bench_bench_LDADD += -lpapi -lsde
endif
if TBB
tests_bench_bench_SOURCES += tests/bench/peer_tbb.cc
tests_bench_bench_CPPFLAGS += -DHAVE_TBB $(TBB_CFLAGS)
tests_bench_bench_LDADD += $(TBB_LIBS)
endif
if PROMETHEUS_CPP
tests_bench_bench_SOURCES += tests/bench/peer_prometheus.cc
tests_bench_bench_CPPFLAGS += -DHAVE_PROMETHEUS_CPP $(PROMETHEUS_CPP_CFLAGS)
tests_bench_bench_LDADD += $(PROMETHEUS_CPP_LIBS)
endif

# The examples in the benchmark: without counts, and compiled as `run` would.

if HAVE_CLANG19
BENCH_CLANG = $(CLANG19) -mcpu=v4
else
BENCH_CLANG = $(CLANG) -mcpu=v3
endif
BENCH_BPF_OBJS = $(BPF_EXAMPLES:.c=.bench.bpf.o)
BENCH_NATIVE_OBJS = $(BPF_EXAMPLES:.c=.bench.native.o)
CLEANFILES += $(BENCH_BPF_OBJS) $(BENCH_NATIVE_OBJS)

examples/bpf/%.bench.bpf.o: examples/bpf/%.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(BENCH_CLANG) $(BPF_FLAGS) -DBCTR_DISABLE -c -o $@ $<
examples/bpf/%.bench.native.o: examples/bpf/%.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(CC) -O2 -I$(srcdir)/include -DBCTR_DISABLE \
		-Dentry=$*_entry -c -o $@ $<

# The benchmark of profiles. Each peer is all the examples in one shared object,
# named COMPILER-KIND.so. The profiles that they write at exit stay beside them.

PEERS = examples/bpf/peers
PEER_OBJS =
if GCC_PROFILES
PEER_OBJS += $(PEERS)/gcc-bare.so $(PEERS)/gcc-plain.so $(PEERS)/gcc-atomic.so
endif
if CLANG_PROFILES
PEER_OBJS += $(PEERS)/clang-bare.so $(PEERS)/clang-plain.so \
	$(PEERS)/clang-atomic.so
endif
EXTRA_DIST += tests/bench/peer_counts.ld

$(PEERS)/%.so: $(BPF_EXAMPLES) $(BPF_HEADERS_USED) tests/bench/peer_counts.ld
	@rm -rf $(PEERS)/$* && $(MKDIR_P) $(PEERS)/$*
	$(AM_V_GEN)set -e; folder=$(abs_builddir)/$(PEERS)/$*; \
	case $* in \
	gcc-*) cc=gcc count=-fprofile-arcs;; \
	*) cc="$(CLANG)" count=-fprofile-instr-generate=$$folder/profraw;; \
	esac; \
	case $* in \
	*-plain) cc="$$cc $$count -fprofile-update=single";; \
	*-atomic) cc="$$cc $$count -fprofile-update=atomic";; \
	esac; \
	for source in $(BPF_EXAMPLES) examples/bpf/native/list.c; do \
		name=$$(basename $$source .c); \
		$$cc -O2 -fPIC -fdata-sections -I$(srcdir)/include \
			-DBCTR_DISABLE -Dentry=$${name}_entry \
			-c -o $$folder/$$name.o $(srcdir)/$$source; \
	done; \
	$$cc -shared -Wl,-Bsymbolic -Wl,-T,$(srcdir)/tests/bench/peer_counts.ld \
		-o $@ $$folder/*.o

clean-local:
	rm -rf $(PEERS)

if JIT
if HAVE_CLANG
tests_bench_bench_SOURCES += \
	examples/bpf/native/list.c \
	tests/bench/jit.c \
	tests/bench/profile.c \
	tests/bench/variant.c \
	tests/bench/variant.h
tests_bench_bench_CPPFLAGS += -DHAVE_JIT \
	-DEXAMPLES_FOLDER='"$(abs_builddir)/examples/bpf"' \
	-DBPF_COMPILER='"$(BENCH_CLANG)"' -DNATIVE_COMPILER='"$(CC)"'
tests_bench_bench_LDADD += $(BENCH_NATIVE_OBJS) libbenchctr-jit.la -lm -ldl
EXTRA_tests_bench_bench_DEPENDENCIES = $(BENCH_BPF_OBJS) $(PEER_OBJS)
endif
endif

# A second set of programs for the benchmark, and both sets from the older clang.

BENCH_OTHERS = \
	tests/bench/programs/bits.c \
	tests/bench/programs/calls.c \
	tests/bench/programs/dates.c \
	tests/bench/programs/digits.c \
	tests/bench/programs/edit.c \
	tests/bench/programs/heap.c \
	tests/bench/programs/lists.c \
	tests/bench/programs/pixels.c \
	tests/bench/programs/sieve.c \
	tests/bench/programs/text.c
BENCH_C = $(BPF_EXAMPLES) $(BENCH_OTHERS)
MORE_BENCH_BPF_OBJS = $(BENCH_OTHERS:.c=.bench.bpf.o) \
	$(BENCH_C:.c=.bench-v3.bpf.o) $(BENCH_C:.c=.bench-v1.bpf.o)
MORE_BENCH_NATIVE_OBJS = $(BENCH_OTHERS:.c=.bench.native.o)
EXTRA_DIST += $(BENCH_OTHERS)
CLEANFILES += $(MORE_BENCH_BPF_OBJS) $(MORE_BENCH_NATIVE_OBJS)

BENCH_BPF_FLAGS = $(BPF_FLAGS) -I$(srcdir) -DBCTR_DISABLE

tests/bench/programs/%.bench.bpf.o: tests/bench/programs/%.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(BENCH_CLANG) $(BENCH_BPF_FLAGS) -c -o $@ $<
tests/bench/programs/%.bench.native.o: tests/bench/programs/%.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(CC) -O2 -I$(srcdir) -I$(srcdir)/include -DBCTR_DISABLE \
		-Dentry=$*_entry -c -o $@ $<
%.bench-v3.bpf.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) -mcpu=v3 $(BENCH_BPF_FLAGS) -c -o $@ $<
%.bench-v1.bpf.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) -mcpu=v1 $(BENCH_BPF_FLAGS) -c -o $@ $<

if JIT
if HAVE_CLANG
tests_bench_bench_SOURCES += \
	tests/bench/loads.c \
	tests/bench/programs/list.c \
	tests/bench/programs/list.h
tests_bench_bench_CPPFLAGS += -DCLANG='"$(CLANG)"'
tests_bench_bench_LDADD += $(MORE_BENCH_NATIVE_OBJS)
EXTRA_tests_bench_bench_DEPENDENCIES += $(MORE_BENCH_BPF_OBJS)
endif
endif

.PHONY: bench
if BENCH
bench: tests/bench/bench
	@tests/bench/bench $(SECTIONS)
else
bench:
	@echo "configure left the benchmark out" >&2; exit 1
endif

# Tests

# It needs builds of its own, which go under build/ beside the sources.
.PHONY: torture
torture:
	@MAKEFLAGS= $(abs_srcdir)/scripts/torture $(PARTS)

# These need heavy outside tools, so only `scripts/check outside` runs them.
OUTSIDE_TESTS = \
	tests/compat/files.py \
	tests/compat/interface.py \
	tests/symbols/perf_report.py \
	tests/dump/prometheus.py \
	tests/tools/report/html/page_view.py
EXTRA_DIST += $(OUTSIDE_TESTS)

TEST_EXTENSIONS = .py .sh
AM_TESTS_ENVIRONMENT = export PYTHONPATH=$(abs_srcdir)/tests/support;
PY_LOG_COMPILER = python3
SH_LOG_COMPILER = bash
EXTRA_DIST += \
	tests/bench/model.py \
	tests/tools/run/run_command.py \
	tests/compat/abi.py \
	tests/compat/all.model \
	tests/compat/constants.py \
	tests/compat/outputs.py \
	tests/compat/product.py \
	tests/compat/program.c \
	tests/compat/record.py \
	tests/compat/releases \
	scripts/coverage.sh \
	tests/package/cross.sh \
	tests/arch/disassembly.py \
	tests/package/dist.sh \
	tests/tools/events/list_events.py \
	tests/support/outside.py \
	tests/flow/freq_vectors.tsv \
	tests/flow/llvm.py \
	tests/flow/poll_vectors.tsv \
	tests/format/formats.py \
	tests/pmu/guest/measured.sh \
	tests/tools/report/html/chromium.py \
	tests/tools/report/html/page_data.py \
	tests/tools/report/html/page_scale.py \
	tests/support/pages.py \
	tests/package/install.sh \
	tests/support/built.py \
	tests/manual/code_samples.py \
	tests/manual/completion.py \
	tests/manual/man_pages.py \
	tests/manual/preamble.h \
	tests/tools/model/collector.py \
	tests/support/common.py \
	tests/tools/read/dumps.py \
	tests/tools/model/gc_vectors.tsv \
	tests/tools/model/gclog.py \
	tests/tools/model/language.py \
	tests/package/outside.c \
	tests/pmu/perf_stat.sh \
	tests/tools/run/profiles.py \
	tests/package/release.sh \
	tests/tools/diff/comparison.py \
	tests/tools/report/conversion.py \
	tests/tools/read/damaged.py \
	tests/support/samples.py \
	tests/safepoint/model.sh \
	tests/safepoint/stop.pml \
	tests/examples/scanner.sh \
	tests/tools/stat/stat_command.py \
	tests/support/safe_fork.h \
	tests/tools/top/live_command.py \
	tests/tools/top/live_file.py \
	tests/support/pane.py

SUITE = tests/libsuite.la
tests_libsuite_la_SOURCES = \
	tests/support/main.c \
	tests/support/process.c \
	tests/support/process.h \
	tests/support/support.c \
	tests/support/support.h
tests_libsuite_la_LIBADD = libbenchctr.la $(CHECK_LIBS)

tests_core_counter_LDADD = $(SUITE)
tests_dump_dump_LDADD = $(SUITE)
tests_dump_environment_LDADD = $(SUITE)
tests_pmu_events_LDADD = $(SUITE) $(PFM_LIBS)
tests_family_family_LDADD = $(SUITE)
tests_core_fiber_LDADD = $(SUITE)
tests_core_fork_LDADD = $(SUITE)
tests_core_host_LDADD = $(SUITE)
tests_family_labels_LDADD = $(SUITE)
tests_core_malloc_LDADD = $(SUITE)
tests_core_names_LDADD = $(SUITE)
tests_dump_output_LDADD = $(SUITE)
tests_symbols_perf_map_LDADD = $(SUITE)
tests_safepoint_stop_LDADD = $(SUITE)
tests_core_signal_LDADD = $(SUITE)
tests_snapshot_snapshot_LDADD = $(SUITE)
tests_core_sparse_LDADD = $(SUITE)
tests_stub_api_LDADD = $(SUITE)
tests_stub_foreign_LDADD = $(SUITE)
tests_stub_run_LDADD = $(SUITE)
tests_pmu_scale_LDADD = $(SUITE)
tests_core_thread_exit_LDADD = $(SUITE)
tests_core_threads_LDADD = $(SUITE)
tests_family_type_profile_LDADD = $(SUITE)
tests_core_urcu_LDADD = $(SUITE) $(URCU_LIBS)
tests_format_write_LDADD = $(SUITE)

tests_pmu_events_CPPFLAGS = $(AM_CPPFLAGS) -include config.h

tests_core_dlopen_CPPFLAGS = $(AM_CPPFLAGS) \
	-DLIBRARY_PATH='"$(abs_builddir)/.libs/libbenchctr.so"'
tests_core_dlopen_LDADD = $(CHECK_LIBS)
EXTRA_tests_core_dlopen_DEPENDENCIES = libbenchctr.la

# With this flag, GCC keeps the thread pointer across a yield on x86-64 too.
tests_core_fiber_flat_SOURCES = tests/core/fiber.c
tests_core_fiber_flat_CFLAGS = $(AM_CFLAGS) -mno-tls-direct-seg-refs
tests_core_fiber_flat_LDADD = $(SUITE)

tests_stub_run_SOURCES = \
	tests/stub/machine.h \
	tests/stub/run.c \
	tests/stub/trial.c \
	tests/stub/trial.h

FLOW_NAIVE = tests/flow/naive.c tests/flow/naive.h
tests_flow_api_SOURCES = tests/flow/api.c $(FLOW_NAIVE)
tests_flow_api_CPPFLAGS = $(AM_CPPFLAGS) \
	-DVECTORS='"$(abs_srcdir)/tests/flow/poll_vectors.tsv"'
tests_flow_api_LDADD = $(SUITE)
tests_flow_large_SOURCES = tests/flow/large.c tests/flow/shapes.c \
	tests/flow/shapes.h $(FLOW_NAIVE)
tests_flow_large_LDADD = $(SUITE)
tests_flow_random_SOURCES = tests/flow/random.c $(FLOW_NAIVE)
tests_flow_random_LDADD = $(SUITE)

tests_flow_expect_SOURCES = tests/flow/expect.c tests/flow/shapes.c \
	tests/flow/shapes.h
tests_flow_expect_LDADD = $(SUITE)
tests_flow_frequency_CPPFLAGS = $(AM_CPPFLAGS) \
	-DVECTORS='"$(abs_srcdir)/tests/flow/freq_vectors.tsv"'
tests_flow_frequency_LDADD = $(SUITE)
tests_flow_probes_SOURCES = tests/flow/probes.c tests/flow/shapes.c \
	tests/flow/shapes.h
tests_flow_probes_LDADD = $(SUITE)

tests_tools_read_rewrite_SOURCES = tests/tools/read/rewrite.c tools/read/json.c \
	tools/read/lines.c tools/common/terminal.c
tests_tools_read_rewrite_CPPFLAGS = $(AM_CPPFLAGS) $(JSON_C_CFLAGS)
tests_tools_read_rewrite_LDADD = $(JSON_C_LIBS) $(LDADD)

GUEST_SUPPORT = tests/pmu/guest/guest.c tests/pmu/guest/guest.h
tests_pmu_guest_exact_SOURCES = tests/pmu/guest/exact.c $(GUEST_SUPPORT)
tests_pmu_guest_exact_LDADD = $(SUITE)
tests_pmu_guest_status_SOURCES = tests/pmu/guest/status.c $(GUEST_SUPPORT)
tests_pmu_guest_status_LDADD = $(SUITE)
tests_pmu_guest_init_LDADD =

tests_arch_listing_SOURCES = \
	tests/arch/aarch64.c \
	tests/arch/aarch64_jit.c \
	tests/arch/listing.h \
	tests/arch/main.c \
	tests/arch/select.c \
	tests/arch/sparc.c \
	tests/arch/x86_64.c \
	tests/arch/x86_64_jit.c

if TESTS_ENABLED
AM_CPPFLAGS += $(CHECK_CFLAGS) $(URCU_CFLAGS)
check_LTLIBRARIES = $(SUITE)
check_PROGRAMS = \
	$(SUITES) \
	tests/flow/expect_host \
	tests/format/formats_host \
	tests/arch/listing
TESTS = $(SUITES)
# Programs, not wrapper scripts, so that an emulator can run them.
AM_LDFLAGS = -no-install

SUITES = \
	tests/core/counter \
	tests/dump/dump \
	tests/dump/environment \
	tests/pmu/events \
	tests/family/family \
	tests/core/fiber \
	tests/flow/api \
	tests/flow/expect \
	tests/flow/frequency \
	tests/flow/large \
	tests/flow/probes \
	tests/flow/random \
	tests/core/fork \
	tests/core/host \
	tests/family/labels \
	tests/core/malloc \
	tests/core/names \
	tests/dump/output \
	tests/symbols/perf_map \
	tests/safepoint/stop \
	tests/core/signal \
	tests/snapshot/snapshot \
	tests/core/sparse \
	tests/stub/api \
	tests/stub/foreign \
	tests/pmu/scale \
	tests/core/thread_exit \
	tests/core/threads \
	tests/family/type_profile \
	tests/core/urcu \
	tests/format/write

if SHARED
SUITES += tests/core/dlopen
endif
if HOST_X86_64
SUITES += tests/core/fiber_flat tests/stub/run
tests_stub_run_SOURCES += tests/stub/abi_x86_64.c tests/stub/machine_x86_64.S
endif
if HOST_SPARC64
SUITES += tests/stub/run
tests_stub_run_SOURCES += tests/stub/abi_sparc.c tests/stub/machine_sparc.S
endif
if HOST_AARCH64
SUITES += tests/stub/run
tests_stub_run_SOURCES += tests/stub/abi_aarch64.c tests/stub/machine_aarch64.S
# Only scripts/guest.sh runs these.
check_PROGRAMS += tests/pmu/guest/exact tests/pmu/guest/init tests/pmu/guest/status
endif
if NATIVE
check_PROGRAMS += tests/dump/fleet_host
TESTS += \
	tests/arch/disassembly.py \
	tests/tools/events/list_events.py \
	tests/flow/llvm.py \
	tests/format/formats.py
if RUN
TESTS += \
	tests/tools/run/run_command.py \
	tests/manual/completion.py \
	tests/manual/man_pages.py \
	tests/manual/code_samples.py \
	tests/tools/run/profiles.py
endif
if JSON_C
TESTS += \
	tests/tools/diff/comparison.py \
	tests/tools/report/conversion.py \
	tests/tools/read/damaged.py
endif
if MODEL
check_PROGRAMS += tests/tools/read/rewrite
TESTS += \
	tests/tools/model/collector.py \
	tests/tools/read/dumps.py \
	tests/tools/model/gclog.py \
	tests/tools/model/language.py
endif
if STAT
check_PROGRAMS += tests/tools/stat/subject
TESTS += \
	tests/tools/stat/stat_command.py
endif
if TOP
check_PROGRAMS += tests/tools/top/host
TESTS += \
	tests/tools/top/live_command.py \
	tests/tools/top/live_file.py
endif
if HTML
TESTS += \
	tests/tools/report/html/page_data.py
endif
endif
if SCANNER
TESTS += tests/pmu/perf_stat.sh tests/examples/scanner.sh
endif
endif

# Tests of the JIT

JIT_SUITES = \
	tests/jit/abandoned \
	tests/jit/bad_objects \
	tests/jit/calls \
	tests/jit/constants \
	tests/jit/endless \
	tests/jit/instructions \
	tests/jit/large \
	tests/jit/lifetime \
	tests/jit/objects \
	tests/jit/profile_api \
	tests/jit/profiles \
	tests/jit/random \
	tests/jit/reach \
	tests/jit/refusals \
	tests/jit/rfc \
	tests/jit/write

JIT_SUITE = tests/jit/libsuite.la
tests_jit_libsuite_la_SOURCES = \
	tests/jit/bytecode.c \
	tests/jit/bytecode.h \
	tests/jit/generator.c \
	tests/jit/generator.h \
	tests/jit/harness.c \
	tests/jit/harness.h \
	tests/jit/idioms.c \
	tests/jit/idioms.h \
	tests/jit/interpreter.c \
	tests/jit/interpreter.h \
	tests/jit/profiled.c \
	tests/jit/profiled.h
tests_jit_libsuite_la_CPPFLAGS = $(AM_CPPFLAGS) -DBUILD_DIR='"$(abs_builddir)"' \
	-DCLANG='"$(CLANG)"' -DCLANG19='"$(CLANG19)"'
tests_jit_libsuite_la_LIBADD = libbenchctr-jit.la $(SUITE)

tests_jit_abandoned_LDADD = $(NATIVE_OBJS) $(JIT_SUITE)
tests_jit_bad_objects_LDADD = $(JIT_SUITE)
tests_jit_calls_LDADD = $(JIT_SUITE)
tests_jit_constants_LDADD = $(JIT_SUITE)
tests_jit_endless_LDADD = $(JIT_SUITE)
tests_jit_instructions_LDADD = $(JIT_SUITE)
tests_jit_large_LDADD = $(JIT_SUITE)
tests_jit_lifetime_LDADD = $(JIT_SUITE) -ldl
tests_jit_objects_LDADD = $(NATIVE_OBJS) $(JIT_SUITE)
tests_jit_profile_api_LDADD = $(JIT_SUITE)
tests_jit_profiles_LDADD = $(NATIVE_OBJS) $(JIT_SUITE)
tests_jit_random_LDADD = $(JIT_SUITE)
tests_jit_refusals_LDADD = $(JIT_SUITE)
tests_jit_rfc_LDADD = $(JIT_SUITE)
tests_jit_write_LDADD = $(JIT_SUITE)

# It calls the lowering, which the library hides.
tests_jit_reach_LDADD = $(libbenchctr_jit_la_OBJECTS) $(SUITE) $(ELF_LIBS)
EXTRA_tests_jit_reach_DEPENDENCIES = libbenchctr-jit.la

tests_jit_abandoned_SOURCES = examples/bpf/native/list.c tests/jit/abandoned.c
tests_jit_objects_SOURCES = examples/bpf/native/list.c tests/jit/objects.c
tests_jit_profiles_SOURCES = examples/bpf/native/list.c tests/jit/profiles.c

JIT_TEST_C = \
	tests/jit/bpf/copies.c \
	tests/jit/bpf/endless.c \
	tests/jit/bpf/features.c \
	tests/jit/bpf/huge.c \
	tests/jit/bpf/long_group.c
JIT_TEST_OBJS =
if HAVE_CLANG
JIT_TEST_OBJS += $(JIT_TEST_C:.c=.bpf.o)
endif
if HAVE_CLANG19
JIT_TEST_OBJS += $(JIT_TEST_C:.c=.bpf19.o)
endif
EXTRA_DIST += $(JIT_TEST_C)
CLEANFILES += $(JIT_TEST_OBJS)
EXTRA_tests_jit_libsuite_la_DEPENDENCIES = $(JIT_TEST_OBJS)
EXTRA_tests_jit_abandoned_DEPENDENCIES = $(BPF_OBJS)
EXTRA_tests_jit_objects_DEPENDENCIES = $(BPF_OBJS)
EXTRA_tests_jit_profiles_DEPENDENCIES = $(BPF_OBJS)

tests/jit/bpf/%.bpf.o: tests/jit/bpf/%.c include/benchctr/bpf.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) $(BPF_FLAGS) -c -o $@ $<
tests/jit/bpf/%.bpf19.o: tests/jit/bpf/%.c include/benchctr/bpf.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG19) $(BPF_FLAGS) -mcpu=v4 -c -o $@ $<

if TESTS_ENABLED
if JIT
check_LTLIBRARIES += $(JIT_SUITE)
SUITES += $(JIT_SUITES)
endif
endif

# Failure injection. The libraries' own objects are linked, with --wrap for
# each function that inject.c has a wrapper for.

FAULTS = tests/torture/faults
WRAPPED_LINK = $(AM_LDFLAGS) -Wl,@$(FAULTS)/wraps
WRAPPED_LIBS = $(libbenchctr_jit_la_OBJECTS) $(libbenchctr_la_OBJECTS) \
	$(ELF_LIBS) $(URCU_LIBS) $(PFM_LIBS)
EXTRA_DIST += \
	tests/torture/faults.sh \
	tests/torture/faults/subcommands.py \
	tests/torture/faults/not_injected.txt \
	tests/torture/faults/subject.c \
	tests/torture/limits.sh \
	tests/torture/limits/capped.py \
	tests/torture/limits/inputs.py \
	tests/torture/limits/ulimit.py
CLEANFILES += $(FAULTS)/wraps $(FAULTS)/subject.bpf.o

tests_torture_faults_sweep_SOURCES = \
	tests/torture/faults/counters.c \
	tests/torture/faults/dumps.c \
	tests/torture/faults/events.c \
	tests/torture/faults/graphs.c \
	tests/torture/faults/inject.c \
	tests/torture/faults/inject.h \
	tests/torture/faults/jit.c \
	tests/torture/faults/scenario.c \
	tests/torture/faults/scenario.h \
	tests/torture/faults/snapshots.c \
	tests/torture/faults/sweep.c
tests_torture_faults_sweep_LDFLAGS = $(WRAPPED_LINK)
tests_torture_faults_sweep_LDADD = $(WRAPPED_LIBS)
EXTRA_tests_torture_faults_sweep_DEPENDENCIES = libbenchctr-jit.la \
	$(FAULTS)/wraps $(FAULTS)/subject.bpf.o
$(FAULTS)/jit.$(OBJEXT): AM_CPPFLAGS += -DBUILD_DIR='"$(abs_builddir)"'

# The command once more, likewise.
EXTRA_PROGRAMS += tests/torture/faults/benchctr
tests_torture_faults_benchctr_SOURCES = \
	tests/torture/faults/command.c \
	tests/torture/faults/inject.c
tests_torture_faults_benchctr_LDFLAGS = $(WRAPPED_LINK)
tests_torture_faults_benchctr_LDADD = $(tools_benchctr_OBJECTS) \
	$(WRAPPED_LIBS) $(JSON_C_LIBS) $(MUPARSER_LIBS) $(NCURSES_LIBS) -lm
EXTRA_tests_torture_faults_benchctr_DEPENDENCIES = tools/benchctr$(EXEEXT) \
	$(FAULTS)/wraps $(FAULTS)/subject.bpf.o

$(FAULTS)/wraps: $(FAULTS)/inject.$(OBJEXT)
	$(AM_V_GEN)$(NM) $< | sed -n 's/.* T __wrap_/--wrap=/p' >$@
$(FAULTS)/subject.bpf.o: $(FAULTS)/subject.c include/benchctr/bpf.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) $(BPF_FLAGS) -c -o $@ $<

if TESTS_ENABLED
if NATIVE
if JIT
if HAVE_CLANG
SUITES += tests/torture/faults/sweep
endif
endif
endif
endif

# Limits. These cap their address space, which a sanitizer cannot live with.

EXTRA_PROGRAMS += tests/torture/limits/api tests/torture/limits/host
tests_torture_limits_api_LDADD = libbenchctr-jit.la $(SUITE)

# The soak, which tests/torture/{soak,races,memory}.sh build and run

EXTRA_PROGRAMS += tests/torture/soak/soak
tests_torture_soak_soak_SOURCES = \
	tests/torture/soak/books.c \
	tests/torture/soak/churn.c \
	tests/torture/soak/code.c \
	tests/torture/soak/dumps.c \
	tests/torture/soak/forks.c \
	tests/torture/soak/main.c \
	tests/torture/soak/observe.c \
	tests/torture/soak/soak.h \
	tests/torture/soak/stops.c \
	tests/torture/soak/usage.c
tests_torture_soak_soak_LDADD = libbenchctr-jit.la $(LDADD)
EXTRA_DIST += tests/torture/memory.sh tests/torture/races.sh tests/torture/soak.sh tests/torture/soak/run.sh
EXTRA_DIST += tests/torture/soak/tsan.supp tests/torture/soak/valgrind.supp

# The fuzzer. Only tests/torture/fuzz.sh builds it, with clang.

EXTRA_PROGRAMS += tests/torture/fuzz/fuzz
EXTRA_DIST += tests/torture/fuzz/seeds tests/torture/fuzz/words tests/torture/fuzz.sh
tests_torture_fuzz_fuzz_SOURCES = \
	tests/torture/fuzz/dumps.c \
	tests/torture/fuzz/elf.c \
	tests/torture/fuzz/filters.c \
	tests/torture/fuzz/fuzz.h \
	tests/torture/fuzz/load.c \
	tests/torture/fuzz/logs.c \
	tests/torture/fuzz/main.c \
	tests/torture/fuzz/models.c \
	tests/torture/fuzz/programs.c \
	tests/torture/fuzz/settings.c \
	tests/torture/fuzz/stubs.c \
	tests/torture/fuzz/support.c
FUZZED_COMMAND = $(filter-out %-main.$(OBJEXT), $(tools_benchctr_OBJECTS))
tests_torture_fuzz_fuzz_CPPFLAGS = $(AM_CPPFLAGS) $(JSON_C_CFLAGS)
tests_torture_fuzz_fuzz_LDFLAGS = -fsanitize=fuzzer
tests_torture_fuzz_fuzz_LDADD = $(FUZZED_COMMAND) libbenchctr-jit.la \
	$(tools_benchctr_LDADD)
tests_torture_fuzz_fuzz_DEPENDENCIES = $(FUZZED_COMMAND) $(lib_LTLIBRARIES)

.PHONY: fuzz-seeds
fuzz-seeds: $(BPF_OBJS) $(JIT_TEST_OBJS)
