dnl lower
