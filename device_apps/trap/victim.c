// The body of the native victim.
#include "trap.h"

static jint victim(JNIEnv* env, jclass type, jint x) {
  (*env)->CallStaticVoidMethod(env, type, (*env)->GetStaticMethodID(env, type, "inside", "()V"));
  return (uint32_t)x * 31 ^ (uint32_t)x >> 3;
}

NATIVE(void, bindVictim, jclass type) {
  (*env)->RegisterNatives(env, type, &(JNINativeMethod){"victim", "(I)I", victim}, 1);
}
