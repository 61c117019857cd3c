SUITES += %D%/distribution %D%/family %D%/labels %D%/type_profile
