// Holds the watched thread while its rivals act, one after the other, until each is done or blocked.
//
// Blocked is read from the threads' states and from the CPU time that they use, never from the time
// that passes, so a loaded host changes nothing.
#include "trap.h"

// As in Trap.java.
enum { NOT_REACHED, RAN, BLOCKED };
enum { WAITING, CALLED, REPORTING, ACTING, DONE, DISMISSED };
enum { WAIT = 128, WAKE = 129, MOST_RIVALS = 2, LOOK_EVERY_NS = 250000, LATEST_FIRST_LOOK_NS = 5000000 };
// For a rival that sleeps between tries at a lock, or sleeps beside a thread that never does.
enum { LOOKS_AT_A_SLEEPER = 6000 };
// Two threads that still block each other after so many turns are left to the watchdog.
enum { MOST_TURNS = 32, QUIET_LOOKS_IN_A_TURN = 2 };
static const int64_t SPIN_NS_FOR_A_DEADLOCK = 500000000;

void android_set_abort_message(const char* message);

static struct Rival {
  Thread thread;
  int state;
  // CPU time, well over what its action takes when nothing is in its way.
  int64_t budget_ns;
} rivals[MOST_RIVALS];
static int rival_count, needs_suspension, quiet_looks_needed, outcome, is_over, asked_to_hold, turns;
// Looks slow a rival down, so the first waits until it should be done.
static long first_look_ns;

static void wait_while(int* word, int value, long ns) {
  long limit[] = {0, ns};
  sys(FUTEX, word, WAIT, value, ns ? limit : NULL);
}

static void wake_all(int* word) { sys(FUTEX, word, WAKE, MOST_RIVALS + 1, 0); }

static void set(int* word, int value) {
  STORE(*word, value);
  wake_all(word);
}

static int change(int* word, int from, int to) {
  return __atomic_compare_exchange_n(word, &from, to, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static int keeps_art_waiting(Thread thread) { return is_runnable(thread) && is_asked_to_stop(thread); }

static int holds_up_suspension(struct Rival* rival) {
  return LOAD(rival->state) == ACTING && keeps_art_waiting(rival->thread) && is_asked_to_stop(watched);
}

// What a thread that is held has seen so far of the one that runs.
typedef struct {
  Thread runner, held;
  int64_t spun_out_at, last_total;
  int quiet_needed, quiet, asleep;
} Vigil;

static Vigil vigil_over(Thread runner, Thread held, int64_t budget_ns, int quiet_needed) {
  return (Vigil){runner, held, cpu_ns(runner.tid) + budget_ns, -1, quiet_needed, 0, 0};
}

// One more look.
static int is_blocked(Vigil* vigil) {
  if (cpu_ns(vigil->runner.tid) > vigil->spun_out_at) return 1;
  int sleeps = is_asleep(vigil->runner.tid);
  if (sleeps && keeps_art_waiting(vigil->held)) return 1;
  int64_t total = sleeps && !is_in_timed_wait(vigil->runner) ? cpu_ns_if_all_sleep() : -1;
  // No thread has run since the last look, so none is left that could wake the runner.
  vigil->quiet = total >= 0 && total == vigil->last_total ? vigil->quiet + 1 : 0;
  vigil->last_total = total;
  return vigil->quiet >= vigil->quiet_needed || (vigil->asleep += sleeps) > LOOKS_AT_A_SLEEPER;
}

// In an app, a report waits in native code for another process. Its Java can be suspended like any
// other, and can meet a framework's lock where the framework has patched ART.
static int is_calling_the_host(struct Rival* rival) {
  return LOAD(rival->state) == REPORTING && !is_runnable(rival->thread) && !is_asked_to_stop(rival->thread);
}

static int finishes(struct Rival* rival) {
  Vigil vigil = vigil_over(rival->thread, watched, rival->budget_ns, quiet_looks_needed);
  for (int state, looks = turns; (state = LOAD(rival->state)) != DONE; looks++) {
    wait_while(&rival->state, state, looks ? LOOK_EVERY_NS : first_look_ns);
    if (LOAD(rival->state) == DONE) break;
    if (rival > rivals && holds_up_suspension(rivals)) return 0;
    if (is_calling_the_host(rival) && !keeps_art_waiting(watched)) continue;
    if (is_blocked(&vigil)) return LOAD(rival->state) == DONE;
  }
  return 1;
}

// Once a rival is blocked, the two threads take turns, each until it is done or blocked. Left to race,
// they would now and then meet a fault of some other site, which no replay of this one would give.
static void hold_back(Thread thread) {
  if (++turns > MOST_TURNS) return;
  STORE(asked_to_hold, thread.tid);
  signal_thread(thread.tid, SIGTRAP);
  for (int looks = 0; LOAD(asked_to_hold) == thread.tid && looks < LOOKS_AT_A_SLEEPER; looks++) wait_while(&asked_to_hold, thread.tid, LOOK_EVERY_NS);
}

static int is_under_way(struct Rival* rival) { return LOAD(rival->state) == REPORTING || LOAD(rival->state) == ACTING; }

static void let_the_step_go_on(void) {
  while (!LOAD(outcome)) wait_while(&outcome, NOT_REACHED, 0);
  Vigil vigil = vigil_over(watched, rivals[0].thread, rivals[0].budget_ns, QUIET_LOOKS_IN_A_TURN);
  for (;;) {
    wait_while(&is_over, 0, LOOK_EVERY_NS);
    if (LOAD(is_over)) return;
    if (is_blocked(&vigil)) return hold_back(watched);
  }
}

static void let_the_rival_go_on(void) {
  if (!LOAD(is_over) && !finishes(rivals) && is_under_way(rivals)) hold_back(rivals[0].thread);
}

// In the signal handler of a thread that may have been asked to hold back.
int stays_back(void) {
  if (!change(&asked_to_hold, own_tid(), 0)) return 0;
  wake_all(&asked_to_hold);
  own_tid() == watched.tid ? let_the_rival_go_on() : let_the_step_go_on();
  return 1;
}

void pause_for_rivals(void) {
  // Else it would act at the thread's next suspend point, which is a site of its own.
  int all_can_act = !(needs_suspension && is_runnable(watched)), all_ran = all_can_act;
  for (struct Rival* rival = rivals; all_can_act && rival < rivals + rival_count; rival++) {
    set(&rival->state, CALLED);
    if (finishes(rival)) continue;
    all_ran = 0;
    // Likewise for one that could not even begin, as this thread has suspended the VM.
    all_can_act = !change(&rival->state, CALLED, DISMISSED);
  }
  if (rival_count == 1 && is_under_way(rivals)) hold_back(rivals[0].thread);
  set(&outcome, all_ran ? RAN : BLOCKED);
}

NATIVE(void, pause) { pause_for_rivals(); }

NATIVE(void, expectRivals, jint count, jboolean suspends, jint quiet_looks, jlong usual_ns) {
  first_look_ns = LOOK_EVERY_NS + (2 * usual_ns < LATEST_FIRST_LOOK_NS ? 2 * usual_ns : LATEST_FIRST_LOOK_NS);
  rival_count = count, needs_suspension = suspends, quiet_looks_needed = quiet_looks;
  outcome = NOT_REACHED, is_over = 0, asked_to_hold = 0, turns = 0;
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
