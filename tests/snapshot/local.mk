SUITES += %D%/baseline %D%/snapshot
