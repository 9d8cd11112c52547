#include "sample.h"

static void* section[8];

JNIEXPORT void Java_arthook_sample_Gate_close(JNIEnv* env, jclass gate) {
  void (*enter)(void*, void*, int, int) =
      art_symbol("_ZN3art2gc23ScopedGCCriticalSectionC1EPNS_6ThreadENS0_7GcCauseENS0_13CollectorTypeE");
  enter(section, ((void**)env)[1], 1, 1);
}

JNIEXPORT void Java_arthook_sample_Gate_open(JNIEnv* env, jclass gate) {
  ((void (*)(void*))art_symbol("_ZN3art2gc23ScopedGCCriticalSectionD1Ev"))(section);
}
