SUITES += \
	%D%/counter \
	%D%/fork \
	%D%/host \
	%D%/malloc \
	%D%/memory \
	%D%/names \
	%D%/readers \
	%D%/signal \
	%D%/sparse \
	%D%/thread_exit \
	%D%/threads

if URCU
SUITES += %D%/urcu
endif
%C%_urcu_LDADD = $(SUITE) $(URCU_LIBS)

# musl has no swapcontext(), and no static TLS for what dlopen() loads.
if GLIBC
SUITES += %D%/fiber
if HOST_X86_64
SUITES += %D%/fiber_flat
endif
if SHARED
SUITES += %D%/dlopen
endif
endif
%C%_dlopen_CPPFLAGS = $(AM_CPPFLAGS) \
	-DLIBRARY_PATH='"$(abs_builddir)/.libs/libbenchctr.so"'
%C%_dlopen_LDADD = $(CHECK_LIBS)
EXTRA_%C%_dlopen_DEPENDENCIES = libbenchctr.la

# With this flag, GCC keeps the thread pointer across a yield on x86-64 too.
%C%_fiber_flat_SOURCES = %D%/fiber.c
%C%_fiber_flat_CFLAGS = $(AM_CFLAGS) -mno-tls-direct-seg-refs
