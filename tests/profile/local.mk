SUITES += %D%/damaged %D%/rows
# It calls what the library hides.
%C%_damaged_LDFLAGS = $(AM_LDFLAGS) -static-libtool-libs
