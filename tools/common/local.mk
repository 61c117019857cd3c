tools_benchctr_SOURCES += \
	%D%/addresses.c %D%/addresses.h \
	%D%/by_name.c %D%/by_name.h \
	%D%/cell_names.c %D%/cell_names.h \
	%D%/command.h \
	%D%/metric.c %D%/metric.h \
	%D%/flags.c %D%/flags.h \
	%D%/formats.c %D%/formats.h \
	%D%/identity.c %D%/identity.h \
	%D%/level.c %D%/level.h \
	%D%/merge.c %D%/merge.h \
	%D%/message.c \
	%D%/notes.c %D%/notes.h \
	%D%/outside.c %D%/outside.h \
	%D%/result.c %D%/result.h \
	%D%/samples.c %D%/samples.h \
	%D%/sum.c %D%/sum.h \
	%D%/sum_scopes.c \
	%D%/terminal.c %D%/terminal.h \
	%D%/value_set.c %D%/value_set.h \
	%D%/windows.c %D%/windows.h \
	%D%/words.h
