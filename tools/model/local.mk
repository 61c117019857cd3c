tools_benchctr_SOURCES += %D%/values.h
if MODEL
tools_benchctr_SOURCES += \
	%D%/call.c \
	%D%/command.c \
	%D%/evaluate.c \
	%D%/formula.c \
	%D%/gclog.c %D%/gclog.h \
	%D%/load.c \
	%D%/model.h \
	%D%/operators.c %D%/operators.h \
	%D%/rows.c %D%/rows.h \
	%D%/source.c %D%/source.h \
	%D%/statistics.c \
	%D%/table.c \
	%D%/unchanged.c \
	%D%/values.c
nodist_tools_benchctr_SOURCES += models/gc.c
COMMAND_LIBS += $(MUPARSER_LIBS) -lstdc++
dist_pkgdata_DATA = models/gc.model
else
tools_benchctr_SOURCES += %D%/left_out.c
endif

# The command holds its model, so it runs from anywhere. The installed file is
# there to be read and copied.
models/gc.c: models/gc.model
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN){ echo 'const char shipped_gc_model[] ='; \
		sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $<; echo ';'; } >$@
MOSTLYCLEANFILES += models/gc.c
