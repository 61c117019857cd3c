libbenchctr_la_SOURCES += \
	%D%/dot.h \
	%D%/error.c %D%/error.h \
	%D%/glob.h \
	%D%/order.h \
	%D%/pages.c %D%/pages.h \
	%D%/rounded.h \
	%D%/sized.c %D%/sized.h \
	%D%/text.c %D%/text.h \
	%D%/text_stream.h \
	%D%/utf8.h \
	%D%/util.h
