// Refuses JNI a field of the platform that is not public, as an app that targets Android 10 is
// refused Integer.value. Executable.artMethod is on the list of those that apps may still use.
#include "sample.h"

enum { PUBLIC = 1 };

// The NDK's jni.h and the JDK's name this table differently.
#ifdef JNI_VERSION_1_8
static struct JNINativeInterface_ refusing;
#else
static struct JNINativeInterface refusing;
#endif
static jfieldID (*get_field)(JNIEnv*, jclass, const char*, const char*);

static jfieldID get_public_field(JNIEnv* env, jclass type, const char* name, const char* signature) {
  jfieldID id = get_field(env, type, name, signature);
  jobject field = (*env)->ToReflectedField(env, type, id, JNI_FALSE);
  jmethodID modifiers = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, field), "getModifiers", "()I");
  if ((*env)->CallIntMethod(env, field, modifiers) & PUBLIC || !strcmp(name, "artMethod")) return id;
  (*env)->FatalError(env, "a hidden field");
  return NULL;
}

void refuse_hidden_fields(JNIEnv* env) {
  memcpy(&refusing, *env, sizeof refusing);
  get_field = refusing.GetFieldID;
  refusing.GetFieldID = get_public_field;
  *env = &refusing;
}
