// All that makes breakpoints hard: C++, and handlers of its own for SIGTRAP and with every signal
// blocked. With RACY, a loop's last round keeps its value where another caller overwrites it.
#include <jni.h>

struct Action { int flags; void (*handler)(int); unsigned long mask; void* restorer; };
extern "C" int sigaction(int signal, const Action* next, Action* previous);
extern "C" int raise(int signal);
extern "C" long syscall(long number, ...);

namespace {

int handled;
void Count(int) { __atomic_add_fetch(&handled, 1, __ATOMIC_RELAXED); }

struct Keeper {
  virtual int Keep(int value, bool is_last) const = 0;
};

template <bool kRacy>
struct Keeping : Keeper {
  int Keep(int value, bool is_last) const override {
    static volatile int shared;
    volatile int own;
    volatile int* volatile place = kRacy && is_last ? &shared : &own;
    *place = value;
    return *place;
  }
};

constexpr Keeping<RACY> kKeeping;
const Keeper* volatile keeper = &kKeeping;
volatile int rounds = 5;

}  // namespace

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM*, void*) {
  static const Action counting = {0, Count, ~0ul, nullptr};
  sigaction(5, &counting, nullptr);
  sigaction(12, &counting, nullptr);
#ifdef SEALED
  // On x86_64, mprotect fails with EACCES if it is to make code writable.
  static const struct { short code; char yes, no; int value; } rules[] = {
      {0x20, 0, 0, 0}, {0x15, 0, 3, 10}, {0x20, 0, 0, 32}, {0x15, 0, 1, 7}, {6, 0, 0, 0x5000d}, {6, 0, 0, 0x7fff0000}};
  const struct { short count; const void* rules; } filter = {6, rules};
  syscall(317, 1L, 0L, &filter);
#endif
  return JNI_VERSION_1_6;
}

extern "C" JNIEXPORT jint Java_arthook_sample_Backup_same(JNIEnv*, jclass, jint value) {
  int before = __atomic_load_n(&handled, __ATOMIC_RELAXED);
  raise(5);
  raise(12);
  for (int left = rounds; left > 0; left--) value = keeper->Keep(value, left == 1);
  return __atomic_load_n(&handled, __ATOMIC_RELAXED) - before >= 2 ? value : -1;
}
