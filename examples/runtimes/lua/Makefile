# SPDX-License-Identifier: MIT
# Lua is built in a folder for each way of counting.
DEBIAN_SOURCE = lua5.4
FIRST_RESULT = counts.lines
include $(dir $(lastword $(MAKEFILE_LIST)))../runtime.mk

src = upstream/src
CFLAGS = -O2 -Wall -Wextra
# The seed is fixed, so that each run executes the same instructions.
CPPFLAGS = -I. -I$(src) -I$(here) -DLUA_USE_LINUX '-Dluai_makeseed(L)=0'
LDLIBS = -lm -pthread

changed = lvm lgc
library = $(filter-out $(changed) lua luac,$(basename $(notdir $(wildcard $(src)/*.c))))
shared = $(library:%=plain/%.o)

run-programs: counts/lua trees.lua
check-programs: counts/lua counts/threads hook/lua hook/threads disabled/lua
bench-programs: $(foreach way,threaded array counts plain,$(way)/lua $(way)/threads)

run:
	BENCHCTR_ROWS=3 benchctr stat -- counts/lua trees.lua 20

check:
	$(here)check_lua.py

bench:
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

%/lvm.c %/lgc.c: $(here)%.lines $(insert_lines)
	mkdir -p $* && cp $(addprefix $(src)/,lvm.c lgc.c ljumptab.h) $*
	$(insert_lines) $* $<

$(foreach way,array counts,$(changed:%=$(way)/%.o)): %.o: %.c $(multiarch)
	$(COMPILE.c) $< -o $@

# At -O2, GCC merges plain Lua's dispatches into three, and a count stops it from
# doing so. Against that build, counts would seem free.
threaded/lvm.o: CFLAGS += -fno-crossjumping -fno-gcse --param max-goto-duplication-insns=100
threaded/%.o: $(src)/%.c $(multiarch)
	@mkdir -p $(@D)
	$(COMPILE.c) $< -o $@

disabled/%.o: counts/%.c $(multiarch)
	@mkdir -p $(@D)
	$(COMPILE.c) -DBCTR_DISABLE $< -o $@

counts/%.o disabled/%.o: CPPFLAGS += $(BENCHCTR_CFLAGS)
counts/lua counts/threads: LDLIBS += $(BENCHCTR_LIBS)

%/lua: plain/lua.o %/lvm.o %/lgc.o $(shared)
	$(LINK.c) $^ $(LDLIBS) -o $@

%/threads: threads.o %/lvm.o %/lgc.o $(shared)
	$(LINK.c) $^ $(LDLIBS) -o $@

hook/lua: plain/lua.o
hook/threads: threads.o
hook/lua hook/threads: hook.o $(changed:%=plain/%.o) $(shared)
	@mkdir -p $(@D)
	$(LINK.c) $^ -Wl,--wrap=luaV_execute $(LDLIBS) -o $@
