// setjmp and its kin. glibc's write past the end of bionic's jmp_buf.
// The buffer holds whether the signal mask was saved, the mask, and then the registers.
#include <sys/syscall.h>
#define SIG_SETMASK 2

.macro function name
.globl bionic_\name
.type bionic_\name, %function
bionic_\name:
.endm

.text
#ifdef __x86_64__

.macro each_register move
.set at, 16
.irp register, rbx, rbp, r12, r13, r14, r15
\move \register
.set at, at + 8
.endr
.endm
.macro save register
mov %\register, at(%r8)
.endm
.macro load register
mov at(%r8), %\register
.endm
.macro set_mask
mov $SIG_SETMASK, %edi
mov $8, %r10d
mov $SYS_rt_sigprocmask, %eax
syscall
.endm

function _setjmp
  xor %esi, %esi
  jmp 1f
function setjmp
  mov $1, %esi
function sigsetjmp
1:mov %rdi, %r8
  mov %esi, (%r8)
  test %esi, %esi
  jz 2f
  xor %esi, %esi
  lea 8(%r8), %rdx
  set_mask
2:each_register save
  lea 8(%rsp), %rax
  mov %rax, 64(%r8)
  mov (%rsp), %rax
  mov %rax, 72(%r8)
  xor %eax, %eax
  ret

function _longjmp
function longjmp
function siglongjmp
  mov %rdi, %r8
  mov %esi, %r9d
  cmpl $0, (%r8)
  je 1f
  lea 8(%r8), %rsi
  xor %edx, %edx
  set_mask
1:each_register load
  mov %r9d, %eax
  cmp $1, %eax
  adc $0, %eax
  mov 64(%r8), %rsp
  jmp *72(%r8)

#else

.macro each_pair move
\move x19, x20, [x9, 16]
\move x21, x22, [x9, 32]
\move x23, x24, [x9, 48]
\move x25, x26, [x9, 64]
\move x27, x28, [x9, 80]
\move x29, x30, [x9, 96]
\move d8, d9, [x9, 112]
\move d10, d11, [x9, 128]
\move d12, d13, [x9, 144]
\move d14, d15, [x9, 160]
.endm
.macro set_mask
mov x0, SIG_SETMASK
mov x3, 8
mov x8, SYS_rt_sigprocmask
svc 0
.endm

function _setjmp
  mov w1, 0
  b 1f
function setjmp
  mov w1, 1
function sigsetjmp
1:mov x9, x0
  str w1, [x9]
  cbz w1, 2f
  mov x1, 0
  add x2, x9, 8
  set_mask
2:each_pair stp
  mov x1, sp
  str x1, [x9, 176]
  mov w0, 0
  ret

function _longjmp
function longjmp
function siglongjmp
  mov x9, x0
  mov w10, w1
  ldr w1, [x9]
  cbz w1, 1f
  add x1, x9, 8
  mov x2, 0
  set_mask
1:each_pair ldp
  ldr x1, [x9, 176]
  mov sp, x1
  cmp w10, 0
  csinc w0, w10, wzr, ne
  ret

#endif
.section .note.GNU-stack, "", %progbits
