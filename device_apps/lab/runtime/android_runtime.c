// The native methods of the lab's part of Android's framework. ART finds them by their names.
#include <dlfcn.h>
#include <jni.h>
#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

int __android_log_buf_write(int buffer, int priority, const char* tag, const char* message);

jint Java_android_util_Log_println_1native(JNIEnv* env, jclass type, jint buffer, jint priority, jstring tag, jstring message) {
  const char* tag_text = (*env)->GetStringUTFChars(env, tag, NULL);
  const char* message_text = (*env)->GetStringUTFChars(env, message, NULL);
  jint result = __android_log_buf_write(buffer, priority, tag_text, message_text);
  (*env)->ReleaseStringUTFChars(env, message, message_text);
  (*env)->ReleaseStringUTFChars(env, tag, tag_text);
  return result;
}

#define QUEUE(name) Java_android_os_MessageQueue_native##name

jlong QUEUE(Init)(JNIEnv* env, jclass type) { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); }
void QUEUE(Destroy)(JNIEnv* env, jclass type, jlong queue) { close(queue); }
void QUEUE(Wake)(JNIEnv* env, jclass type, jlong queue) { eventfd_write(queue, 1); }
void QUEUE(PollOnce)(JNIEnv* env, jobject self, jlong queue, jint milliseconds) {
  eventfd_t wakes;
  poll(&(struct pollfd){.fd = queue, .events = POLLIN}, 1, milliseconds);
  eventfd_read(queue, &wakes);
}

// Calls one of BoringSSL's functions such as SHA1_Update, which libcore has loaded.
static void* digest_step(JNIEnv* env, jstring algorithm, const char* step) {
  char name[32];
  const char* prefix = (*env)->GetStringUTFChars(env, algorithm, NULL);
  snprintf(name, sizeof name, "%s_%s", prefix, step);
  (*env)->ReleaseStringUTFChars(env, algorithm, prefix);
  return dlsym(dlopen("libcrypto.so.0", RTLD_NOW), name);
}

#define DIGEST(name) Java_com_android_org_conscrypt_Digest_##name

void DIGEST(start)(JNIEnv* env, jclass type, jstring algorithm, jlongArray state) {
  int (*start)(void*) = digest_step(env, algorithm, "Init");
  jlong* words = (*env)->GetLongArrayElements(env, state, NULL);
  start(words);
  (*env)->ReleaseLongArrayElements(env, state, words, 0);
}

void DIGEST(update)(JNIEnv* env, jclass type, jstring algorithm, jlongArray state, jbyteArray input, jint offset, jint length) {
  int (*update)(void*, const void*, size_t) = digest_step(env, algorithm, "Update");
  jlong* words = (*env)->GetLongArrayElements(env, state, NULL);
  jbyte* bytes = (*env)->GetByteArrayElements(env, input, NULL);
  update(words, bytes + offset, length);
  (*env)->ReleaseByteArrayElements(env, input, bytes, JNI_ABORT);
  (*env)->ReleaseLongArrayElements(env, state, words, 0);
}

void DIGEST(finish)(JNIEnv* env, jclass type, jstring algorithm, jlongArray state, jbyteArray output) {
  int (*finish)(void*, void*) = digest_step(env, algorithm, "Final");
  jlong* words = (*env)->GetLongArrayElements(env, state, NULL);
  jbyte* bytes = (*env)->GetByteArrayElements(env, output, NULL);
  finish(bytes, words);
  (*env)->ReleaseByteArrayElements(env, output, bytes, 0);
  (*env)->ReleaseLongArrayElements(env, state, words, JNI_ABORT);
}
