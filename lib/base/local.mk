libbenchctr_la_SOURCES += \
	%D%/address.h \
	%D%/buckets.h \
	%D%/caveats.h \
	%D%/descriptor.h \
	%D%/dot.h \
	%D%/error.c %D%/error.h \
	%D%/futex.c %D%/futex.h \
	%D%/glob.h \
	%D%/last_error.c \
	%D%/libc.h \
	%D%/order.h \
	%D%/pages.c %D%/pages.h \
	%D%/parse.c %D%/parse.h \
	%D%/peak.h \
	%D%/rounded.h \
	%D%/sized.c %D%/sized.h \
	%D%/text_stream.h \
	%D%/units.h \
	%D%/utf8.h \
	%D%/util.h \
	%D%/warn.c \
	%D%/wildcard.h
