dnl jit_tests
