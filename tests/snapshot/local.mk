SUITES += %D%/baseline %D%/snapshot %D%/wildcard
