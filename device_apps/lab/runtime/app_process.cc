// usage: app_process [VM-OPTION...] DIRECTORY CLASS [ARGUMENT...]    Starts ART as Android's does.
#include <android-base/logging.h>
#include <dlfcn.h>
#include <jni.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

#include <vector>

#include "crash_handler.h"
#include "loader.h"
#include "log_buffer.h"

extern "C" int __android_log_buf_write(int buffer, int priority, const char* tag, const char* message);

// NDK code on arm64 keeps its stack canary at thread pointer + 0x28. The executable's own
// thread-locals come first there, so this reserves bionic's slots; else it lands on glibc's errno.
__attribute__((used, aligned(16))) thread_local void* bionic_tls_slots[16];

// ART's thread pool brings 64 KB stacks, but glibc on arm64 refuses less than 128 KB.
extern "C" int pthread_attr_setstack(pthread_attr_t* attributes, void* stack, size_t size) noexcept {
  auto real = reinterpret_cast<decltype(&pthread_attr_setstack)>(dlsym(RTLD_NEXT, "pthread_attr_setstack"));
  size_t least = PTHREAD_STACK_MIN;
  return size < least ? pthread_attr_setstacksize(attributes, least) : real(attributes, stack, size);
}

// Off Android, this is where ART's log lines go.
void android::base::StderrLogger(LogId, LogSeverity severity, const char* tag, const char*, unsigned,
                                 const char* message) {
  if (severity == FATAL_WITHOUT_ABORT) {
    log_append(LOG_MAIN, LOG_FATAL, tag ? tag : "art", message);
  } else {
    __android_log_buf_write(0, severity == FATAL ? LOG_FATAL : severity + 2, tag ? tag : "art", message);
  }
}

// For a recipe whose libart needs finishing once it is loaded.
__attribute__((weak)) void OnArtLoaded(void*) {}

static void RunMain(JNIEnv* env, int count, char** words) {
  jobjectArray arguments = env->NewObjectArray(count, env->FindClass("java/lang/String"), nullptr);
  for (int i = 0; i < count; i++) env->SetObjectArrayElement(arguments, i, env->NewStringUTF(words[i]));
  jclass init = env->FindClass("com/android/internal/os/RuntimeInit");
  env->CallStaticVoidMethod(init, env->GetStaticMethodID(init, "main", "([Ljava/lang/String;)V"), arguments);
}

int main(int argc, char** argv) {
  std::vector<JavaVMOption> options;
  int next = 1;
  for (; next < argc && argv[next][0] == '-'; next++) options.push_back({argv[next], nullptr});
  if (argc - next < 2) {
    fputs("usage: app_process [VM-OPTION...] DIRECTORY CLASS [ARGUMENT...]\n", stderr);
    return 10;
  }
  RestoreLibraryPath();
  // Not global: on a phone, neither an import nor dlsym finds its symbols.
  void* art = dlopen("libart.so", RTLD_LAZY);
  if (!art) {
    fprintf(stderr, "app_process: %s\n", dlerror());
    return 1;
  }
  OnArtLoaded(art);
  JavaVMInitArgs settings = {JNI_VERSION_1_6, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  JavaVM* vm;
  JNIEnv* env;
  auto create = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(art, "JNI_CreateJavaVM"));
  if (create(&vm, &env, &settings) != JNI_OK) {
    log_append(LOG_MAIN, LOG_ERROR, "AndroidRuntime", "JNI_CreateJavaVM failed");
    return 1;
  }
  // After ART, which off Android installs a crash report of its own.
  InstallCrashHandler();
  prctl(PR_SET_NAME, "main");
  RunMain(env, argc - next - 1, argv + next + 1);
  vm->DetachCurrentThread();
  return vm->DestroyJavaVM();
}
