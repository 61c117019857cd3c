libbenchctr_la_SOURCES += \
	%D%/answers.c \
	%D%/baseline.c \
	%D%/build.c \
	%D%/by_thread.c \
	%D%/changes.c \
	%D%/deferred.c \
	%D%/delta.c \
	%D%/descriptions.c \
	%D%/events.c \
	%D%/filter.c \
	%D%/notes.c \
	%D%/rank.c \
	%D%/rank_name.c %D%/rank_name.h \
	%D%/reading.c %D%/reading.h \
	%D%/reading_ask.c \
	%D%/records.c \
	%D%/scopes.c \
	%D%/snapshot.c %D%/snapshot.h \
	%D%/summary.c %D%/summary.h \
	%D%/sums.c \
	%D%/table.c %D%/table.h \
	%D%/take.c
