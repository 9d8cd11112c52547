// Catches a thread as it enters code that the framework has generated or patched.
//
// A breakpoint there could end up in a copy, or upset a framework that reads its own code. So no byte
// of it is changed. Its pages are fenced instead: they stay readable and writable, but for the length
// of a step they are not executable, and a thread that jumps there gets a signal.
#include "trap.h"

enum { MAX_FENCES = 256, MAX_OLD = 32, MAX_OPEN = 16, SA_ONSTACK = 0x08000000, SIG_BLOCK = 0, FAULT_ADDRESS_AT = 16 };

int getpagesize(void);

// They stay listed once they are lifted, for a thread whose signal is still on its way.
static struct Fence {
  Mapping pages;
  uintptr_t restored_to;
} fences[MAX_FENCES];
static int fence_count, are_up, lock;
// The pages that are executable for the moment, as a thread is being stepped through them.
static uintptr_t open_pages[MAX_OPEN], page_bytes;
static int open_count;
// What was executable and of no file before the framework started, such as qemu's signal return.
static Mapping old[MAX_OLD];
static int old_count;
static KernelAction runtimes_own;
static struct { int tid; uintptr_t address; } retried;

// The kernel stops at a hole, and the framework may have unmapped a page meanwhile.
static void protect(uintptr_t from, uintptr_t to, int protection) {
  if (!sys(MPROTECT, from, to - from, protection, 0)) return;
  for (; from < to; from += page_bytes) sys(MPROTECT, from, page_bytes, protection, 0);
}

static struct Fence* fence_around(uintptr_t address) {
  for (struct Fence* each = fences; each < fences + fence_count; each++) {
    if (each->pages.from <= address && address < each->pages.to) return each;
  }
  return NULL;
}

int fenced_origin(uintptr_t address) {
  struct Fence* fence = LOAD(are_up) ? fence_around(address) : NULL;
  return fence ? fence->pages.origin : OF_A_FILE_OR_ART;
}

static void add(Mapping pages, int first_old) {
  if (pages.from >= pages.to || fence_count == MAX_FENCES) return;
  for (int i = first_old; i < old_count; i++) {
    if (old[i].to <= pages.from || pages.to <= old[i].from) continue;
    add((Mapping){pages.from, old[i].from, pages.protection, pages.origin}, i + 1);
    return add((Mapping){old[i].to, pages.to, pages.protection, pages.origin}, i + 1);
  }
  fences[fence_count++] = (struct Fence){pages, pages.from};
}

static void add_if_generated(Mapping each) {
  if (!(each.protection & READABLE)) return;
  if (each.origin == OF_NO_FILE) add(each, 0);
  uintptr_t page = page_bytes, start;
  for (int method = 0; each.origin == OF_THE_JIT && (start = start_of_method(method)); method++) {
    for (uintptr_t at = start & -page; at < start + START_BYTES; at += page) {
      if (each.from <= at && at < each.to && !fence_around(at)) add((Mapping){at, at + page, each.protection, OF_THE_JIT}, 0);
    }
  }
}

static void restore_up_to(struct Fence* fence, uintptr_t end) {
  if (fence->restored_to < end) protect(fence->restored_to, end, fence->pages.protection);
}

// Where the framework has changed a page's protection meanwhile, that stands. One that looks as it was
// is restored too, as qemu lists a fenced page with the protection of the pages before it.
static void restore_all_but_changes(Mapping now) {
  for (struct Fence* each = fences; each < fences + fence_count; each++) {
    Mapping was = each->pages;
    if ((now.protection | EXECUTABLE) == was.protection || now.to <= was.from || was.to <= now.from) continue;
    restore_up_to(each, now.from);
    each->restored_to = now.to;
  }
}

void lift_fences(void) {
  if (!LOAD(are_up)) return;
  take(&lock);
  open_count = 0;
  if (are_up) for_each_mapping(restore_all_but_changes);
  for (struct Fence* each = fences; are_up && each < fences + fence_count; each++) restore_up_to(each, each->pages.to);
  STORE(are_up, 0);
  STORE(lock, 0);
  wake_all(&are_up);
}

