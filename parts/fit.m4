dnl fit
