// usage: driver FOLDER LIBRARY [TABLE ENTRIES SITE...]
// Loads a library of FOLDER as the first in a class loader's namespace, and prints "loaded" or why not.
// Given sites of libracy.so, the library is the trap's, and a rival acts at each of them in turn.
#include <jni.h>
#include <stdint.h>

typedef struct { uint64_t flags; void* address; uint64_t size; int relro, file; int64_t offset; void* space; } Extras;
enum { ISOLATED = 1, USE_NAMESPACE = 0x200, NOW = 2, ACTING = 3, DONE = 4 };

void *android_create_namespace(const char*, const char*, const char*, uint64_t, const char*, void*);
_Bool android_link_namespaces(void* from, void* to, const char* libraries);
void *android_dlopen_ext(const char* path, int flags, const Extras*), *dlsym(void* library, const char* name);
char* dlerror(void);
int printf(const char* format, ...), atoi(const char* text);
int pthread_create(long* thread, void* attributes, void* (*run)(void*), void* argument), pthread_join(long thread, void** result);
void __libc_init(void* stack, void* unused, int (*main)(int, char**), void* constructors);

static void* trap;
static volatile int word, is_enlisted;

// All that the trap library reads of ART: a JNIEnv, whose second word leads to the thread's state.
static const char* chars_of(JNIEnv* env, jstring text, jboolean* is_copy) { return (const char*)text; }
static const __typeof__(**(JNIEnv*)0) functions = {.GetStringUTFChars = chars_of};
static const uint32_t runnable;
static const void* env[] = {&functions, &runnable};

#define TRAP(name, ...) call("Java_arthook_Trap_" #name, (long[5]){__VA_ARGS__})
static int call(const char* name, long* with) {
  return ((int (*)(void*, void*, long, long, long, long, long))dlsym(trap, name))(env, 0, with[0], with[1], with[2], with[3], with[4]);
}

static void* rival(void* unused) {
  TRAP(enlist, 0);
  is_enlisted = 1;
  TRAP(awaitTurn, 0);
  if ((jboolean)TRAP(begin, 0)) {
    TRAP(advance, 0, ACTING);
    word++;
    TRAP(advance, 0, DONE);
  }
  return 0;
}

static void race_at(int site, int (*change_between_reads)(volatile int*)) {
  long thread;
  TRAP(expectRivals, 1, 0, 0, 1);
  is_enlisted = 0;
  pthread_create(&thread, 0, rival, 0);
  while (!is_enlisted) {}
  TRAP(arm, 0, site, 1);
  int change = change_between_reads(&word);
  TRAP(disarm);
  printf("outcome %d, change %d\n", TRAP(dismissRivals), change);
  pthread_join(thread, 0);
}

static int run(int count, char** words) {
  Extras extras = {USE_NAMESPACE, .space = android_create_namespace("classloader-namespace", 0, words[1], ISOLATED, words[1], 0)};
  if (!android_link_namespaces(extras.space, 0, "libc.so:libdl.so:liblog.so:libm.so")) return 2;
  trap = android_dlopen_ext(words[2], NOW, &extras);
  printf("%s\n", trap ? "loaded" : dlerror());
  if (!trap || count == 3) return 0;
  void* racy = android_dlopen_ext("libracy.so", NOW, &extras);
  TRAP(addLibrary, (long)"libracy.so", atoi(words[4]));
  if (!(jboolean)TRAP(readTable, (long)words[3], atoi(words[4])) || TRAP(openLibraries)) return 3;
  TRAP(watch);
  for (int i = 5; i < count; i++) race_at(atoi(words[i]), dlsym(racy, "change_between_reads"));
  return 0;
}

__attribute__((used)) static void start(void* stack) {
  static void* no_constructors[8];
  __libc_init(stack, 0, run, no_constructors);
}
__asm__(".text; .globl _start; _start: mov x0, sp; b start");
