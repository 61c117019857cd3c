libbenchctr_la_SOURCES += %D%/gauge.c %D%/gauge.h
