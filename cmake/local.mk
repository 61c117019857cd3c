cmakedir = $(libdir)/cmake/benchctr
cmake_DATA = %D%/benchctr-config.cmake %D%/benchctr-config-version.cmake
EXTRA_DIST += %D%/benchctr-config.cmake.in %D%/benchctr-config-version.cmake.in
CLEANFILES += $(cmake_DATA)

# What a static link needs is said once, in the files for pkg-config.
static_flags = $$(sed -n 's/^Libs.private: *//p' $(1).pc; \
	sed -n 's/^Requires.private://p' $(1).pc | \
	xargs -r $(PKG_CONFIG) --silence-errors --static --libs)

%D%/%.cmake: %D%/%.cmake.in $(pkgconfig_DATA) Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)sed -e 's|@version[@]|$(PACKAGE_VERSION)|' \
		-e 's|@libdir[@]|$(libdir)|' -e 's|@includedir[@]|$(includedir)|' \
		-e "s|@static_flags[@]|$$(echo $(call static_flags,benchctr))|" \
		-e "s|@jit_static_flags[@]|$$(echo $(call static_flags,benchctr-jit))|" \
		-e 's|@llvm_flags[@]|$(LLVM_LIBS)|' $< >$@
