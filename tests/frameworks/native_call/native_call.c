#include "sample.h"

int gettid(void);
int getpid(void);
NATIVE(void, refresh, jobject target, jobject backup);

JNIEXPORT jobject Java_arthook_sample_NativeCall_run(JNIEnv* env, jclass self, jobject target, jobject backup,
                                                     jobject receiver, jobjectArray arguments) {
  jmethodID invoke = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, backup), "invoke",
                                         "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;");
  Java_arthook_sample_Art_refresh(env, self, target, backup);
  // As if the hammer had landed here, on one of its callers, so that it finds it on every run.
  static int calls;
  if (gettid() != getpid() && ++calls == 50) {
    jclass type = (*env)->FindClass(env, "java/lang/Runtime");
    jobject runtime = (*env)->CallStaticObjectMethod(env, type, (*env)->GetStaticMethodID(env, type, "getRuntime", "()Ljava/lang/Runtime;"));
    Java_arthook_sample_Art_refresh(env, self, target, backup);
    (*env)->CallVoidMethod(env, runtime, (*env)->GetMethodID(env, type, "gc", "()V"));
  }
  return (*env)->CallObjectMethod(env, backup, invoke, receiver, arguments);
}