void await_lifting(long ns) { wait_while(&are_up, 1, ns); }

static void close_pages(void) {
  while (open_count) {
    uintptr_t page = open_pages[--open_count];
    protect(page, page + page_bytes, fence_around(page)->pages.protection & ~EXECUTABLE);
  }
}

void open_fence(uintptr_t address) {
  uintptr_t page = address & -page_bytes;
  take(&lock);
  struct Fence* fence = are_up ? fence_around(page) : NULL;
  for (int i = 0; i < open_count; i++) fence = open_pages[i] == page ? NULL : fence;
  if (fence) {
    if (open_count == MAX_OPEN) close_pages();
    protect(page, page + page_bytes, fence->pages.protection);
    open_pages[open_count++] = page;
  }
  STORE(lock, 0);
}

void close_fences(void) {
  take(&lock);
  close_pages();
  STORE(lock, 0);
}

// A thread may have met a fence that has been lifted since. If it faults there again, that is no fence.
static int should_try_again(uintptr_t address) {
  take(&lock);
  int is_first = fence_around(address) && (retried.tid != own_tid() || retried.address != address);
  retried.tid = is_first ? own_tid() : 0, retried.address = address;
  STORE(lock, 0);
  return is_first;
}

static void on_fault(int signal, void* info, char* context) {
  uintptr_t address = *(uintptr_t*)((char*)info + FAULT_ADDRESS_AT);
  if (is_fetching(context, address)) {
    // It cannot be stepped with our traps blocked, as they are in ART's own handlers.
    int blocks_traps = *(unsigned long*)(context + MASK_IN_CONTEXT) >> (SIGTRAP - 1) & 1;
    if (fenced_origin(address) != OF_A_FILE_OR_ART) return blocks_traps ? give_up_following() : enter_fenced_code(context);
    if (should_try_again(address)) return;
  }
  abandon_instruction(context);
  if ((uintptr_t)runtimes_own.handler <= 1) return (void)sys(RT_SIGACTION, SIGSEGV, &runtimes_own, 0, 8);
  unsigned long mask = runtimes_own.mask | 1ul << (SIGSEGV - 1);
  sys(RT_SIGPROCMASK, SIG_BLOCK, &mask, 0, 8);
  runtimes_own.handler(signal, info, context);
}

static void listen_for_faults(void) {
  // ART's own handler passes on what is not its own, and keeps others from taking its place.
  if (!runtimes_own.handler) runtimes_own = take_signal(SIGSEGV, on_fault, SA_ONSTACK);
  listen_for_traps();
}

// A policy that refuses this would refuse to lift the fence, too.
static int can_be_restored(Mapping pages) { return !sys(MPROTECT, pages.from, pages.to - pages.from, pages.protection, 0); }

int put_up_fences(void) {
  lift_fences();
  take(&lock);
  fence_count = retried.tid = 0;
  for_each_mapping(add_if_generated);
  int can_all = 1;
  for (struct Fence* each = fences; each < fences + fence_count; each++) {
    // Under qemu the JIT makes its pages writable for a moment, so it is given time to finish.
    if (each->pages.origin == OF_THE_JIT) await_sleep_of_all();
    can_all &= can_be_restored(each->pages);
  }
  if (!can_all) fence_count = 0;
  if (fence_count) listen_for_faults();
  STORE(are_up, fence_count > 0);
  for (struct Fence* each = fences; each < fences + fence_count; each++) {
    protect(each->pages.from, each->pages.to, each->pages.protection & ~EXECUTABLE);
  }
  STORE(lock, 0);
  return can_all;
}

static void note_if_old(Mapping each) {
  if (each.origin == OF_NO_FILE && old_count < MAX_OLD) old[old_count++] = each;
}

void note_old_code(void) {
  page_bytes = getpagesize();
  old[old_count++] = prepare_stepping();
  for_each_mapping(note_if_old);
}
