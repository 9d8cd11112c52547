// Runs fenced code one instruction at a time, with the CPU's trap flag.
#ifdef __x86_64__
#include "trap.h"

enum { FLAGS_IN_CONTEXT = 176, TRAP_FLAG = 0x100, TRAP_TRACE = 2, LONGEST_INSTRUCTION = 15 };
static const long OTHERS_WAIT_NS = 20000000;

static int has_stepped, others_have_waited;

static long* flags_of(char* context) { return (long*)(context + FLAGS_IN_CONTEXT); }

Mapping prepare_stepping(void) { return (Mapping){0}; }

void begin_stepping(void) { others_have_waited = 0; }

int is_fetching(const char* context, uintptr_t address) {
  enum { ERROR_IN_CONTEXT = 192, ON_A_FETCH = 0x10 };
  return address == *pc_of(context) || *(const long*)(context + ERROR_IN_CONTEXT) & ON_A_FETCH;
}

static void run_one(char* context) {
  open_fence(*pc_of(context));
  open_fence(*pc_of(context) + LONGEST_INSTRUCTION - 1);
  *flags_of(context) |= TRAP_FLAG;
  has_stepped = 1;
}

void enter_fenced_code(char* context) {
  // While a fence is open for another thread, the watched one could pass it unseen.
  if (!sites_count_here() && !LOAD(others_have_waited)) {
    await_lifting(OTHERS_WAIT_NS);
    STORE(others_have_waited, 1);
  }
  // With the flag set it was inside already, and another thread has closed the fence.
  if (!(*flags_of(context) & TRAP_FLAG)) is_followed(context, 1);
  run_one(context);
}

int has_finished_instruction(const void* info, char* context) {
  if (!has_stepped || ((const int*)info)[2] != TRAP_TRACE) return 0;
  if (is_followed(context, 0)) {
    run_one(context);
  } else {
    *flags_of(context) &= ~TRAP_FLAG;
    close_fences();
  }
  return 1;
}

// The instruction ran where it lies, so the fault's place is right as it is.
void abandon_instruction(char* context) {}

uint32_t shape_of(uintptr_t pc) {
  const uint8_t* at = (const uint8_t*)pc;
  uint32_t shape = 0;
  // Prefixes: REX, the segments fs and gs, the sizes, lock and repeat.
  while (*at >> 4 == 4 || *at >> 2 == 0x19 || *at == 0xf0 || *at >> 1 == 0x79) shape = shape << 8 ^ *at++;
  int names_registers = *at == 0x0f || *at >> 4 == 8 || *at == 0xc7 || *at == 0xff || !(*at & 0xc4);
  return shape << 16 ^ at[0] << 8 ^ (names_registers ? at[1] : 0);
}
#endif
