# SPDX-License-Identifier: MIT
# LuaJIT is built in a folder for each way of counting.
DEBIAN_SOURCE = luajit
FIRST_RESULT = opcodes.lines
include $(dir $(lastword $(MAKEFILE_LIST)))../runtime.mk

VPATH = $(here) $(here)../../recipes

run-programs: ours/src/luajit
run:
	cp $(here)demo.lua .
	BENCHCTR_FORMAT=text BENCHCTR_ROWS=5 ours/src/luajit -joff demo.lua
	benchctr stat --by cell -- ours/src/luajit demo.lua

check-programs: ours/vms dynasm
check:
	./dynasm
	$(here)check_luajit.py

bench-programs: plain/vms array/vms ours/vms
bench:
	python3 -u $(here)bench_luajit.py

ours/src/luajit: opcodes.lines traces.lines traces.h
ours/%: flags = -DTRACE_COUNTS='<traces.h>' $(BENCHCTR_CFLAGS)
ours/%: libs = $(BENCHCTR_LIBS)

# The array's address has to fit in an instruction.
array/src/luajit: array.lines traces.lines array.h
array/%: flags = -DTRACE_COUNTS='<array.h>'
array/%: libs = -no-pie

# Built-in functions that are written in assembly have opcodes too, in this order.
builtins = $(patsubst %,upstream/src/lib_%.c,base math bit string)

plain/src/luajit array/src/luajit ours/src/luajit: %/src/luajit: $(insert_lines) Makefile
	rm -rf $* && mkdir $* && cp -r upstream/src upstream/dynasm $*
	sed -nE 's/^(LJLIB_\w+ )?LJLIB_ASM_?\((\w+).*/"\2",/p' $(builtins) >$*/src/builtin_names.h
	$< $*/src $(filter %.lines,$^)
	$(MAKE) -C $*/src BUILDMODE=static CCDEBUG= TARGET_STRIP=@: \
		TARGET_CFLAGS="-I$(here) $(flags)" TARGET_LIBS="$(libs)"

%/vms: vms.c %/src/luajit
	$(CC) -O2 -Wall -pthread -include $*/src/lauxlib.h -include $*/src/lualib.h \
		-o $@ $< $*/src/libluajit.a -lm -ldl $(libs)

dynasm: dynasm.dasc ours/src/luajit
	ours/src/host/minilua upstream/dynasm/dynasm.lua -o dynasm.c $<
	$(CC) -O2 -Wall -Iupstream/dynasm $(BENCHCTR_CFLAGS) -o $@ dynasm.c $(BENCHCTR_LIBS)
