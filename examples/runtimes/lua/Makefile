# SPDX-License-Identifier: MIT
# Run by scripts/runtime, in a folder that has Lua's source in upstream/.
DEBIAN_SOURCE = lua5.4

here := $(dir $(lastword $(MAKEFILE_LIST)))
src = upstream/src
CFLAGS = -O2 -Wall -Wextra
# The seed is fixed, so that each run executes the same instructions.
CPPFLAGS = -I. -I$(src) -I$(here) -DLUA_USE_LINUX '-Dluai_makeseed(L)=0'
LDLIBS = -lm -pthread

changed = lvm lgc
library = $(filter-out $(changed) lua luac,$(basename $(notdir $(wildcard $(src)/*.c))))
shared = $(library:%=plain/%.o)

.PHONY: run check bench run-programs check-programs bench-programs
.SECONDARY:
.DELETE_ON_ERROR:
export PYTHONDONTWRITEBYTECODE = 1
MAKEFLAGS += --no-builtin-rules

run-programs: counts/lua trees.lua
check-programs: counts/lua counts/threads hook/lua hook/threads disabled/lua
bench-programs: $(foreach way,plain array counts,$(way)/lua $(way)/threads)

run: run-programs
	BENCHCTR_ROWS=3 benchctr stat -- counts/lua trees.lua 20

check: check-programs
	$(here)check_lua.py

bench: bench-programs
	$(here)bench_lua.py

trees.lua: $(here)scripts/trees.lua
	cp $< $@

# Debian's build writes this, for the path of modules.
multiarch = lua5.4-deb-multiarch.h
$(multiarch):
	echo "#define DEB_HOST_MULTIARCH \"$$($(CC) -print-multiarch)\"" >$@

plain/%.o: $(src)/%.c $(multiarch)
	@mkdir -p $(@D)
	$(COMPILE.c) $< -o $@

%.o: $(here)%.c $(here)print_pairs.h $(multiarch)
	$(COMPILE.c) $< -o $@

%/lvm.c %/lgc.c: $(here)%.diff $(here)insert_lines.py
	$(here)insert_lines.py $< $* $(addprefix $(src)/,lvm.c lgc.c ljumptab.h)

$(foreach way,array counts,$(changed:%=$(way)/%.o)): %.o: %.c $(multiarch)
	$(COMPILE.c) $< -o $@

disabled/%.o: counts/%.c $(multiarch)
	@mkdir -p $(@D)
	$(COMPILE.c) -DBCTR_DISABLE $< -o $@

counts/%.o disabled/%.o: CPPFLAGS += $(shell pkg-config --cflags benchctr)
counts/lua counts/threads: LDLIBS += $(shell pkg-config --libs benchctr)

%/lua: plain/lua.o %/lvm.o %/lgc.o $(shared)
	$(LINK.c) $^ $(LDLIBS) -o $@

%/threads: threads.o %/lvm.o %/lgc.o $(shared)
	$(LINK.c) $^ $(LDLIBS) -o $@

hook/lua: plain/lua.o
hook/threads: threads.o
hook/lua hook/threads: hook.o $(changed:%=plain/%.o) $(shared)
	@mkdir -p $(@D)
	$(LINK.c) $^ -Wl,--wrap=luaV_execute $(LDLIBS) -o $@
