dnl html
