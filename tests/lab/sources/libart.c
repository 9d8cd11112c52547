// Finds ART's functions as LSPlant does, in the symbol table of the file that /proc/self/maps names.
#include "checks.h"

void *fopen(const char* path, const char* mode), *malloc(size_t size);
char *fgets(char* to, int size, void* stream), *strcpy(char* to, const char* from);
int sscanf(const char* text, const char* format, ...), open(const char* path, int flags, ...);
long lseek(int file, long offset, int from);

struct section { uint32_t name, type; uint64_t flags, address, offset, size; uint32_t link, info; uint64_t alignment, entry_size; };
struct symbol { uint32_t name, kind; uint64_t value, size; };
// libc++'s. A short one has its size, doubled, in the first byte, and its text after that.
struct string { size_t capacity, size; char* text; };

static char path[256], *base, *file;

static void open_libart(void) {
  char line[512];
  for (void* maps = fopen("/proc/self/maps", "r"); !base && fgets(line, sizeof line, maps);) {
    if (strstr(line, "/libart.so\n")) sscanf(line, "%p-%*s %*s %*s %*s %*s %255s", &base, path);
  }
  int opened = open(path, 0);
  file = mmap(NULL, lseek(opened, 0, 2), 1, 2, opened, 0);
}

static void* find(const char* name) {
  struct section *sections = (struct section*)(file + *(uint64_t*)(file + 40)), *table = sections;
  while (strcmp(file + sections[*(uint16_t*)(file + 62)].offset + table->name, ".symtab")) table++;
  struct symbol* symbols = (struct symbol*)(file + table->offset);
  for (struct symbol* each = symbols; each < symbols + table->size / sizeof *each; each++) {
    if (each->size && !strcmp(file + sections[table->link].offset + each->name, name)) return base + each->value;
  }
  return NULL;
}

static const char* text_of(struct string* string) { return string->capacity & 1 ? string->text : (char*)string + 1; }
static size_t size_of(struct string* string) { return string->capacity & 1 ? string->size : *(uint8_t*)string / 2; }

static uintptr_t art_method_of(JNIEnv* env, jclass owner, const char* name, const char* signature) {
  return (uintptr_t)(*env)->GetStaticMethodID(env, owner, name, signature);
}

// A reference that JNI stores in an array is the object's address.
static void* address_of(JNIEnv* env, jobject object) {
  jobjectArray holder = (*env)->NewObjectArray(env, 1, (*env)->FindClass(env, "java/lang/Object"), object);
  jclass unsafe = (*env)->FindClass(env, "sun/misc/Unsafe");
  jobject the_one = (*env)->GetStaticObjectField(env, unsafe, (*env)->GetStaticFieldID(env, unsafe, "THE_ONE", "Lsun/misc/Unsafe;"));
  jmethodID get_int = (*env)->GetMethodID(env, unsafe, "getInt", "(Ljava/lang/Object;J)I");
  return (void*)(uintptr_t)(uint32_t)(*env)->CallIntMethod(env, the_one, get_int, holder, (jlong)12);
}

CHECKS {
  open_libart();
  printf("loaded from %s\n", path);
  uintptr_t twice = art_method_of(env, native, "twice", "([JLjava/lang/String;)J");

  const char* (*get_shorty)(JNIEnv*, uintptr_t) = find("_ZN3artL15GetMethodShortyEP7_JNIEnvP10_jmethodID");
  CHECK(!strcmp(get_shorty(env, twice), "JLL"));

  // Its `data`, a word before the entry point, is the function that ART registered.
  size_t method_size = twice - art_method_of(env, native, "run", "()V");
  uintptr_t set_trusted = art_method_of(env, (*env)->FindClass(env, "dalvik/system/DexFile"), "setTrusted", "(Ljava/lang/Object;)V");
  CHECK(find("_ZN3artL18DexFile_setTrustedEP7_JNIEnvP7_jclassP8_jobject") == *(void**)(set_trusted + method_size - 16));
  CHECK(find("_ZN3artL32VMRuntime_setHiddenApiExemptionsEP7_JNIEnvP7_jclassP13_jobjectArray"));
  CHECK(find("_ZN3artL25Unsafe_compareAndSwapLongEP7_JNIEnvP8_jobjectS3_lll"));

  const char* (*get_descriptor)(void*, struct string*) =
      find("_ZN3art6mirror5Class13GetDescriptorEPNSt3__112basic_stringIcNS2_11char_traitsIcEENS2_9allocatorIcEEEE");
  struct string storage = {0};
  const char* names[] = {"[LNative;", "[[Ljava/util/concurrent/ConcurrentHashMap;", "[I"};
  size_t sizes[] = {9, 42, 2};
  for (int i = 0; i < 3; i++) {
    const char* descriptor = get_descriptor(address_of(env, (*env)->FindClass(env, names[i])), &storage);
    CHECK(descriptor == text_of(&storage) && !strcmp(descriptor, names[i]) && size_of(&storage) == sizes[i]);
  }

  struct string (*pretty_method)(uintptr_t, int) = find("_ZN3art9ArtMethod12PrettyMethodEPS0_b");
  struct string pretty = pretty_method(twice, 1);
  CHECK(!strcmp(text_of(&pretty), "long Native.twice(long[], java.lang.String)"));
}
