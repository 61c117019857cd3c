if JIT
pkgconfig_DATA += benchctr-jit.pc
lib_LTLIBRARIES += libbenchctr-jit.la
endif

libbenchctr_jit_la_CPPFLAGS = $(AM_CPPFLAGS) $(ELF_CFLAGS)
libbenchctr_jit_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libbenchctr_jit_la_LIBADD = libbenchctr.la $(ELF_LIBS)
# nodelete: threads unmap their stacks at their exit, even after dlclose().
libbenchctr_jit_la_LDFLAGS = -version-info 1:0:1 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/%D%/benchctr-jit.map
EXTRA_libbenchctr_jit_la_DEPENDENCIES = %D%/benchctr-jit.map
EXTRA_DIST += %D%/benchctr-jit.map

# libbenchctr hides these. A static link takes only the first copy of each.
libbenchctr_jit_la_SOURCES += lib/base/error.c lib/base/sized.c

libbenchctr_jit_la_SOURCES += \
	%D%/compile.c \
	%D%/effects.h \
	%D%/hash.h \
	%D%/memory.c \
	%D%/profiler.c %D%/profiler.h \
	%D%/program.c %D%/program.h \
	%D%/unit.h

include %D%/load/local.mk
include %D%/opt/local.mk
include %D%/emit/local.mk
include %D%/run/local.mk
