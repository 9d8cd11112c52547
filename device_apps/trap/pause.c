// Holds the watched thread while its rivals act, one after the other, until each is done or blocked.
#include "trap.h"

// As in Trap.java.
enum { WAITING, CALLED, REPORTING, ACTING, DONE, DISMISSED };
enum { MAX_RIVALS = 2, LATEST_FIRST_LOOK_NS = 5000000 };
// Two threads that still block each other after so many turns are left to the watchdog.
enum { MAX_TURNS = 32 };
static const int64_t SPIN_NS_FOR_A_DEADLOCK = 500000000;

void android_set_abort_message(const char* message);

static struct Rival {
  Thread thread;
  int state;
} rivals[MAX_RIVALS];
static int rival_count, needs_suspension, is_cautious, has_bystanders;
static int outcome, is_pausing, is_over, asked_to_hold, turns;
static int64_t usual_ns;

static void set(int* word, int value) {
  STORE(*word, value);
  wake_all(word);
}

static int holds_up_suspension(struct Rival* rival) {
  return LOAD(rival->state) == ACTING && keeps_art_waiting(rival->thread) && is_asked_to_stop(watched);
}

// Only the pause itself proves anything. The turns after it need no caution.
static BlockDetector detector_for(Thread runner, Thread held) {
  return (BlockDetector){runner, held, usual_ns, is_cautious && !turns, has_bystanders};
}

// In an app, a report waits in native code for another process. Its Java can be suspended like any
// other, and can meet a framework's lock where the framework has patched ART.
static int is_calling_the_host(struct Rival* rival) {
  return LOAD(rival->state) == REPORTING && !is_runnable(rival->thread) && !is_asked_to_stop(rival->thread);
}

// RAN, BLOCKED or STILL_WAITING.
static int await(struct Rival* rival) {
  BlockDetector detector = detector_for(rival->thread, watched);
  // Looks slow a rival down, so the first waits until it should be done.
  long wait_ns = LOOK_EVERY_NS + (turns ? 0 : 2 * usual_ns < LATEST_FIRST_LOOK_NS ? 2 * usual_ns : LATEST_FIRST_LOOK_NS);
  for (int state, seen; (state = LOAD(rival->state)) != DONE; wait_ns = LOOK_EVERY_NS) {
    wait_while(&rival->state, state, wait_ns);
    if (LOAD(rival->state) == DONE) break;
    if (rival > rivals && holds_up_suspension(rivals)) return BLOCKED;
    if (is_calling_the_host(rival) && !keeps_art_waiting(watched)) continue;
    if ((seen = look(&detector)) && LOAD(rival->state) != DONE) return seen;
  }
  return RAN;
}

// Once a rival is blocked, the two threads take turns, each until it is done or blocked. Left to race,
// they would now and then meet a fault of some other site, which no replay of this one would give.
static void hold_back(Thread thread) {
  if (++turns > MAX_TURNS) return;
  STORE(asked_to_hold, thread.tid);
  signal_thread(thread.tid, SIGTRAP);
  for (int looks = 0; LOAD(asked_to_hold) == thread.tid && looks < LOOKS_IN_A_LONG_WAIT; looks++) wait_while(&asked_to_hold, thread.tid, LOOK_EVERY_NS);
}

static int is_under_way(struct Rival* rival) { return LOAD(rival->state) == REPORTING || LOAD(rival->state) == ACTING; }

static void let_the_step_go_on(void) {
  while (!LOAD(outcome)) wait_while(&outcome, NOT_REACHED, 0);
  BlockDetector detector = detector_for(watched, rivals[0].thread);
  for (;;) {
    wait_while(&is_over, 0, LOOK_EVERY_NS);
    // A user's thread can end before its step does, and then has no clock.
    if (LOAD(is_over) || !cpu_ns(detector.runner.tid)) return;
    if (look(&detector)) return hold_back(watched);
  }
}

static void let_the_rival_go_on(void) {
  if (!LOAD(is_over) && await(rivals) != RAN && is_under_way(rivals)) hold_back(rivals[0].thread);
}

