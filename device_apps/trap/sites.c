// What the watched thread does at a native site or a field's: notes it, or pauses there.
#include "trap.h"

enum { MAX_NOTED = 1 << 22, MAX_ARMED = 1 << 16 };
// As SurveyOrder.Natives.
enum { NO_NATIVES, ALL_NATIVES, UNSEEN_NATIVES };

Thread watched;
static int *noted, *noted_count, taken_count, is_tracing;
// By Java site. Native ones are counted with their breakpoints.
static uint8_t* field_hits;
static int java_sites;

// Several sites share a spot where each hook has a copy of the code.
static struct { int spot, site; } armed[MAX_ARMED];
static int hits_left[MAX_ARMED], armed_count, paused_spot, paused_site;

void reached(int site) {
  if (is_tracing && *noted_count < MAX_NOTED) noted[(*noted_count)++] = site;
  int came_to = -1;
  for (int i = 0; i < armed_count && came_to < 0; i++) {
    if (armed[i].site == site && --hits_left[armed[i].spot] == 0) came_to = armed[i].spot;
  }
  if (came_to < 0) return;
  paused_spot = came_to, paused_site = site, armed_count = 0;
  remove_all();
  pause_for_rivals();
}

void forget_pause(void) { paused_spot = -1; }

// A critical native method, so that ART can no more suspend the thread here than at the access itself.
static void touch(jint site) {
  int is_wanted = is_tracing;
  for (int i = 0; i < armed_count; i++) is_wanted |= armed[i].site == site;
  if (!is_wanted || own_tid() != watched.tid) return;
  if (is_tracing && (field_hits[site] == MAX_HITS_PER_SITE || !++field_hits[site])) return;
  reached(site);
}

NATIVE(void, watch) { watched = current_thread(env); }

NATIVE(void, trace, jint sites, jint natives, jint step, jobject count) {
  if (!noted) noted = allocate(MAX_NOTED * sizeof *noted), field_hits = allocate(java_sites = sites);
  for (int site = 0; site < java_sites; site++) field_hits[site] = 0;
  noted_count = (*env)->GetDirectBufferAddress(env, count);
  *noted_count = taken_count = 0;
  is_tracing = 1;
  if (natives != NO_NATIVES) plant_all(1 << step % 8, natives == UNSEEN_NATIVES);
}

NATIVE(jint, nextNoted) { return taken_count < *noted_count ? noted[taken_count++] : -1; }

NATIVE(void, arm, jint spot, jint site, jint hit) {
  if (armed_count == MAX_ARMED) return;
  hits_left[spot] = hit;
  armed[armed_count].spot = spot, armed[armed_count].site = site;
  armed_count++;
  if (is_native_site(site)) plant(site);
}

NATIVE(jint, pausedSpot) { return paused_spot; }

NATIVE(jint, pausedSite) { return paused_site; }

NATIVE(void, disarm) {
  is_tracing = armed_count = 0;
  remove_all();
}

NATIVE(void, start) {
  (*env)->RegisterNatives(env, trap, &(JNINativeMethod){"touch", "(I)V", touch}, 1);
  note_the_runtimes_threads();
}
