dnl model
