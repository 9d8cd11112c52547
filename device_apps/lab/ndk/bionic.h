// bionic's functions on top of glibc, each as bionic_NAME; libc.so, libdl.so and libm.so offer them.
// same.txt lists those whose ABI is the same in both, and the .c files translate the rest. A function
// that is in neither is reported as missing, never guessed at.
#pragma once
#define _GNU_SOURCE
#include <stddef.h>

#define BIONIC(type, name, ...) type bionic_##name(__VA_ARGS__)

#ifdef __x86_64__
#define JUMP(name) "jmp " #name "@PLT"
#else
#define JUMP(name) "b " #name
#endif

// With room for an inline hook, which would else overwrite the next one.
#define FORWARD(name, target)                                                          \
  __asm__(".text\n.balign 32\n.globl " #name "\n.type " #name ",%function\n" #name ": " \
          JUMP(target) "\n.balign 32\n.size " #name ",32");
#define ALIAS(name, target) FORWARD(bionic_##name, target)
#define SAME(name) ALIAS(name, name)
