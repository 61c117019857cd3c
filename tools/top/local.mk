if TOP
tools_benchctr_SOURCES += \
	%D%/attach.c \
	%D%/cells.c \
	%D%/child.c \
	%D%/command.c \
	%D%/draw.c \
	%D%/follow.c \
	%D%/from_dumps.c \
	%D%/keys.c \
	%D%/output.c %D%/output.h \
	%D%/print.c \
	%D%/processes.c %D%/processes.h \
	%D%/rows.c %D%/rows.h \
	%D%/screen.c %D%/screen.h \
	%D%/shares.c \
	%D%/table.c \
	%D%/top.c %D%/top.h \
	%D%/view.c %D%/view.h
COMMAND_LIBS += $(NCURSES_LIBS)
endif
