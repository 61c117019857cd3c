dnl tools
