#include "sample.h"

NATIVE(void, refresh, jobject target, jobject backup);

JNIEXPORT jobject Java_arthook_sample_NativeCall_run(JNIEnv* env, jclass self, jobject target, jobject backup,
                                                     jobject receiver, jobjectArray arguments) {
  jmethodID invoke = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, backup), "invoke",
                                         "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;");
  Java_arthook_sample_Art_refresh(env, self, target, backup);
  // Wide enough for a whole GC, so that the hammer finds it on every run.
  static int calls;
  if (++calls % 2000 == 0) {
    jclass thread = (*env)->FindClass(env, "java/lang/Thread");
    (*env)->CallStaticVoidMethod(env, thread, (*env)->GetStaticMethodID(env, thread, "sleep", "(J)V"), (jlong)100);
  }
  return (*env)->CallObjectMethod(env, backup, invoke, receiver, arguments);
}
