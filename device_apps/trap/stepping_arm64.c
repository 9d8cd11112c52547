// Runs fenced code one instruction at a time. A process cannot single-step itself on arm64.
//
// So an instruction that depends on where it lies is carried out here, and any other runs as a copy
// in a slot of ours, with a breakpoint after it.
#ifdef __aarch64__
#include "trap.h"

enum { REGISTERS_IN_CONTEXT = 184, STATE_IN_CONTEXT = 448, BRANCH_TYPE = 3 << 10, LINK = 30, ZERO = 31, SLOTS = 256 };
// Whole pages, whatever their size.
enum { SLOT_PAGES_BYTES = 65536 };
// What became of an instruction.
enum { CARRIED_OUT, TO_BE_COPIED, UNKNOWN };

static struct Slot {
  uint32_t instruction, trap;
  // A load from near the pc reads its value from here.
  _Alignas(16) uint64_t literal[2];
}* slots;
// The pc of the instruction in each slot, or 0.
static uintptr_t origins[SLOTS];
// A signal between an exclusive load and its store would make the store fail for ever.
static struct { int lock, tid; uintptr_t address; uint64_t value; } reservation;

Mapping prepare_stepping(void) {
  slots = (void*)sys6(MMAP, 0, SLOT_PAGES_BYTES, READABLE | WRITABLE | EXECUTABLE, 0x22, -1, 0);
  return (Mapping){(uintptr_t)slots, (uintptr_t)slots + SLOT_PAGES_BYTES};
}

void begin_stepping(void) {}

int is_fetching(const char* context, uintptr_t address) { return address == *pc_of(context); }

static uint32_t bits(uint32_t word, int lowest, int count) { return word >> lowest & ((1u << count) - 1); }

static int64_t signed_bits(uint32_t word, int lowest, int count) { return (int32_t)(word << (32 - lowest - count)) >> (32 - count); }

// The stack pointer follows x30, so it is number 31 here.
static uint64_t* registers_of(char* context) { return (uint64_t*)(context + REGISTERS_IN_CONTEXT); }

static uint64_t get(char* context, int number) { return number == ZERO ? 0 : registers_of(context)[number]; }

static void put(char* context, int number, uint64_t value) {
  if (number != ZERO) registers_of(context)[number] = value;
}

static int condition_holds(int condition, const char* context) {
  uint32_t state = *(const uint64_t*)(context + STATE_IN_CONTEXT);
  int n = bits(state, 31, 1), z = bits(state, 30, 1), c = bits(state, 29, 1), v = bits(state, 28, 1);
  int holds[] = {z, c, n, v, c && !z, n == v, n == v && !z, 1};
  return holds[condition >> 1] ^ (condition & 1 && condition != 15);
}

// False for any other instruction. `next` is left as it is for a branch that is not taken.
static int branches(uint32_t word, char* context, uintptr_t* next) {
  uintptr_t pc = *pc_of(context);
  uint64_t tested = get(context, bits(word, 0, 5));
  if ((word & 0x7c000000) == 0x14000000) {  // b, bl
    if (bits(word, 31, 1)) put(context, LINK, pc + 4);
    *next = pc + 4 * signed_bits(word, 0, 26);
  } else if ((word & 0xff000000) == 0x54000000) {  // b.cond
    if (condition_holds(bits(word, 0, 4), context)) *next = pc + 4 * signed_bits(word, 5, 19);
  } else if ((word & 0x7e000000) == 0x34000000) {  // cbz, cbnz
    int is_set = (bits(word, 31, 1) ? tested : (uint32_t)tested) != 0;
    if (is_set == (int)bits(word, 24, 1)) *next = pc + 4 * signed_bits(word, 5, 19);
  } else if ((word & 0x7e000000) == 0x36000000) {  // tbz, tbnz
    int bit = bits(word, 31, 1) << 5 | bits(word, 19, 5);
    if ((tested >> bit & 1) == bits(word, 24, 1)) *next = pc + 4 * signed_bits(word, 5, 14);
  } else if ((word & 0xff9ffc1f) == 0xd61f0000) {  // br, blr, ret
    *next = get(context, bits(word, 5, 5));
    if (bits(word, 21, 2) == 1) put(context, LINK, pc + 4);
  } else {
    return 0;
  }
  return 1;
}

#define BY_SIZE(size, action) \
  switch (size) {             \
    case 0: action(uint8_t); break;  \
    case 1: action(uint16_t); break; \
    case 2: action(uint32_t); break; \
    default: action(uint64_t);       \
  }

