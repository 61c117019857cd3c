SUITES += %D%/store
