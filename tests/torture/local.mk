# It needs builds of its own, which go under build/ beside the sources. Its
# scripts build the EXTRA_PROGRAMS.
.PHONY: torture
torture:
	@MAKEFLAGS= $(abs_srcdir)/scripts/torture $(PARTS)

# These cap their address space, which a sanitizer cannot live with.
EXTRA_PROGRAMS += %D%/limits/api %D%/limits/host
%C%_limits_api_LDADD = libbenchctr-jit.la $(SUITE)
%C%_limits_host_LDADD = libbenchctr.la

include %D%/faults/local.mk
include %D%/fuzz/local.mk
include %D%/soak/local.mk
