// The NDK's libc.so. Only Android's libraries see these names: the loader puts their own needs first.
#include "bionic.h"

#include <ctype.h>
#include <string.h>
#include <sys/auxv.h>

#define OFFER(name) FORWARD(name, bionic_##name)
#include "in_c.h"

extern char (*standard_streams)[152], **__environ;
char __sF[3][152];
void *stdin = __sF[0], *stdout = __sF[1], *stderr = __sF[2];
char** environ;
unsigned long __stack_chk_guard;

__attribute__((constructor)) static void start(void) {
  standard_streams = __sF;
  environ = __environ;
  memcpy(&__stack_chk_guard, (void*)getauxval(AT_RANDOM), sizeof __stack_chk_guard);
}

// The NDK's inline isalpha and its kin read this. It starts with an entry for EOF.
static char classes[1 + 256];
const char* _ctype_ = classes;

__attribute__((constructor)) static void classify(void) {
  for (int c = 0; c < 128; c++) {
    int bits[] = {isupper(c), islower(c), isdigit(c), isspace(c), ispunct(c), iscntrl(c), isxdigit(c) && !isdigit(c), c == ' '};
    for (int bit = 0; bit < 8; bit++) classes[1 + c] |= !!bits[bit] << bit;
  }
}
