if READERS
tools_benchctr_SOURCES += \
	%D%/columns.c %D%/columns.h \
	%D%/csv.c %D%/csv.h \
	%D%/csv_dump.c %D%/csv_dump.h \
	%D%/events.c %D%/events.h \
	%D%/family.c %D%/family.h \
	%D%/json.c %D%/json.h \
	%D%/latest.c %D%/latest.h \
	%D%/launch.c %D%/launch.h \
	%D%/lines.c %D%/lines.h \
	%D%/mailbox.c %D%/mailbox.h \
	%D%/members.c %D%/members.h \
	%D%/mend.c %D%/mend.h \
	%D%/packed.c %D%/packed.h \
	%D%/reader.c %D%/reader.h \
	%D%/record.c %D%/record.h \
	%D%/seen.c %D%/seen.h \
	%D%/spawn.c %D%/spawn.h %D%/spawner.c
COMMAND_LIBS += $(YAJL_LIBS) -lcsv
endif
