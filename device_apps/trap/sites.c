// What a thread does at a site of machine code or of a field: notes it, or pauses there.
#include "trap.h"

enum { MAX_NOTED = 1 << 22, MAX_ARMED = 1 << 16 };
// As SurveyOrder.Natives.
enum { NO_NATIVES, FIRST_NATIVES, ALL_NATIVES, UNSEEN_NATIVES };
// As in Probe.java. It marks a site that one of the framework's own threads reaches.
enum { ELSEWHERE = 1 << 29 };

Thread watched;
static int *noted, *noted_count, taken_count, is_tracing, lock;
// By Java site. Native ones are counted with their breakpoints.
static uint8_t* field_hits;
static int java_sites;

// Several sites share a spot where each hook has a copy of the code.
static struct { int spot, site; } armed[MAX_ARMED];
static int hits_left[MAX_ARMED], armed_count, paused_spot, paused_site, pausing_tid;

void reached(int site) {
  int marked = site | (own_tid() == watched.tid ? 0 : ELSEWHERE);
  take(&lock);
  if (is_tracing && *noted_count < MAX_NOTED) {
    noted[*noted_count] = marked;
    STORE(*noted_count, *noted_count + 1);
  }
  int came_to = -1;
  for (int i = 0; i < armed_count && came_to < 0; i++) {
    if (armed[i].site == marked && --hits_left[armed[i].spot] == 0) came_to = armed[i].spot;
  }
  if (came_to >= 0) paused_spot = came_to, paused_site = site, armed_count = 0, pausing_tid = own_tid();
  STORE(lock, 0);
  if (came_to < 0) return;
  remove_all();
  stop_following();
  pause_for_rivals();
  STORE(pausing_tid, 0);
  wake_all(&pausing_tid);
}

void forget_pause(void) { paused_spot = -1; }

// A critical native method, so that ART can no more suspend the thread here than at the access itself.
static void touch(jint site) {
  int is_wanted = is_tracing;
  for (int i = 0; i < armed_count; i++) is_wanted |= (armed[i].site & ~ELSEWHERE) == site;
  if (!is_wanted || !sites_count_here()) return;
  if (is_tracing && (field_hits[site] == MAX_HITS_PER_SITE || !++field_hits[site])) return;
  reached(site);
}

NATIVE(void, watch) { watched = current_thread(env); }

NATIVE(void, trace, jint sites, jint natives, jint step, jobject count) {
  if (!noted) noted = allocate(MAX_NOTED * sizeof *noted), field_hits = allocate(java_sites = sites);
  int* place = (*env)->GetDirectBufferAddress(env, count);
  take(&lock);
  for (int site = 0; site < java_sites; site++) field_hits[site] = 0;
  noted_count = place;
  *noted_count = taken_count = 0;
  is_tracing = 1;
  STORE(lock, 0);
  if (natives != NO_NATIVES) plant_all(natives == FIRST_NATIVES ? 0 : 1 << step % 16, natives == UNSEEN_NATIVES);
}

NATIVE(jint, nextNoted) { return taken_count < LOAD(*noted_count) ? noted[taken_count++] : -1; }

NATIVE(void, arm, jint spot, jint site, jint hit) {
  if (armed_count == MAX_ARMED) return;
  hits_left[spot] = hit;
  armed[armed_count].spot = spot, armed[armed_count].site = site;
  STORE(armed_count, armed_count + 1);
  if (FIRST_NATIVE_ID <= (site & ~ELSEWHERE) && site < FIRST_GENERATED_ID) plant(site & ~ELSEWHERE);
}

NATIVE(jint, pausedSpot) { return paused_spot; }

NATIVE(jint, pausedSite) { return paused_site; }

// It waits for a pause that another thread is in.
NATIVE(void, disarm) {
  take(&lock);
  is_tracing = armed_count = 0;
  STORE(lock, 0);
  remove_all();
  stop_following();
  for (int tid; (tid = LOAD(pausing_tid));) wait_while(&pausing_tid, tid, 0);
}

NATIVE(void, start) {
  JNINativeMethod critical[] = {{"touch", "(I)V", touch}, {"awaitCheckpoint", "()I", await_checkpoint}};
  (*env)->RegisterNatives(env, trap, critical, 2);
  note_the_vm(env);
  note_the_runtimes_threads();
  note_old_code();
}
