// Asks a sleeping thread whether its wait has a time limit.
//
// An app may not read its threads' system calls from /proc, and under qemu those are the host's. So the
// thread gets a signal, and its handler reads the call from its registers.
#include "trap.h"

enum { MAX_RUNTIME_THREADS = 256, LOOKS_FOR_AN_ANSWER = 2000 };

static int asked_tid, has_no_limit;
static int runtime_tids[MAX_RUNTIME_THREADS], runtime_count;

int answers_about_its_wait(const char* context) {
  if (LOAD(asked_tid) != own_tid()) return 0;
#ifdef __x86_64__
  // The kernel puts the call's number back only if it is to be made again, as one with no limit is.
  enum { NUMBER_AT = 144, LIMIT_AT = 56 };
#else
  enum { NUMBER_AT = 248, LIMIT_AT = 208 };
#endif
  STORE(has_no_limit, *(const long*)(context + NUMBER_AT) == FUTEX && !*(const long*)(context + LIMIT_AT));
  STORE(asked_tid, 0);
  wake_all(&asked_tid);
  return 1;
}

// False too for any wait but a futex's, and while an earlier question is unanswered.
int waits_without_limit(int tid) {
  if (!change(&asked_tid, 0, tid)) return 0;
  signal_thread(tid, SIGTRAP);
  for (int looks = 0; LOAD(asked_tid) == tid && looks < LOOKS_FOR_AN_ANSWER; looks++) wait_while(&asked_tid, tid, LOOK_EVERY_NS);
  return !LOAD(asked_tid) && LOAD(has_no_limit);
}

// Not the main thread, on which a framework can have something done later.
static int note_tid(int tid, void* unused) {
  if (tid == sys(GETPID, 0, 0, 0, 0)) return 1;
  if (runtime_count < MAX_RUNTIME_THREADS) runtime_tids[runtime_count++] = tid;
  disown(tid);
  return 1;
}

void note_the_runtimes_threads(void) { all_other_threads(note_tid, NULL); }

// The runtime's daemons have timers, but end no framework's wait.
static int will_not_wake(int tid, void* unused) {
  for (int i = 0; i < runtime_count; i++) {
    if (runtime_tids[i] == tid) return 1;
  }
  return waits_without_limit(tid);
}

NATIVE(jboolean, allWaitForEver) {
  listen_for_traps();
  return all_other_threads(will_not_wake, NULL);
}
