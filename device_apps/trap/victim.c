// The body of the native victim.
#include "trap.h"

static jint victim(JNIEnv* env, jclass type, jint x) {
  (*env)->CallStaticVoidMethod(env, type, (*env)->GetStaticMethodID(env, type, "inside", "()V"));
  return (uint32_t)x * 31 ^ (uint32_t)x >> 3;
}

static void* entry = victim;

NATIVE(void, bindVictim, jclass type) {
  (*env)->RegisterNatives(env, type, &(JNINativeMethod){"victim", "(I)I", entry}, 1);
}

// So that the self-test has generated code to pause in, with no framework.
NATIVE(void, putTrampolineBeforeVictim) {
#ifdef __x86_64__
  // nop; nop; jmp [rip]
  const uint64_t jump = 0x25ff9090;
#else
  // ldr x17, . + 8; br x17
  const uint64_t jump = 0xd61f022058000051;
#endif
  uint64_t* code = allocate(2 * sizeof *code);
  code[0] = jump, code[1] = (uintptr_t)victim;
  flush(code);
  if (!sys(MPROTECT, code, 2 * sizeof *code, READABLE | EXECUTABLE, 0)) entry = code;
}
