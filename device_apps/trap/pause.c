// Holds the watched thread while its rivals act, one after the other, until each is done or blocked.
//
// Blocked is read from the threads' states and from the CPU time that they use, never from the time
// that passes, so a loaded host changes nothing.
#include "trap.h"

// As in Trap.java.
enum { NOT_REACHED, RAN, BLOCKED };
enum { WAITING, CALLED, REPORTING, ACTING, DONE, DISMISSED };
enum { FREE, ASKED, HELD };
enum { WAIT = 128, WAKE = 129, MOST_RIVALS = 2, LOOK_EVERY_NS = 250000 };
// For a rival that sleeps between tries at a lock, or sleeps beside a thread that never does.
enum { LOOKS_AT_A_SLEEPER = 6000 };
static const int64_t SPIN_NS_FOR_A_DEADLOCK = 500000000;

void android_set_abort_message(const char* message);

static struct Rival {
  Thread thread;
  int state;
  // CPU time, well over what its action takes when nothing is in its way.
  int64_t budget_ns;
} rivals[MOST_RIVALS];
static int rival_count, needs_suspension, quiet_looks_needed, outcome, is_over, holding;

static void wait_while(int* word, int value, long ns) {
  long limit[] = {0, ns};
  sys(FUTEX, word, WAIT, value, ns ? limit : NULL);
}

static void set(int* word, int value) {
  STORE(*word, value);
  sys(FUTEX, word, WAKE, MOST_RIVALS + 1, 0);
}

static int change(int* word, int from, int to) {
  return __atomic_compare_exchange_n(word, &from, to, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static int holds_up_suspension(struct Rival* rival) {
  return LOAD(rival->state) == ACTING && is_runnable(rival->thread) && is_asked_to_stop(rival->thread) && is_asked_to_stop(watched);
}

static int finishes(struct Rival* rival) {
  int64_t spun_out_at = cpu_ns(rival->thread.tid) + rival->budget_ns, last_total = -1;
  set(&rival->state, CALLED);
  for (int state, quiet = 0, asleep = 0; (state = LOAD(rival->state)) != DONE;) {
    wait_while(&rival->state, state, LOOK_EVERY_NS);
    if (LOAD(rival->state) == DONE) break;
    if (is_runnable(watched) && is_asked_to_stop(watched)) return 0;
    if (rival > rivals && holds_up_suspension(rivals)) return 0;
    // In an app, a report is a call to another process.
    if (LOAD(rival->state) == REPORTING) continue;
    if (cpu_ns(rival->thread.tid) > spun_out_at) return LOAD(rival->state) == DONE;
    int sleeps = is_asleep(rival->thread.tid);
    int64_t total = sleeps && !is_in_timed_wait(rival->thread) ? cpu_ns_if_all_sleep() : -1;
    // No thread has run since the last look, so none is left that could wake the rival.
    quiet = total >= 0 && total == last_total ? quiet + 1 : 0;
    last_total = total;
    if (quiet >= quiet_looks_needed || (asleep += sleeps) > LOOKS_AT_A_SLEEPER) return LOAD(rival->state) == DONE;
  }
  return 1;
}

// A blocked rival would else race the thread once that lets go of its lock, and a fault of some later
// site would now and then be put down to this one.
static void hold_back(struct Rival* rival) {
  STORE(holding, ASKED);
  signal_thread(rival->thread.tid, SIGTRAP);
  for (int looks = 0; LOAD(holding) == ASKED && looks < LOOKS_AT_A_SLEEPER; looks++) wait_while(&holding, ASKED, LOOK_EVERY_NS);
}

// In the rival's signal handler: until the step is over, or the thread has to wait in its turn.
int stays_back(void) {
  if (own_tid() != rivals[0].thread.tid || !change(&holding, ASKED, HELD)) return 0;
  set(&holding, HELD);
  while (!LOAD(outcome)) wait_while(&outcome, NOT_REACHED, 0);
  int64_t spun_out_at = cpu_ns(watched.tid) + rivals[0].budget_ns;
  for (int asleep = 0; !LOAD(is_over) && asleep < 2 && cpu_ns(watched.tid) < spun_out_at;) {
    wait_while(&is_over, 0, LOOK_EVERY_NS);
    asleep = is_asleep(watched.tid) ? asleep + 1 : 0;
  }
  return 1;
}

void pause_for_rivals(void) {
  // Else it would act at the thread's next suspend point, which is a site of its own.
  int all_can_act = !(needs_suspension && is_runnable(watched)), all_ran = all_can_act;
  for (struct Rival* rival = rivals; all_can_act && rival < rivals + rival_count; rival++) {
    if (finishes(rival)) continue;
    all_ran = 0;
    // Likewise for one that could not even begin, as this thread has suspended the VM.
    all_can_act = !change(&rival->state, CALLED, DISMISSED);
  }
  if (rival_count == 1 && LOAD(rivals[0].state) == ACTING) hold_back(rivals);
  set(&outcome, all_ran ? RAN : BLOCKED);
}

NATIVE(void, pause) { pause_for_rivals(); }

NATIVE(void, expectRivals, jint count, jboolean suspends, jint quiet_looks) {
  rival_count = count, needs_suspension = suspends, quiet_looks_needed = quiet_looks;
  outcome = NOT_REACHED, is_over = 0, holding = FREE;
  listen_for_traps();
  for (int i = 0; i < MOST_RIVALS; i++) rivals[i].state = WAITING;
}

NATIVE(void, enlist, jint number, jlong budget_ns) {
  rivals[number].thread = current_thread(env);
  rivals[number].budget_ns = budget_ns;
}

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