// In the signal handler of a thread that may have been asked to hold back.
int stays_back(void) {
  if (!change(&asked_to_hold, own_tid(), 0)) return 0;
  wake_all(&asked_to_hold);
  own_tid() == watched.tid ? let_the_rival_go_on() : let_the_step_go_on();
  return 1;
}

void pause_for_rivals(void) {
  // Turns need the step to be one thread's, and with a thread of the framework's it is two.
  int takes_turns = own_tid() == watched.tid && rival_count == 1;
  if (own_tid() != watched.tid) watched = this_thread();
  // Else it would act at the thread's next suspend point, which is a site of its own.
  int all_can_act = !(needs_suspension && is_runnable(watched)), worst = all_can_act ? RAN : BLOCKED;
  STORE(is_pausing, 1);
  for (struct Rival* rival = rivals; all_can_act && rival < rivals + rival_count; rival++) {
    set(&rival->state, CALLED);
    int seen = await(rival);
    if (seen > worst) worst = seen;
    // Likewise for one that could not even begin, as this thread has suspended the VM.
    all_can_act = !change(&rival->state, CALLED, DISMISSED);
  }
  STORE(is_pausing, 0);
  if (takes_turns && is_under_way(rivals)) hold_back(rivals[0].thread);
  set(&outcome, worst);
}

NATIVE(void, pause) { pause_for_rivals(); }

NATIVE(jboolean, isPausing) { return LOAD(is_pausing); }

NATIVE(void, expectRivals, jint count, jboolean suspends, jlong usual, jboolean cautious, jboolean bystanders) {
  rival_count = count, needs_suspension = suspends, usual_ns = usual, is_cautious = cautious, has_bystanders = bystanders;
  outcome = NOT_REACHED, is_over = 0, asked_to_hold = 0, turns = 0;
  forget_pause();
  listen_for_traps();
  for (int i = 0; i < MAX_RIVALS; i++) rivals[i].state = WAITING;
}

NATIVE(void, enlist, jint number) { rivals[number].thread = current_thread(env); }

NATIVE(void, awaitTurn, jint number) {
  while (LOAD(rivals[number].state) == WAITING) wait_while(&rivals[number].state, WAITING, 0);
}

// A call of its own: on the way here the thread has been runnable, so the VM is not suspended.
NATIVE(jboolean, begin, jint number) { return change(&rivals[number].state, CALLED, REPORTING); }

NATIVE(void, advance, jint number, jint state) { state == DONE ? set(&rivals[number].state, DONE) : STORE(rivals[number].state, state); }

NATIVE(void, awaitStep) {
  while (!LOAD(is_over)) wait_while(&is_over, 0, 0);
}

NATIVE(jint, dismissRivals) {
  for (struct Rival* rival = rivals; rival < rivals + rival_count; rival++) {
    if (LOAD(rival->state) == WAITING) set(&rival->state, DISMISSED);
  }
  set(&is_over, 1);
  return outcome;
}

// For a thread of its own. A deadlock in suspending all threads stops the watchdog too, but not this.
NATIVE(void, referee) {
  while (!LOAD(outcome) && !LOAD(is_over)) wait_while(&is_over, 0, 4 * LOOK_EVERY_NS);
  Thread spinner = rivals[0].thread;
  int64_t watched_ns = -1, spinner_ns = 0;
  while (!LOAD(is_over) && LOAD(rivals[0].state) == ACTING) {
    if (!holds_up_suspension(rivals) || !is_asleep(watched.tid) || cpu_ns(watched.tid) != watched_ns) {
      watched_ns = cpu_ns(watched.tid), spinner_ns = cpu_ns(spinner.tid);
    } else if (cpu_ns(spinner.tid) - spinner_ns > SPIN_NS_FOR_A_DEADLOCK) {
      android_set_abort_message("arthook: deadlock: a caller spins where ART cannot suspend it, for a thread that ART has suspended");
      return signal_thread(watched.tid, SIGABRT);
    }
    wait_while(&is_over, 0, 4 * LOOK_EVERY_NS);
  }
}
