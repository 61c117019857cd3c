SUITES += %D%/damaged %D%/rows
# It calls what the library hides.
%C%_damaged_LDADD = $(libbenchctr_la_OBJECTS) $(SUITE)
