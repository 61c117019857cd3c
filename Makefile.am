# One Makefile builds everything. Each folder lists its own part in local.mk,
# where automake spells that folder %D% in paths and %C% in variables' names.

ACLOCAL_AMFLAGS = -I m4

WARNINGS = -Wall -Wextra -Wshadow -Wundef -Wvla -Wformat=2 -Wwrite-strings \
	-Wno-unused-parameter $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include
AM_CFLAGS = -std=gnu11 -pthread $(WARNINGS) -Wmissing-prototypes \
	-Wstrict-prototypes
AM_CXXFLAGS = -std=gnu++17 -pthread $(WARNINGS) -Wmissing-declarations

EXTRA_DIST = README.md CHANGELOG.md docs scripts .clang-format .clang-tidy
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS)
MOSTLYCLEANFILES =
libbenchctr_la_SOURCES =
libbenchctr_jit_la_SOURCES =

include include/local.mk
include lib/local.mk
include arch/local.mk
include tools/local.mk
include man/local.mk
include cmake/local.mk
include rust/local.mk
include examples/local.mk
include tests/local.mk
