dnl edges
