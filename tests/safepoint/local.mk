SUITES += %D%/stop
