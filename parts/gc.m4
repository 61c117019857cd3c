dnl gc
