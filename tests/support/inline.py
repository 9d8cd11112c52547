"""The sound sample as an inline hooker, which puts a jump over a compiled method's start."""

from tests.support.frameworks import framework

_PATCH = """
int mprotect(void* address, size_t size, int protection);

static void patch(Hook* hook, int to_hooker) {
#ifdef __x86_64__
  // jmp [rip + 2]
  const uint64_t jump = 0x90900000000225ff;
#else
  // ldr x17, . + 8; br x17
  const uint64_t jump = 0xd61f022058000051;
#endif
  volatile uint64_t* code = hook->code;
  void* page = (void*)((uintptr_t)code & -4096ul);
  mprotect(page, (char*)(code + 2) - (char*)page, 7);
  code[0] = to_hooker ? jump : hook->saved[0];
  code[1] = to_hooker ? (uint64_t)hook->trampoline : hook->saved[1];
#ifdef __aarch64__
  for (int i = 0; i < 2; i++) {
    __asm__ volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish; isb" : : "r"(code + i));
  }
#endif
}

NATIVE(void, redirect,"""
_SWAP = "*entry_of(hook->target) = to_hooker ? hook->trampoline : hook->original_entry;"
_SCOPE = "char scope;"


def inline_hooker(*, suspends):
    methods = {
        "NATIVE(void, redirect,": _PATCH,
        "describe_types(env, target, hook->shorty);": """describe_types(env, target, hook->shorty);
            hook->code = is_in_libart(*entry_of(hook->target)) ? NULL : *entry_of(hook->target);
            if (hook->code) memcpy(hook->saved, hook->code, sizeof hook->saved);""",
        _SWAP: f"if (!hook->code) {_SWAP} else if ({int(suspends)}) patch(hook, to_hooker);",
        _SCOPE: f"if (hook->code && {int(not suspends)}) patch(hook, to_hooker); {_SCOPE}",
    }
    fields = {"char shorty[257];": "char shorty[257]; void* code; uint64_t saved[2];"}
    return framework("rooted", methods=methods, sample=fields)
