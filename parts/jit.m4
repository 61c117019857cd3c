dnl jit
