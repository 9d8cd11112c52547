// Finds libart's exports, and the parts of its Runtime that have none.
#include "sample.h"

typedef struct { uint32_t type, flags; uint64_t offset, address, physical, stored, size, alignment; } Segment;
typedef struct { uintptr_t base; const char* path; const Segment* segments; uint16_t count; } Module;
typedef struct { uint32_t name; uint8_t info, other; uint16_t section; uint64_t value, size; } Symbol;
enum { PT_DYNAMIC = 2, DT_STRTAB = 5, DT_SYMTAB = 6, DT_GNU_HASH = 0x6ffffef5 };
enum { MAX_THREAD_WORDS = 512, ASKS_BEFORE_VISIBLE = 128 };
#ifdef __x86_64__
enum { CLASSES_WAIT = 0 };
#else
enum { CLASSES_WAIT = 1 };
#endif

int dl_iterate_phdr(int (*visit)(Module*, size_t, void*), void* data);

static Module libart;
static void *heap, *class_linker;

static int note_libart(Module* module, size_t size, void* unused) {
  if (module->path && strstr(module->path, "/libart.so")) libart = *module;
  return libart.count;
}

static const void* table(uint64_t tag) {
  const Segment* segment = libart.segments;
  while (segment->type != PT_DYNAMIC) segment++;
  const uint64_t* entry = (const uint64_t*)(libart.base + segment->address);
  while (entry[0] != tag) entry += 2;
  // glibc relocates these, and bionic does not.
  return (const void*)(entry[1] < libart.base ? libart.base + entry[1] : entry[1]);
}

// On a phone, dlsym is not allowed into libart.
void* art_symbol(const char* name) {
  if (!libart.count) dl_iterate_phdr(note_libart, NULL);
  const uint32_t *header = table(DT_GNU_HASH), *buckets = header + 4 + 2 * header[2];
  const uint32_t* chains = buckets + header[0] - header[1];
  const Symbol* symbols = table(DT_SYMTAB);
  uint32_t hash = 5381;
  for (const char* each = name; *each; each++) hash = hash * 33 + *each;
  for (uint32_t i = buckets[hash % header[0]]; i; i = chains[i] & 1 ? 0 : i + 1) {
    if (!strcmp((const char*)table(DT_STRTAB) + symbols[i].name, name)) return (void*)(libart.base + symbols[i].value);
  }
  return NULL;
}

int is_in_libart(const void* address) {
  for (const Segment* each = libart.segments; each < libart.segments + libart.count; each++) {
    if ((uintptr_t)address - (libart.base + each->address) < each->size) return 1;
  }
  return 0;
}

static int holds(const uint64_t* object, uint64_t value) {
  for (int i = 0; object && i < 128; i++) {
    if (object[i] == value) return 1;
  }
  return 0;
}

// heap_ lies 12 to 16 words before java_vm_, by version. It is the one that holds the heap's limit.
int find_runtime(JNIEnv* env) {
  jclass type = (*env)->FindClass(env, "java/lang/Runtime");
  jmethodID get = (*env)->GetStaticMethodID(env, type, "getRuntime", "()Ljava/lang/Runtime;");
  jobject runtime = (*env)->CallStaticObjectMethod(env, type, get);
  jlong limit = (*env)->CallLongMethod(env, runtime, (*env)->GetMethodID(env, type, "maxMemory", "()J"));
  void*** instance = art_symbol("_ZN3art7Runtime9instance_E");
  if (!instance) return 0;
  void** java_vm = *instance;
  while (*java_vm != vm) java_vm++;
  for (int distance = 12; distance <= 16 && !heap; distance++) {
    if (!holds(java_vm[-distance], limit)) continue;
    heap = java_vm[-distance];
    class_linker = java_vm[distance < 14 ? -3 : -4];
  }
  return heap != NULL;
}

static void* current_thread(JNIEnv* env) { return ((void**)env)[1]; }

// A method from an image enters through a boot trampoline, which jumps through a word of the thread.
static const void* behind_boot_trampoline(void* const* thread, const void* code) {
#ifdef __x86_64__
  // jmp gs:[offset]
  uint32_t offset;
  memcpy(&offset, (const char*)code + 4, sizeof offset);
  return thread[offset / sizeof *thread];
#else
  // ldr x16, [x19, offset]; br x16
  return thread[*(const uint32_t*)code >> 10 & 0xfff];
#endif
}

// No native method is sure to enter by generic JNI: an app's may be compiled, and from Android 15
// any may share a stub in the boot image that fits its signature alone. But each thread has a table
// of entry points, and of those it is the one that libart has last before the interpreter's.
void find_entry_points(JNIEnv* env, const void* of_abstract_method, void** interpreter, void** generic_jni) {
  void* const* thread = current_thread(env);
  const void* wanted = of_abstract_method;
  if (!is_in_libart(wanted)) wanted = behind_boot_trampoline(thread, wanted);
  void* nearest = NULL;
  for (void* const* word = thread; word < thread + MAX_THREAD_WORDS; word++) {
    if (*word == wanted) {
      *interpreter = *word;
      *generic_jni = is_in_libart(nearest) ? nearest : NULL;
      return;
    }
    if ((uintptr_t)*word < (uintptr_t)wanted && (uintptr_t)*word > (uintptr_t)nearest) nearest = *word;
  }
}

// ART does it of its own accord once a thread has asked often enough for a class that is waiting.
static void ask_again_and_again(JNIEnv* env, jclass waiting) {
  jclass type = (*env)->GetObjectClass(env, waiting);
  jobject name = (*env)->CallObjectMethod(env, waiting, (*env)->GetMethodID(env, type, "getName", "()Ljava/lang/String;"));
  jobject loader = (*env)->CallObjectMethod(env, waiting, (*env)->GetMethodID(env, type, "getClassLoader", "()Ljava/lang/ClassLoader;"));
  jmethodID for_name = (*env)->GetStaticMethodID(env, type, "forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
  for (int i = 0; i < ASKS_BEFORE_VISIBLE && !(*env)->ExceptionCheck(env); i++) {
    (*env)->DeleteLocalRef(env, (*env)->CallStaticObjectMethod(env, type, for_name, name, JNI_TRUE, loader));
  }
}

// From Android 11 on ARM this happens some time after initialising, and resets entry points too.
// Classes wait in one batch, so `newest` stands for all. Android 16 does not export the function.
void make_classes_visibly_initialised(JNIEnv* env, jclass newest) {
  void (*function)(void*, void*, int) =
      art_symbol("_ZN3art11ClassLinker40MakeInitializedClassesVisiblyInitializedEPNS_6ThreadEb");
  if (function) {
    function(class_linker, current_thread(env), 1);
  } else if (CLASSES_WAIT) {
    ask_again_and_again(env, newest);
  }
}

NATIVE(jlong, symbol, jstring name) {
  const char* text = (*env)->GetStringUTFChars(env, name, NULL);
  void* address = art_symbol(text);
  (*env)->ReleaseStringUTFChars(env, name, text);
  return (jlong)address;
}

NATIVE(void, callOnHeap, jlong function) { ((void (*)(void*, void*))function)(heap, current_thread(env)); }
