SUITES += %D%/family %D%/labels %D%/type_profile
