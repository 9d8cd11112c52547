// Tells whether a thread is blocked by one that is held: whether it would wait for ever.
//
// That is read from the threads' states and from the CPU time that they use, and patience is counted
// in looks, so a loaded host changes nothing.
#include "trap.h"

enum { QUIET_LOOKS = 3, SPIN_FACTOR = 10, SLEEPS_OF_A_POLLER = 3, LOOKS_AT_A_TIMED_WAIT = 5 * LOOKS_IN_A_LONG_WAIT };
static const int64_t SHORT_SPIN_NS = 30000000, LONG_SPIN_NS = 2000000000;

int keeps_art_waiting(Thread thread) { return is_runnable(thread) && is_asked_to_stop(thread); }

// A spin may have a time limit of its own, unless it is ART's wait for the held thread.
static int has_spun_out(BlockDetector* detector) {
  int is_long = detector->is_cautious && !keeps_art_waiting(detector->held);
  int64_t allowed_ns = SPIN_FACTOR * detector->usual_ns + (is_long ? LONG_SPIN_NS : SHORT_SPIN_NS);
  return detector->last_cpu_ns - detector->first_cpu_ns > allowed_ns;
}

// No thread has run for some looks, so none is left that could wake the runner, but for a timer.
static int is_quiet(BlockDetector* detector) {
  int64_t total = cpu_ns_if_all_sleep();
  detector->quiet_looks = total >= 0 && total == detector->last_total_ns ? detector->quiet_looks + 1 : 0;
  detector->last_total_ns = total;
  return detector->quiet_looks >= QUIET_LOOKS;
}

// Asking wakes a wait that has a limit, which may then start again, so the questions get ever rarer.
static int has_no_limit(BlockDetector* detector) {
  if (detector->looks_asleep < detector->next_question) return 0;
  detector->next_question = 2 * detector->looks_asleep;
  detector->sleeps--;
  return waits_without_limit(detector->runner.tid);
}

int look(BlockDetector* detector) {
  Thread runner = detector->runner;
  int64_t cpu_before = detector->last_cpu_ns;
  detector->last_cpu_ns = cpu_ns(runner.tid);
  if (!detector->looks++) detector->first_cpu_ns = detector->last_cpu_ns;
  if (has_spun_out(detector)) return BLOCKED;
  if (!is_asleep(runner.tid)) return detector->quiet_looks = 0;
  if (keeps_art_waiting(detector->held)) return BLOCKED;
  detector->sleeps += detector->last_cpu_ns != cpu_before;
  int is_long = ++detector->looks_asleep > LOOKS_IN_A_LONG_WAIT;
  // It sleeps between tries at a lock, and has not given up.
  if (is_long && detector->sleeps > SLEEPS_OF_A_POLLER) return BLOCKED;
  // A thread of the framework's may end the runner's wait when its own timer runs out.
  int trusts_quiet = !(detector->is_cautious && detector->has_bystanders);
  if (!is_in_timed_wait(runner) && (is_long || is_quiet(detector))) {
    if (is_asked_to_stop(runner) || ((is_long || trusts_quiet) && has_no_limit(detector))) return BLOCKED;
  }
  return detector->looks_asleep > LOOKS_AT_A_TIMED_WAIT ? STILL_WAITING : 0;
}
