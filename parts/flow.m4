dnl flow