// The store succeeds if the value is still the one that was loaded.
static void load_or_store_exclusively(uint32_t word, char* context) {
  uintptr_t address = registers_of(context)[bits(word, 5, 5)];
  int size = bits(word, 30, 2), target = bits(word, 0, 5), has_stored = 0;
  take(&reservation.lock);
  if (bits(word, 22, 1)) {
#define LOAD_AS(type) reservation.value = LOAD(*(type*)address)
    BY_SIZE(size, LOAD_AS)
    reservation.tid = own_tid(), reservation.address = address;
    put(context, target, reservation.value);
  } else {
#define STORE_AS(type) has_stored = __sync_bool_compare_and_swap((type*)address, (type)reservation.value, (type)get(context, target))
    if (reservation.tid == own_tid() && reservation.address == address) BY_SIZE(size, STORE_AS)
    reservation.tid = 0;
    put(context, bits(word, 16, 5), !has_stored);
  }
  STORE(reservation.lock, 0);
}

static int carry_out(uint32_t word, char* context) {
  uintptr_t pc = *pc_of(context), next = pc + 4;
  if ((word & 0x1f000000) == 0x10000000) {  // adr, adrp
    int64_t distance = signed_bits(word, 5, 19) * 4 + bits(word, 29, 2);
    put(context, bits(word, 0, 5), bits(word, 31, 1) ? (pc & -4096ul) + distance * 4096 : pc + distance);
  } else if ((word & 0x3fa00000) == 0x08000000) {
    load_or_store_exclusively(word, context);
  } else if (!branches(word, context, &next)) {
    int authenticates = (word & 0xfe000000) == 0xd6000000, is_exclusive_pair = (word & 0xbfa00000) == 0x88200000;
    int traps = (word & 0xffe0001f) == 0xd4200000 || word >> 16 == 0;
    return authenticates || is_exclusive_pair || traps ? UNKNOWN : TO_BE_COPIED;
  }
  *pc_of(context) = next;
  // Else the kind of branch that led here would be checked at the next instruction.
  *(uint64_t*)(context + STATE_IN_CONTEXT) &= ~(uint64_t)BRANCH_TYPE;
  return CARRIED_OUT;
}

static int run_as_a_copy(uint32_t word, char* context) {
  uintptr_t pc = *pc_of(context);
  int number = 0;
  while (number < SLOTS && !__sync_bool_compare_and_swap(&origins[number], 0, pc)) number++;
  if (number == SLOTS || (intptr_t)slots < 0) return 0;
  struct Slot* slot = &slots[number];
  if ((word & 0x3b000000) == 0x18000000) {  // ldr from near the pc
    uintptr_t literal = pc + 4 * signed_bits(word, 5, 19);
    int kind = bits(word, 30, 2), bytes = bits(word, 26, 1) ? 4 << kind : kind == 3 ? 0 : kind == 1 ? 8 : 4;
    if (bytes == 4) slot->literal[0] = *(const volatile uint32_t*)literal;
    for (int i = 0; i < bytes / 8; i++) slot->literal[i] = ((const volatile uint64_t*)literal)[i];
    word = (word & 0xff00001f) | offsetof(struct Slot, literal) / 4 << 5;
  }
  slot->instruction = word, slot->trap = BREAK;
  flush(slot);
  *pc_of(context) = (uintptr_t)slot;
  return 1;
}

static void go_on(char* context, int is_entering) {
  for (; is_followed(context, is_entering); is_entering = 0) {
    uint32_t word = *(const uint32_t*)*pc_of(context);
    int fate = carry_out(word, context);
    if (fate == CARRIED_OUT) continue;
    if (fate == UNKNOWN || !run_as_a_copy(word, context)) give_up_following();
    return;
  }
}

void enter_fenced_code(char* context) { go_on(context, 1); }

// Takes the thread out of its slot, to the same place in the code itself.
static int leave_slot(char* context) {
  uintptr_t offset = *pc_of(context) - (uintptr_t)slots;
  if (!slots || offset >= SLOTS * sizeof *slots) return 0;
  *pc_of(context) = __atomic_exchange_n(&origins[offset / sizeof *slots], 0, __ATOMIC_SEQ_CST) + offset % sizeof *slots;
  return 1;
}

int has_finished_instruction(const void* info, char* context) {
  if (!leave_slot(context)) return 0;
  go_on(context, 0);
  return 1;
}

// ART tells a null check or a stack overflow by the pc.
void abandon_instruction(char* context) { leave_slot(context); }

// Its kind and its first register.
uint32_t shape_of(uintptr_t pc) {
  uint32_t word = *(const uint32_t*)pc;
  if ((word & 0x7c000000) == 0x14000000) return word & 0xfc000000;
  return word & ((word & 0x1f000000) == 0x10000000 ? 0x9f00001f : 0xff00001f);
}
#endif
