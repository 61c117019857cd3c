libbenchctr_jit_la_SOURCES += \
	%D%/mode.c \
	%D%/profile.c %D%/profile.h \
	%D%/write.c %D%/write.h \
	%D%/write_dot.c \
	%D%/write_json.c \
	%D%/write_text.c
