EXTRA_DIST += %D%

MAN1_PAGES = $(wildcard $(srcdir)/man/*.1)
MAN7_PAGES = $(srcdir)/man/benchctr.7
ALL_MAN3_INPUTS = $(wildcard $(srcdir)/man/*.3.in)
if JIT
MAN3_INPUTS = $(ALL_MAN3_INPUTS)
else
MAN3_INPUTS = $(filter-out $(wildcard $(srcdir)/man/bctr_bpf_* \
	$(srcdir)/man/bctr_jit_* $(srcdir)/man/bctr_profile_*), $(ALL_MAN3_INPUTS))
endif

# A source makes a file for each of its names, so automake cannot list them.
noinst_DATA = man3/stamp
man3/stamp: $(srcdir)/man/expand.awk $(pkginclude_HEADERS:%=$(srcdir)/%) $(MAN3_INPUTS)
	@rm -rf man3 && $(MKDIR_P) man3
	$(AM_V_GEN)$(AWK) -v out=man3 -f $^ && touch $@
CLEANFILES += man3/*.3 man3/stamp

install-data-local: man3/stamp
	$(MKDIR_P) "$(DESTDIR)$(mandir)"/man1 "$(DESTDIR)$(mandir)"/man3 \
		"$(DESTDIR)$(mandir)"/man7
	$(INSTALL_DATA) $(MAN1_PAGES) "$(DESTDIR)$(mandir)"/man1
	$(INSTALL_DATA) man3/*.3 "$(DESTDIR)$(mandir)"/man3
	$(INSTALL_DATA) $(MAN7_PAGES) "$(DESTDIR)$(mandir)"/man7

uninstall-local: man3/stamp
	for page in $(MAN1_PAGES) man3/*.3 $(MAN7_PAGES); do \
		rm -f "$(DESTDIR)$(mandir)/man$${page##*.}/$${page##*/}"; \
	done
