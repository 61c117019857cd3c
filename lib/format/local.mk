libbenchctr_la_SOURCES += \
	%D%/csv.c \
	%D%/format.c %D%/format.h \
	%D%/graal.c \
	%D%/json.c \
	%D%/prometheus.c %D%/prometheus.h \
	%D%/prometheus_merge.c \
	%D%/text.c %D%/text.h \
	%D%/text_events.c \
	%D%/text_order.c \
	%D%/text_summary.c
