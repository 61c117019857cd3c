SUITES += %D%/snapshot
