libbenchctr_la_SOURCES += \
	%D%/csv.c \
	%D%/format.c %D%/format.h \
	%D%/graal.c \
	%D%/json.c \
	%D%/prometheus.c %D%/prometheus.h \
	%D%/prometheus_histogram.c \
	%D%/prometheus_info.c \
	%D%/prometheus_merge.c \
	%D%/prometheus_series.c \
	%D%/text.c %D%/text.h \
	%D%/text_events.c \
	%D%/text_order.c \
	%D%/text_summary.c
