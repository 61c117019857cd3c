SUITES += %D%/random %D%/sources
