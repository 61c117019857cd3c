libbenchctr_la_SOURCES += \
	%D%/jitdump.h %D%/jitdump_file.c %D%/jitdump_records.c \
	%D%/kept_file.c %D%/kept_file.h \
	%D%/map_file.c %D%/map_file.h \
	%D%/perf_map.c
