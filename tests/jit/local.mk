if JIT
JIT_SUITE = %D%/libsuite.la
SUITES += \
	%D%/abandoned \
	%D%/bad_objects \
	%D%/calls \
	%D%/constants \
	%D%/endless \
	%D%/instructions \
	%D%/large \
	%D%/lifetime \
	%D%/newest \
	%D%/objects \
	%D%/profile_api \
	%D%/profiles \
	%D%/random \
	%D%/reach \
	%D%/refusals \
	%D%/rfc \
	%D%/shadow \
	%D%/weights \
	%D%/tables \
	%D%/write
endif

%C%_libsuite_la_SOURCES = \
	%D%/bytecode.c \
	%D%/generator.c \
	%D%/harness.c \
	%D%/idioms.c \
	%D%/interpreter.c \
	%D%/make_object.c \
	%D%/profiled.c
%C%_libsuite_la_CPPFLAGS = $(AM_CPPFLAGS) -DBUILD_DIR='"$(abs_builddir)"' \
	-DCLANG='"$(CLANG)"' -DCLANG19='"$(CLANG19)"' -DCLANG_NEWEST='"$(CLANG_NEWEST)"'
%C%_libsuite_la_LIBADD = libbenchctr-jit.la $(SUITE)
EXTRA_%C%_libsuite_la_DEPENDENCIES = $(JIT_TEST_OBJS) $(BPF_OBJS)

JIT_TEST_C = \
	%D%/bpf/callees.c \
	%D%/bpf/copies.c \
	%D%/bpf/endless.c \
	%D%/bpf/features.c \
	%D%/bpf/huge.c \
	%D%/bpf/long_group.c
JIT_TEST_OBJS = $(call bpf_objects,$(JIT_TEST_C))
if HAVE_CLANG_NEWEST
JIT_TEST_OBJS += %D%/bpf/newest.bpfnew.o
# It must fit the fuzzer's longest input.
%D%/bpf/newest.bpfnew.o: BPF_FLAGS += -g0
endif
CLEANFILES += $(JIT_TEST_OBJS)

%C%_bad_objects_LDADD = %D%/libsuite.la
%C%_calls_LDADD = %D%/libsuite.la
%C%_constants_LDADD = %D%/libsuite.la
%C%_endless_LDADD = %D%/libsuite.la
%C%_instructions_LDADD = %D%/libsuite.la
%C%_large_LDADD = %D%/libsuite.la
%C%_lifetime_LDADD = %D%/libsuite.la -ldl
%C%_newest_LDADD = %D%/libsuite.la
%C%_profile_api_LDADD = %D%/libsuite.la
%C%_random_LDADD = %D%/libsuite.la
%C%_refusals_LDADD = %D%/libsuite.la
%C%_rfc_LDADD = %D%/libsuite.la
%C%_shadow_SOURCES = %D%/shadow.c %D%/shadow_model.c
%C%_shadow_LDADD = %D%/libsuite.la -ldl
%C%_weights_LDADD = %D%/libsuite.la
%C%_tables_LDADD = %D%/libsuite.la
%C%_write_LDADD = %D%/libsuite.la

# These compare the examples with their native code.
%C%_abandoned_SOURCES = %D%/abandoned.c examples/bpf/native/list.c
%C%_abandoned_LDADD = $(NATIVE_OBJS) %D%/libsuite.la
%C%_objects_SOURCES = %D%/objects.c examples/bpf/native/list.c
%C%_objects_LDADD = $(NATIVE_OBJS) %D%/libsuite.la
%C%_profiles_SOURCES = %D%/profiles.c examples/bpf/native/list.c
%C%_profiles_LDADD = $(NATIVE_OBJS) %D%/libsuite.la

# It calls the lowering, which the library hides.
%C%_reach_LDADD = $(libbenchctr_jit_la_OBJECTS) $(SUITE) $(ELF_LIBS)
EXTRA_%C%_reach_DEPENDENCIES = libbenchctr-jit.la
