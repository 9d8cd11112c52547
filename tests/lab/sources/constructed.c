// Has pointers to relocate, and constructors, to which NULL_ENTRIES adds what old NDKs added.
#include "checks.h"

static int order;
static void first(void) { order = order * 10 + 1; }
static void second(void) { order = order * 10 + 2; }

#ifdef NULL_ENTRIES
__attribute__((used, section(".init_array"), aligned(8))) static void* constructors[] = {(void*)-1, first, NULL, second, NULL};
#else
__attribute__((used, section(".init_array"), aligned(8))) static void* constructors[] = {first, second};
#endif

#define TEN "a", "b", "c", "d", "e", "f", "g", "h", "i", "j"
const char* letters[] = {TEN, TEN, TEN, TEN, TEN, TEN, TEN, TEN};
int (*compare)(const char*, const char*) = strcmp;

int dladdr(void* address, const char** info);

CHECKS {
  const char* info[4];
  dladdr(first, info);
  CHECK(order == 12);
  CHECK(!compare(letters[0], "a") && !compare(letters[79], "j"));
  printf("loaded from %s\n", info[0]);
  fflush(NULL);
}
