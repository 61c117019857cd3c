dnl manual
