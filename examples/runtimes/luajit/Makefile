# SPDX-License-Identifier: MIT
# scripts/runtime luajit runs this in a folder that has LuaJIT's source as upstream/.
DEBIAN_SOURCE = luajit

here := $(patsubst %/,%,$(dir $(abspath $(lastword $(MAKEFILE_LIST)))))
VPATH = $(here) $(here)/../../recipes
BENCHCTR_CFLAGS := $(shell pkg-config --cflags benchctr)
BENCHCTR_LIBS := $(shell pkg-config --libs benchctr)

run-programs: ours/src/luajit
run:
	cp $(here)/demo.lua .
	BENCHCTR_FORMAT=text BENCHCTR_ROWS=5 ours/src/luajit -joff demo.lua
	benchctr stat --by cell -- ours/src/luajit demo.lua

check-programs: ours/vms dynasm
check:
	./dynasm
	$(here)/check_luajit.py

bench-programs: plain/vms array/vms ours/vms
bench:
	python3 -u $(here)/bench_luajit.py

.PHONY: run check bench run-programs check-programs bench-programs
.DELETE_ON_ERROR:

ours/src/luajit: opcodes.hooks traces.hooks traces.h
ours/%: flags = -DTRACE_COUNTS='<traces.h>' $(BENCHCTR_CFLAGS)
ours/%: libs = $(BENCHCTR_LIBS)

# The array's address has to fit in an instruction.
array/src/luajit: array.hooks traces.hooks array.h
array/%: flags = -DTRACE_COUNTS='<array.h>'
array/%: libs = -no-pie

# Built-in functions that are written in assembly have opcodes too, in this order.
builtins = $(patsubst %,upstream/src/lib_%.c,base math bit string)

plain/src/luajit array/src/luajit ours/src/luajit: %/src/luajit: insert_lines.py Makefile
	rm -rf $* && mkdir $* && cp -r upstream/src upstream/dynasm $*
	sed -nE 's/^(LJLIB_\w+ )?LJLIB_ASM_?\((\w+).*/"\2",/p' $(builtins) >$*/src/builtin_names.h
	$< $*/src $(filter %.hooks,$^)
	$(MAKE) -C $*/src BUILDMODE=static CCDEBUG= TARGET_STRIP=@: \
		TARGET_CFLAGS="-I$(here) $(flags)" TARGET_LIBS="$(libs)"

%/vms: vms.c %/src/luajit
	$(CC) -O2 -Wall -pthread -include $*/src/lauxlib.h -include $*/src/lualib.h \
		-o $@ $< $*/src/libluajit.a -lm -ldl $(libs)

dynasm: dynasm.dasc ours/src/luajit
	ours/src/host/minilua upstream/dynasm/dynasm.lua -o dynasm.c $<
	$(CC) -O2 -Wall -Iupstream/dynasm $(BENCHCTR_CFLAGS) -o $@ dynasm.c $(BENCHCTR_LIBS)
