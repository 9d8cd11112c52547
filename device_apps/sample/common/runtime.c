// Finds libart's exports, and the parts of its Runtime that have none.
#include "sample.h"

typedef struct { uint32_t type, flags; uint64_t offset, address, physical, stored, size, alignment; } Segment;
typedef struct { uintptr_t base; const char* path; const Segment* segments; uint16_t count; } Module;
typedef struct { uint32_t name; uint8_t info, other; uint16_t section; uint64_t value, size; } Symbol;
enum { PT_DYNAMIC = 2, DT_STRTAB = 5, DT_SYMTAB = 6, DT_GNU_HASH = 0x6ffffef5 };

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

// From Android 11 this happens some time after initialising, and resets entry points too.
void make_classes_visibly_initialised(JNIEnv* env) {
  void (*function)(void*, void*, int) =
      art_symbol("_ZN3art11ClassLinker40MakeInitializedClassesVisiblyInitializedEPNS_6ThreadEb");
  if (function) function(class_linker, current_thread(env), 1);
}

NATIVE(jlong, symbol, jstring name) {
  const char* text = (*env)->GetStringUTFChars(env, name, NULL);
  void* address = art_symbol(text);
  (*env)->ReleaseStringUTFChars(env, name, text);
  return (jlong)address;
}

NATIVE(void, callOnHeap, jlong function) { ((void (*)(void*, void*))function)(heap, current_thread(env)); }
