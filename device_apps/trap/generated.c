// Makes sites of the instructions that a step runs in fenced code.
//
// Each hook has a copy of such code, at an address of its own and with other addresses in it. So a site
// is known by the shapes of the instructions that led to it since the thread entered the code. That is
// the same in each copy and in each process.
#include "trap.h"

enum { MAX_METHODS = 256, MAX_RUN = 1024, MAX_SITES = 4096, ID_BITS = 29 };
// Each costs a signal, so a step that runs more, such as in a long loop, is left alone from there.
enum { MAX_INSTRUCTIONS_OF_A_STEP = 20000, MAX_INSTRUCTIONS_OF_OTHERS = 200000 };

static struct { uintptr_t art_method, entry_field, start; } methods[MAX_METHODS];
static int method_count, latest_method, is_wanted, has_given_up;
static struct { uintptr_t pc; int site; } run[MAX_RUN];
static int run_length, instructions, instructions_of_others;

// As GeneratedCode.java reads it.
static struct Seen {
  int site, hits, method, number_in_run, is_in_method, code_bytes;
  uint8_t code[16];
} seen[MAX_SITES];
static int seen_count;

// The nth method's, or 0 after the last.
uintptr_t start_of_method(int number) { return number < method_count ? methods[number].start : 0; }

static int method_that_starts_around(uintptr_t pc) {
  for (int i = 0; i < method_count; i++) {
    if (pc - methods[i].start < START_BYTES) return i;
  }
  return -1;
}

static int place_in_run(uintptr_t pc, int origin) {
  for (int i = 0; i < run_length; i++) {
    if (run[i].pc == pc) return i;
  }
  if (run_length >= MAX_RUN) return -1;
  uint64_t mixed = ((uint64_t)(run_length ? run[run_length - 1].site : origin) << 32 | shape_of(pc)) * 0x9e3779b97f4a7c15;
  run[run_length].pc = pc, run[run_length].site = FIRST_GENERATED_ID | mixed >> (64 - ID_BITS);
  return run_length++;
}

static struct Seen* record_of(uintptr_t pc, int place, int origin) {
  for (struct Seen* each = seen; each < seen + seen_count; each++) {
    if (each->site == run[place].site) return each;
  }
  if (seen_count >= MAX_SITES) return NULL;
  struct Seen* new = &seen[seen_count++];
  new->site = run[place].site, new->hits = 0, new->method = latest_method;
  new->number_in_run = place + 1, new->is_in_method = origin == OF_THE_JIT;
  // The next page may not be there.
  int is_whole = (pc & 4095) <= 4096 - sizeof new->code || fenced_origin(pc + sizeof new->code) != OF_A_FILE_OR_ART;
  new->code_bytes = is_whole ? sizeof new->code : 4096 - (pc & 4095);
  for (int i = 0; i < new->code_bytes; i++) new->code[i] = ((const volatile uint8_t*)pc)[i];
  return new;
}

static void note(const char* context, int origin, int is_entering) {
  uintptr_t pc = *pc_of(context);
  int method = origin == OF_THE_JIT ? method_that_starts_around(pc) : -1;
  if (is_entering || (origin == OF_THE_JIT && (method < 0 || pc == methods[method].start))) run_length = 0;
  if (origin == OF_THE_JIT && method < 0) return;
  // ART enters a method with its ArtMethod as the first argument.
  for (int i = 0; !run_length && i < method_count; i++) {
    if (methods[i].art_method == *(const uintptr_t*)(context + FIRST_ARGUMENT_IN_CONTEXT)) method = i;
  }
  if (method >= 0) latest_method = method;
  int place = place_in_run(pc, origin);
  struct Seen* record = place < 0 ? NULL : record_of(pc, place, origin);
  if (!record) give_up_following();
  else if (record->hits++ < MAX_HITS_PER_SITE) reached(record->site);
}

// Called before each instruction, and may pause there. False if the thread can run on by itself.
int is_followed(const char* context, int is_entering) {
  int origin = fenced_origin(*pc_of(context));
  if (origin == OF_A_FILE_OR_ART) return 0;
  if (!sites_count_here()) {
    if (++instructions_of_others > MAX_INSTRUCTIONS_OF_OTHERS) stop_following();
  } else if (++instructions > MAX_INSTRUCTIONS_OF_A_STEP) {
    stop_following();
  } else {
    note(context, origin, is_entering);
  }
  return fenced_origin(*pc_of(context)) != OF_A_FILE_OR_ART;
}

void stop_following(void) {
  STORE(is_wanted, 0);
  lift_fences();
}

void give_up_following(void) {
  STORE(has_given_up, 1);
  stop_following();
}

static void fence_what_there_is(void) {
  for (int i = 0; i < method_count; i++) methods[i].start = LOAD(*(uintptr_t*)methods[i].entry_field);
  if (LOAD(is_wanted) && !put_up_fences()) give_up_following();
}

NATIVE(void, follow) {
  has_given_up = seen_count = run_length = instructions = instructions_of_others = 0;
  begin_stepping();
  STORE(is_wanted, 1);
  fence_what_there_is();
}

NATIVE(void, followAgain) { fence_what_there_is(); }

NATIVE(void, followMethod, jint number, jlong art_method, jlong entry_field) {
  if (number >= MAX_METHODS) return;
  lift_fences();
  methods[number].art_method = art_method, methods[number].entry_field = entry_field;
  method_count = number + 1, latest_method = number;
}

NATIVE(void, forgetMethods) { method_count = 0, latest_method = -1; }

NATIVE(jboolean, hasGivenUpFollowing) { return LOAD(has_given_up); }

NATIVE(jintArray, generatedSites) {
  jsize length = seen_count * sizeof *seen / sizeof(jint);
  jintArray all = (*env)->NewIntArray(env, length);
  if (all) (*env)->SetIntArrayRegion(env, all, 0, length, (jint*)seen);
  seen_count = 0;
  return all;
}
