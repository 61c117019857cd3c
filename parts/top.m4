dnl top
