// Tells the framework's own threads, whose sites count in a step, from all others.
#include "trap.h"

// Linux's limit.
enum { MAX_TID = 1 << 22, LOOKS_FOR_A_REST = 200 };

static uint8_t* is_disowned;
static int are_watched;

void disown(int tid) {
  if (!is_disowned) is_disowned = allocate(MAX_TID);
  is_disowned[tid] = 1;
}

int sites_count_here(void) {
  int tid = own_tid();
  return tid == watched.tid || (LOAD(are_watched) && !is_disowned[tid]);
}

static int is_at_rest(int tid, void* unused) { return is_disowned[tid] || is_asleep(tid); }

NATIVE(void, disown) { disown(own_tid()); }

NATIVE(jboolean, sitesCountHere) { return sites_count_here(); }

NATIVE(void, watchBystanders) {
  watched = current_thread(env);
  disown(watched.tid);
  STORE(are_watched, 1);
}

// Work that the step has handed over is still the step's. A thread that never rests is not waited for.
NATIVE(void, awaitBystanders) {
  int never = 0;
  for (int looks = 0; looks < LOOKS_FOR_A_REST && !all_other_threads(is_at_rest, NULL); looks++) wait_while(&never, 0, LOOK_EVERY_NS);
  STORE(are_watched, 0);
}
