// What the watched thread does at a native site or a field's: notes it, or pauses there.
#include "trap.h"

enum { NO_SITE = -1000, MOST_NOTED = 1 << 22 };

Thread watched;
static int *noted, noted_count, taken_count, is_tracing, armed_site = NO_SITE, hits_left;
// By Java site. Native ones are counted with their breakpoints.
static uint8_t* field_hits;
static int java_sites;

void reached(int site) {
  if (is_tracing) {
    if (noted_count < MOST_NOTED) noted[noted_count++] = site;
  } else if (site == armed_site && --hits_left == 0) {
    armed_site = NO_SITE;
    remove_all();
    pause_for_rivals();
  }
}

// A critical native method, so that ART can no more suspend the thread here than at the access itself.
static void touch(jint site) {
  if (!(is_tracing || site == armed_site) || own_tid() != watched.tid) return;
  if (is_tracing && (field_hits[site] == MOST_HITS_PER_SITE || !++field_hits[site])) return;
  reached(site);
}

NATIVE(void, watch) { watched = current_thread(env); }

NATIVE(void, trace, jint sites, jboolean native_too) {
  if (!noted) noted = allocate(MOST_NOTED * sizeof *noted), field_hits = allocate(java_sites = sites);
  for (int site = 0; site < java_sites; site++) field_hits[site] = 0;
  noted_count = taken_count = 0;
  is_tracing = 1;
  if (native_too) plant_all();
}

NATIVE(jint, nextNoted) { return taken_count < noted_count ? noted[taken_count++] : -1; }

NATIVE(void, arm, jint site, jint hit) {
  armed_site = site, hits_left = hit;
  if (is_native_site(site)) plant(site);
}

NATIVE(void, disarm) {
  is_tracing = 0, armed_site = NO_SITE;
  remove_all();
}

NATIVE(void, bindTouch) {
  (*env)->RegisterNatives(env, trap, &(JNINativeMethod){"touch", "(I)V", touch}, 1);
}
