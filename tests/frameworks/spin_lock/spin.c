#include "sample.h"

static int is_held;

JNIEXPORT void Java_arthook_sample_Spin_lock(JNIEnv* env, jclass type) {
  while (__atomic_exchange_n(&is_held, 1, __ATOMIC_ACQUIRE)) {}
}

JNIEXPORT void Java_arthook_sample_Spin_unlock(JNIEnv* env, jclass type) {
  (*env)->FindClass(env, "java/lang/Object");
  __atomic_store_n(&is_held, 0, __ATOMIC_RELEASE);
}
