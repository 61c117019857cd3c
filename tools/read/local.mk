if JSON_C
tools_benchctr_SOURCES += \
	%D%/columns.c %D%/columns.h \
	%D%/csv.c %D%/csv.h \
	%D%/csv_dump.c %D%/csv_dump.h \
	%D%/json.c %D%/json.h \
	%D%/launch.c %D%/launch.h \
	%D%/lines.c %D%/lines.h \
	%D%/reader.c %D%/reader.h \
	%D%/record.c %D%/record.h \
	%D%/seen.c %D%/seen.h \
	%D%/words.h
COMMAND_LIBS += $(JSON_C_LIBS)
endif
