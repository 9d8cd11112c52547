// What the crash handler needs to know of each CPU.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#if defined(__x86_64__)

constexpr char kAbi[] = "x86_64";
constexpr int kCallAdjustment = 1;
constexpr const char* kRegisterNames[] = {"rax", "rbx", "rcx", "rdx", "r8",  "r9",  "r10", "r11", "r12",
                                          "r13", "r14", "r15", "rdi", "rsi", "rbp", "rsp", "rip"};

inline uintptr_t Register(const ucontext_t* context, size_t index) {
  constexpr int kOrder[] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12,
                            REG_R13, REG_R14, REG_R15, REG_RDI, REG_RSI, REG_RBP, REG_RSP, REG_RIP};
  return context->uc_mcontext.gregs[kOrder[index]];
}

inline void ReturnToCaller(ucontext_t* context) {
  greg_t* registers = context->uc_mcontext.gregs;
  registers[REG_RIP] = *reinterpret_cast<greg_t*>(registers[REG_RSP]) - kCallAdjustment;
  registers[REG_RSP] += sizeof(greg_t);
}

#else

constexpr char kAbi[] = "arm64";
constexpr int kCallAdjustment = 4;
constexpr const char* kRegisterNames[] = {
    "x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",  "x7",  "x8",  "x9",  "x10",
    "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21",
    "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "lr",  "sp",  "pc"};

inline uintptr_t Register(const ucontext_t* context, size_t index) {
  const mcontext_t& machine = context->uc_mcontext;
  return index < 31 ? machine.regs[index] : index == 31 ? machine.sp : machine.pc;
}

inline void ReturnToCaller(ucontext_t* context) {
  context->uc_mcontext.pc = context->uc_mcontext.regs[30] - kCallAdjustment;
}

#endif

constexpr size_t kRegisterCount = sizeof kRegisterNames / sizeof *kRegisterNames;

inline uintptr_t ProgramCounter(const ucontext_t* context) { return Register(context, kRegisterCount - 1); }
