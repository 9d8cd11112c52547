// Holds a GC part of the way through its work, while a step runs.
//
// Between its phases a collector asks each thread to run a checkpoint, and waits for those that are
// runnable. So a thread that stays runnable stops it there. It is then sent a signal, in whose handler it
// stays. It holds no lock at that point, so it is only a slow thread.
#include "trap.h"

// As in HeldGc.java.
enum { IS_OVER, IS_HELD, WANTS_THIS_THREAD };
enum { RUNNING, ASKED_TO_STAY, HELD, HELD_UNLESS_AWAITED, LET_GO_FOR_A_WAITER, OVER };
enum { LOOK_OFTEN_NS = 20000, LOOKS_AT_ANOTHERS_CHECKPOINT = 100 };

static Thread collector;
static int state = OVER;

static void let_go(void) {
  if (change(&state, HELD, RUNNING) || change(&state, HELD_UNLESS_AWAITED, RUNNING)) wake_all(&state);
}

// In the collector's signal handler. A step that waits for the GC would else wait for ever.
int stays_amid_its_gc(void) {
  if (own_tid() != collector.tid || !change(&state, ASKED_TO_STAY, HELD)) return 0;
  wake_all(&state);
  BlockDetector detector = {{0}};
  for (int now; (now = LOAD(state)) == HELD || now == HELD_UNLESS_AWAITED;) {
    wait_while(&state, now, now == HELD ? 0 : LOOK_EVERY_NS);
    if (LOAD(state) != HELD_UNLESS_AWAITED) continue;
    if (detector.runner.tid != watched.tid) detector = (BlockDetector){watched, collector, .is_cautious = 1};
    // A user's thread can end before its step does, and then has no clock.
    if (!cpu_ns(detector.runner.tid)) continue;
    // Any other wait may be for a thread that is only asleep, so it gets long to end.
    detector.has_bystanders = !awaits_a_gc(detector.runner);
    if (look(&detector)) change(&state, HELD_UNLESS_AWAITED, LET_GO_FOR_A_WAITER);
  }
  return 1;
}

// A critical native method, so that the thread stays runnable and runs no checkpoint.
jint await_checkpoint(void) {
  Thread own = this_thread();
  let_go();
  for (int looks_asleep = 0; LOAD(state) != OVER; wait_while(&state, RUNNING, LOOK_OFTEN_NS)) {
    if (!is_asked_to_stop(own)) continue;
    if (!is_asked_for_a_checkpoint(own)) return WANTS_THIS_THREAD;
    if (!is_asleep(collector.tid)) continue;
    if (awaits_checkpoints(collector) && change(&state, RUNNING, ASKED_TO_STAY)) {
      signal_thread(collector.tid, SIGTRAP);
      while (LOAD(state) == ASKED_TO_STAY) wait_while(&state, ASKED_TO_STAY, LOOK_EVERY_NS);
      return LOAD(state) == HELD ? IS_HELD : IS_OVER;
    }
    if (++looks_asleep > LOOKS_AT_ANOTHERS_CHECKPOINT) return WANTS_THIS_THREAD;
  }
  return IS_OVER;
}

// A batch thread does not take the core from one that wakes it. Else it would pass checkpoints while
// the thread that is to hold it is still on its way out of a suspension.
NATIVE(void, enlistCollector) {
  enum { SCHED_BATCH = 3 };
  collector = current_thread(env);
  sys(SET_SCHEDULER, 0, SCHED_BATCH, (int[]){0}, 0);
}

NATIVE(void, expectGc) {
  listen_for_traps();
  STORE(state, RUNNING);
}

NATIVE(void, endOfGc) {
  STORE(state, OVER);
  wake_all(&state);
}

NATIVE(void, holdGcUnlessAwaited) {
  change(&state, HELD, HELD_UNLESS_AWAITED);
  wake_all(&state);
}

NATIVE(jboolean, isGcHeld) { return LOAD(state) == HELD_UNLESS_AWAITED; }

NATIVE(void, letGcGo) { let_go(); }
