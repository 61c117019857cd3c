dnl stat
