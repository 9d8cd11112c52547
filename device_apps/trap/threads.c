// Reads what threads are doing, from the kernel and from ART.
#include "trap.h"

// ART's ThreadState, and the flags that ask a thread to stop at its next suspend point.
enum { OLD_RUNNABLE = 67, TIMED_WAITING = 68, SLEEPING = 69, STOP_REQUESTS = 0x7, CHECKPOINT_REQUEST = 0x2 };
// The old ones are those of Android 8. Later they are of waits that are brief, or a daemon's.
enum { OLD_AWAITING_GC = 72, OLD_AWAITING_CHECKPOINTS = 73, AWAITING_GC = 74, AWAITING_CHECKPOINTS = 75 };

static JavaVM* vm;

void note_the_vm(JNIEnv* env) { (*env)->GetJavaVM(env, &vm); }

Thread current_thread(JNIEnv* env) { return (Thread){own_tid(), ((const uint32_t**)env)[1]}; }

// One that ART does not know is never runnable, and is never asked to stop.
Thread this_thread(void) {
  static const uint32_t of_no_vm = 0xff000000;
  JNIEnv* env;
  return (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_6) == JNI_OK ? current_thread(env) : (Thread){own_tid(), &of_no_vm};
}

// It is the word's third byte up to Android 12, and its fourth from 13, where runnable is 0.
static int art_state(Thread thread) {
  uint32_t word = LOAD(*thread.word);
  return word >> 24 ? word >> 24 : word >> 16;
}

int is_runnable(Thread thread) {
  int state = art_state(thread);
  return state == 0 || state == OLD_RUNNABLE;
}

int is_asked_to_stop(Thread thread) { return LOAD(*thread.word) & STOP_REQUESTS; }

int is_asked_for_a_checkpoint(Thread thread) { return LOAD(*thread.word) & CHECKPOINT_REQUEST; }

int awaits_checkpoints(Thread thread) {
  int state = art_state(thread);
  return state == AWAITING_CHECKPOINTS || state == OLD_AWAITING_CHECKPOINTS;
}

int awaits_a_gc(Thread thread) {
  int state = art_state(thread);
  return state == AWAITING_GC || state == OLD_AWAITING_GC;
}

static char* append(char* to, const char* text) {
  while ((*to = *text++)) to++;
  return to;
}

static char* append_number(char* to, int number) {
  if (number > 9) to = append_number(to, number / 10);
  *to = '0' + number % 10;
  return to + 1;
}

// How many bytes it read. They end with a zero.
static int read_task_file(int tid, const char* name, char* text, int size) {
  char path[48];
  append(append_number(append(path, "/proc/self/task/"), tid), name);
  long file = open_path(path, 0), length = sys(READ, file, text, size - 1, 0);
  sys(CLOSE, file, 0, 0, 0);
  text[length = length < 0 ? 0 : length] = 0;
  return length;
}

// A thread that only waits for a core, as on a loaded host, is not.
int is_asleep(int tid) {
  char text[64];
  int at = read_task_file(tid, "/stat", text, sizeof text);
  while (at > 0 && text[at] != ')') at--;
  return at > 0 && text[at + 2] == 'S';
}

int is_in_timed_wait(Thread thread) {
  int state = art_state(thread);
  return state == TIMED_WAITING || state == SLEEPING;
}

int64_t cpu_ns(int tid) {
  int64_t time[2] = {0};
  sys(CLOCK_GETTIME, (int)(~(unsigned)tid << 3 | 6), time, 0, 0);
  return time[0] * 1000000000 + time[1];
}

int all_other_threads(int (*holds)(int tid, void* data), void* data) {
  enum { LENGTH_AT = 16, NAME_AT = 19 };
  _Alignas(8) char entries[512];
  long folder = open_path("/proc/self/task", 0), length, own = own_tid();
  int all = folder >= 0;
  while (all && (length = sys(GETDENTS, folder, entries, sizeof entries, 0)) > 0) {
    for (char* entry = entries; all && entry < entries + length; entry += *(uint16_t*)(entry + LENGTH_AT)) {
      int tid = 0;
      for (char* digit = entry + NAME_AT; *digit >= '0' && *digit <= '9'; digit++) tid = tid * 10 + *digit - '0';
      if (tid && tid != own) all = holds(tid, data);
    }
  }
  sys(CLOSE, folder, 0, 0, 0);
  return all;
}

static int add_if_asleep(int tid, void* total) {
  *(int64_t*)total += cpu_ns(tid);
  return is_asleep(tid);
}

// What all the other threads have used together, or -1 if one of them is awake.
int64_t cpu_ns_if_all_sleep(void) {
  int64_t total = 0;
  return all_other_threads(add_if_asleep, &total) ? total : -1;
}

// Not for long, as a thread may never sleep.
void await_sleep_of_all(void) {
  enum { MAX_LOOKS = 400 };
  for (int looks = 0, never = 0; looks < MAX_LOOKS && cpu_ns_if_all_sleep() < 0; looks++) wait_while(&never, 0, LOOK_EVERY_NS);
}

NATIVE(jlong, cpuNanosIfAllSleep) { return cpu_ns_if_all_sleep(); }

NATIVE(jlong, cpuNanos) { return cpu_ns(own_tid()); }
