SUITES += %D%/blocks %D%/cells %D%/endings %D%/scope
