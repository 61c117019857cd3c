dnl families
