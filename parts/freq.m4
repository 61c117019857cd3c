dnl freq
