SUITES += %D%/api %D%/buckets %D%/foreign %D%/hosts %D%/registers
# An archive gives up the trampoline only if something refers to it.
%C%_hosts_LDFLAGS = $(AM_LDFLAGS) -static

%C%_run_SOURCES = %D%/run.c %D%/trial.c
%C%_ahead_SOURCES = %D%/ahead.c %D%/ahead_x86_64.S
if HOST_X86_64
SUITES += %D%/ahead %D%/run
%C%_run_SOURCES += %D%/abi_x86_64.c %D%/machine_x86_64.S
endif
if HOST_SPARC64
SUITES += %D%/run
%C%_run_SOURCES += %D%/abi_sparc.c %D%/machine_sparc.S
endif
if HOST_AARCH64
SUITES += %D%/run
%C%_run_SOURCES += %D%/abi_aarch64.c %D%/machine_aarch64.S
endif
