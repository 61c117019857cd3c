if HTML
tools_benchctr_SOURCES += \
	%D%/counters.c \
	%D%/history.c %D%/history.h \
	%D%/page.c \
	%D%/profile.c %D%/profile.h \
	%D%/scopes.c %D%/scopes.h \
	%D%/series.c %D%/series.h \
	%D%/shares.c %D%/shares.h \
	%D%/source.c \
	%D%/summaries.c \
	%D%/timeline.c %D%/timeline.h \
	%D%/totals.h \
	%D%/windows.c %D%/windows.h
nodist_tools_benchctr_SOURCES += %D%/template.c
endif

HTML_ASSETS = \
	%D%/charts.js \
	%D%/embed.sh \
	%D%/filter.js \
	%D%/histograms.js \
	%D%/page.css %D%/page.html %D%/page.js \
	%D%/profile.js \
	%D%/rates.js \
	%D%/runs.js \
	%D%/scopes.js \
	%D%/table.js \
	%D%/text.js \
	%D%/time.js \
	%D%/view.js \
	%D%/zoom.js
EXTRA_DIST += $(HTML_ASSETS) %D%/.eslintrc.json

# It holds Chart.js, so it is never distributed.
%D%/template.c: $(HTML_ASSETS) COPYING $(CHART_JS) Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)bash $(srcdir)/%D%/embed.sh '$(CHART_JS)' >$@.new
	@mv $@.new $@
MOSTLYCLEANFILES += %D%/template.c
