tools_benchctr_SOURCES += %D%/command.c
