// The agent's native half: breakpoints, and the pause in which a rival acts.
//
// Most of it runs in a signal handler, on a thread that may hold any lock, so it talks to the kernel
// directly. It declares the little that it uses of bionic, and builds with no NDK.
#pragma once

#include <jni.h>
#include <stddef.h>
#include <stdint.h>

#define NATIVE(type, name, ...) JNIEXPORT type Java_arthook_Trap_##name(JNIEnv* env, jclass trap, ##__VA_ARGS__)
#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_SEQ_CST)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_SEQ_CST)

#ifdef __x86_64__
enum { READ = 0, CLOSE = 3, MMAP = 9, MPROTECT = 10, RT_SIGACTION = 13, RT_SIGPROCMASK = 14, YIELD = 24, GETPID = 39, SET_SCHEDULER = 144,
       GETTID = 186, FUTEX = 202, GETDENTS = 217, CLOCK_GETTIME = 228, TGKILL = 234, OPENAT = 257 };
enum { PC_IN_CONTEXT = 168, FIRST_ARGUMENT_IN_CONTEXT = 104, MASK_IN_CONTEXT = 296 };
static const uint8_t BREAK = 0xcc;

static inline void flush(void* code) {}

static inline long sys6(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
  return number;
}
#else
enum { OPENAT = 56, CLOSE = 57, GETDENTS = 61, READ = 63, FUTEX = 98, CLOCK_GETTIME = 113, SET_SCHEDULER = 119, YIELD = 124,
       TGKILL = 131, RT_SIGACTION = 134, RT_SIGPROCMASK = 135, GETPID = 172, GETTID = 178, MMAP = 222, MPROTECT = 226 };
enum { PC_IN_CONTEXT = 440, FIRST_ARGUMENT_IN_CONTEXT = 184, MASK_IN_CONTEXT = 40 };
static const uint32_t BREAK = 0xd4200000;

static inline void flush(void* code) { __asm__ volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish; isb" : : "r"(code) : "memory"); }

static inline long sys6(long number, long a, long b, long c, long d, long e, long f) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
}
#endif

#define sys(number, a, b, c, d) sys6(number, (long)(a), (long)(b), (long)(c), (long)(d), 0, 0)
enum { CLOSE_ON_EXEC = 02000000, SIGTRAP = 5, SIGABRT = 6, SIGSEGV = 11, WAIT = 128, WAKE = 129 };

static inline int own_tid(void) { return sys(GETTID, 0, 0, 0, 0); }
static inline long open_path(const char* path, int flags) { return sys(OPENAT, -100, path, flags | CLOSE_ON_EXEC, 0); }
static inline void signal_thread(int tid, int signal) { sys(TGKILL, sys(GETPID, 0, 0, 0, 0), tid, signal, 0); }
static inline void wait_while(int* word, int value, long ns) { sys(FUTEX, word, WAIT, value, ns ? ((long[]){0, ns}) : NULL); }
static inline void wake_all(int* word) { sys(FUTEX, word, WAKE, INT32_MAX, 0); }
static inline int change(int* word, int from, int to) {
  return __atomic_compare_exchange_n(word, &from, to, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
static inline void take(int* lock) {
  while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE)) sys(YIELD, 0, 0, 0, 0);
}
static inline uintptr_t* pc_of(const char* context) { return (uintptr_t*)(context + PC_IN_CONTEXT); }
static inline void* allocate(size_t bytes) { return (void*)sys6(MMAP, 0, bytes, 3, 0x22, -1, 0); }

// A thread of the VM: the kernel's, and ART's word of its state and flags.
typedef struct {
  int tid;
  const uint32_t* word;
} Thread;

// threads.c
void note_the_vm(JNIEnv* env);
Thread current_thread(JNIEnv* env);
Thread this_thread(void);
int is_runnable(Thread thread);
int is_asked_to_stop(Thread thread);
int is_asked_for_a_checkpoint(Thread thread);
int awaits_checkpoints(Thread thread);
int awaits_a_gc(Thread thread);
int is_asleep(int tid);
void await_sleep_of_all(void);
int is_in_timed_wait(Thread thread);
int all_other_threads(int (*holds)(int tid, void* data), void* data);
int64_t cpu_ns(int tid);
int64_t cpu_ns_if_all_sleep(void);

// bystanders.c
void disown(int tid);
int sites_count_here(void);

// breakpoints.c
typedef void (*Handler)(int signal, void* info, char* context);
typedef struct { Handler handler; long flags; void* restorer; unsigned long mask; } KernelAction;
// Goes past ART's chain of handlers, and returns the action that was there.
KernelAction take_signal(int signal, Handler handler, long flags);
void listen_for_traps(void);
void plant(int site);
// With no bit it is for a process's first round.
void plant_all(uint16_t step_bit, int only_unseen);
void remove_all(void);

// mappings.c
enum { READABLE = 1, WRITABLE = 2, EXECUTABLE = 4 };
enum { OF_A_FILE_OR_ART, OF_NO_FILE, OF_THE_JIT };
typedef struct {
  uintptr_t from, to;
  int protection, origin;
} Mapping;
void for_each_mapping(void (*visit)(Mapping mapping));

// fences.c
void note_old_code(void);
// False if it may not.
int put_up_fences(void);
void lift_fences(void);
void await_lifting(long ns);
void open_fence(uintptr_t address);
void close_fences(void);
// OF_A_FILE_OR_ART where there is no fence.
int fenced_origin(uintptr_t address);

// stepping_x86_64.c and stepping_arm64.c
// Returns the pages that it runs code in, if any.
Mapping prepare_stepping(void);
void begin_stepping(void);
int is_fetching(const char* context, uintptr_t address);
void enter_fenced_code(char* context);
// False if the trap was for something else.
int has_finished_instruction(const void* info, char* context);
void abandon_instruction(char* context);
// The instruction, less whatever in it can be an address.
uint32_t shape_of(uintptr_t pc);

// generated.c
// So much of a compiled method is followed. An inline hook's jump takes up to 16 bytes.
enum { START_BYTES = 32 };
uintptr_t start_of_method(int number);
int is_followed(const char* context, int is_entering);
void stop_following(void);
// As that, where sites are lost by it.
void give_up_following(void);

// collection.c
jint await_checkpoint(void);
int stays_amid_its_gc(void);

// sites.c
// As in builds/site.py.
enum { FIRST_NATIVE_ID = 1 << 24, FIRST_GENERATED_ID = 1 << 30 };
extern Thread watched;
enum { MAX_HITS_PER_SITE = 64 };
void reached(int site);
void forget_pause(void);

// waits.c
void note_the_runtimes_threads(void);
int waits_without_limit(int tid);
int answers_about_its_wait(const char* context);

// blocking.c
// What came of a pause, as in Trap.java.
enum { NOT_REACHED, RAN, BLOCKED, STILL_WAITING };
enum { LOOK_EVERY_NS = 250000, LOOKS_IN_A_LONG_WAIT = 6000 };

// What a thread that is held has seen so far of the one that runs.
typedef struct {
  Thread runner, held;
  // The CPU time that the runner takes with nothing in its way.
  int64_t usual_ns;
  int is_cautious, has_bystanders;
  int64_t first_cpu_ns, last_cpu_ns, last_total_ns;
  int looks, quiet_looks, looks_asleep, sleeps, next_question;
} BlockDetector;

int keeps_art_waiting(Thread thread);
// One more look. BLOCKED, STILL_WAITING, or 0 if it cannot tell yet.
int look(BlockDetector* detector);

// pause.c
void pause_for_rivals(void);
int stays_back(void);
