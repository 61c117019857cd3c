SUITES += %D%/distribution %D%/family %D%/labels %D%/table %D%/type_profile

%C%_table_SOURCES = %D%/table.c tests/store/found.c tests/store/found.h
