// Breakpoints in a build's own libraries.
//
// A breakpoint that is hit is lifted, so that its instruction runs where it lies. A second one, on
// the next instruction, then puts the first back for a loop's next round.
#include "trap.h"

#ifdef __x86_64__
typedef uint8_t Instruction;
enum { PC_AHEAD = 1, SA_RESTORER = 0x04000000 };
// Unwinders know a signal frame by exactly these bytes, and only where the byte before has no unwind data.
__asm__(".text; nop; restorer: movq $15, %rax; syscall");
__attribute__((visibility("hidden"))) void restorer(void);
#else
typedef uint32_t Instruction;
enum { PC_AHEAD = 0, SA_RESTORER = 0 };
static void* const restorer = NULL;
#endif

enum { SA_SIGINFO = 4, SA_RESTART = 0x10000000, SA_NODEFER = 0x40000000, NOT_ALIGNED = 22, MAX_LIBRARIES = 256 };
// An entry of the host's table is an offset, shifted left past these.
enum { HAS_NEXT = 1, IS_SITE = 2, SETS_A_HANDLER = 4, FLAG_BITS = 3 };

typedef struct { int flags; Handler handler; unsigned long mask; void* restorer; } BionicAction;
typedef struct { uintptr_t base; const char* path; } Module;

int sigaction(int signal, const BionicAction* next, BionicAction* previous);
int dl_iterate_phdr(int (*visit)(Module*, size_t, void*), void* data);

typedef struct {
  Instruction original;
  // Wanted as a site; off for one run of its instruction; wanted to put the previous one back.
  uint8_t is_armed, is_lifted, is_awaited, is_planted, hits;
  // A bit for each step whose trace has reached it.
  uint16_t seen_in;
} Point;

typedef struct {
  const char* name;
  int first, end;
  uintptr_t base;
} Library;

static uint32_t* table;
static Point* points;
static Library libraries[MAX_LIBRARIES];
static int library_count, lowest_armed, highest_armed = -1, lock, chaining_tid, traces_first_round;
static uint16_t traced_step;
static KernelAction builds_own;

static Library* library_of(int point) {
  Library* library = libraries;
  while (point >= library->end) library++;
  return library;
}

static Instruction* address_of(int point) { return (Instruction*)(library_of(point)->base + (table[point] >> FLAG_BITS)); }

static int point_at(uintptr_t pc) {
  for (Library* library = libraries; library < libraries + library_count; library++) {
    for (int low = library->first, high = library->end; library->base && low < high;) {
      int middle = (low + high) / 2;
      uintptr_t at = library->base + (table[middle] >> FLAG_BITS);
      if (at == pc) return middle;
      at < pc ? (low = middle + 1) : (high = middle);
    }
  }
  return -1;
}

static void update(int point) {
  Point* each = &points[point];
  int is_wanted = (each->is_armed && !each->is_lifted) || each->is_awaited;
  if (is_wanted == each->is_planted) return;
  Instruction* at = address_of(point);
  if (is_wanted) each->original = *at;
  *(volatile Instruction*)at = is_wanted ? BREAK : each->original;
  flush(at);
  each->is_planted = is_wanted;
}

// The build's handler may pass a trap back to ours, which it took the place of.
static void pass_on(int signal, void* info, char* context) {
  if ((uintptr_t)builds_own.handler > 1 && chaining_tid != own_tid()) {
    chaining_tid = own_tid();
    builds_own.handler(signal, info, context);
    chaining_tid = 0;
  } else if ((uintptr_t)builds_own.handler != 1) {
    static const KernelAction by_default;
    sys(RT_SIGACTION, SIGTRAP, &by_default, 0, 8);
    signal_thread(own_tid(), SIGTRAP);
  }
}

static void on_trap(int signal, void* info, char* context) {
  uintptr_t* pc = pc_of(context);
  int was_sent = ((int*)info)[2] <= 0, point = was_sent ? -1 : point_at(*pc - PC_AHEAD);
  if (was_sent && (answers_about_its_wait(context) || stays_back() || stays_amid_its_gc())) return;
  if (!was_sent && has_finished_instruction(info, context)) return;
  if (point < 0) return pass_on(signal, info, context);
  *pc -= PC_AHEAD;
  Point* each = &points[point];
  int is_watched = sites_count_here();
  take(&lock);
  if (each->is_awaited) {
    each->is_awaited = each[-1].is_lifted = 0;
    update(point - 1);
  }
  int is_hit = each->is_armed && !each->is_lifted;
  if (is_hit) {
    each->is_lifted = 1;
    each->hits += is_watched;
    if (is_watched) each->seen_in |= traced_step;
    if (table[point] & HAS_NEXT && each->hits < MAX_HITS_PER_SITE) {
      each[1].is_awaited = 1;
      update(point + 1);
    }
  }
  update(point);
  STORE(lock, 0);
  // The handler that it is about to set could take our traps, or block them.
  if (is_hit && traces_first_round && table[point] & SETS_A_HANDLER) remove_all();
  if (is_hit && is_watched) reached(FIRST_NATIVE_ID + point);
}

KernelAction take_signal(int signal, Handler handler, long flags) {
  KernelAction ours = {handler, SA_SIGINFO | SA_RESTART | SA_NODEFER | SA_RESTORER | flags, restorer}, before;
  sys(RT_SIGACTION, signal, &ours, &before, 8);
  return before;
}

void listen_for_traps(void) {
  KernelAction before = take_signal(SIGTRAP, on_trap, 0);
  if (before.handler != on_trap) builds_own = before;
  // A breakpoint that is hit while SIGTRAP is blocked kills the process, and handlers often block all.
  for (int signal = 1; signal < 32; signal++) {
    BionicAction action;
    if (signal == SIGTRAP || sigaction(signal, NULL, &action) || !(action.mask & 1 << (SIGTRAP - 1))) continue;
    for (Library* each = libraries; each < libraries + library_count; each++) {
      uintptr_t handler = (uintptr_t)action.handler;
      if (!each->base || handler < each->base || handler > (uintptr_t)address_of(each->end - 1)) continue;
      action.mask &= ~(1ul << (SIGTRAP - 1));
      sigaction(signal, &action, NULL);
    }
  }
}

static void arm(int point) {
  if (!(table[point] & IS_SITE) || !library_of(point)->base) return;
  if (highest_armed < 0 || point < lowest_armed) lowest_armed = point;
  if (point > highest_armed) highest_armed = point;
  points[point].is_armed = 1;
  update(point);
}

void plant(int site) {
  take(&lock);
  arm(site - FIRST_NATIVE_ID);
  STORE(lock, 0);
}

void plant_all(uint16_t step_bit, int only_unseen) {
  listen_for_traps();
  take(&lock);
  traced_step = step_bit, traces_first_round = !step_bit;
  for (int point = 0; library_count && point < libraries[library_count - 1].end; point++) {
    if (!(only_unseen && points[point].seen_in & step_bit)) arm(point);
  }
  STORE(lock, 0);
}

void remove_all(void) {
  if (highest_armed < 0) return;
  take(&lock);
  for (int point = lowest_armed; point <= highest_armed + 1; point++) {
    Point* each = &points[point];
    each->is_armed = each->is_lifted = each->is_awaited = each->hits = 0;
    update(point);
  }
  highest_armed = -1, traces_first_round = 0;
  STORE(lock, 0);
}

static int note_base(Module* module, size_t size, void* data) {
  Library* library = data;
  const char *name = module->path, *wanted = library->name;
  for (const char* at = name; at && *at; at++) {
    if (*at == '/') name = at + 1;
  }
  while (name && *name && *name == *wanted) name++, wanted++;
  if (name && *name == *wanted) library->base = module->base;
  return library->base != 0;
}

// It stays executable meanwhile: SELinux would not let it become so again.
static int open_for_writing(Library* library) {
  uintptr_t low = (uintptr_t)address_of(library->first), high = (uintptr_t)(address_of(library->end - 1) + 1);
  int error = NOT_ALIGNED;
  for (uintptr_t page = 4096; error == NOT_ALIGNED && page <= 65536; page *= 4) {
    error = -sys(MPROTECT, low & -page, high - (low & -page), 7, 0);
  }
  return error;
}

NATIVE(jboolean, readTable, jstring path, jint count) {
  long file = open_path((*env)->GetStringUTFChars(env, path, NULL), 0), bytes = count * sizeof *table;
  table = allocate(bytes);
  points = allocate((count + 1) * sizeof *points);
  int is_whole = sys(READ, file, table, bytes, 0) == bytes;
  sys(CLOSE, file, 0, 0, 0);
  return is_whole;
}

NATIVE(void, addLibrary, jstring name, jint count) {
  if (library_count == MAX_LIBRARIES) return;
  int first = library_count ? libraries[library_count - 1].end : 0;
  libraries[library_count++] = (Library){(*env)->GetStringUTFChars(env, name, NULL), first, first + count};
}

// A library may be loaded only once it is needed. Returns 0, or why one that is cannot be written.
NATIVE(jint, openLibraries) {
  for (Library* each = libraries; each < libraries + library_count; each++) {
    if (each->base || !dl_iterate_phdr(note_base, each)) continue;
    int error = open_for_writing(each);
    if (error) return each->base = 0, error;
    // It may have set handlers of its own as it was loaded.
    listen_for_traps();
  }
  return 0;
}
