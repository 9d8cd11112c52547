// A library with whichever oddity is asked for.
#ifdef IMPORT
#ifdef WEAK
__attribute__((weak))
#endif
void IMPORT(void);
void use(void) { IMPORT(); }
#endif

#ifdef OWN
void own(void) {}
#endif

#ifdef IN_TEXT
__asm__(".text; .balign 8; here: .quad here");
#endif

#ifdef WRITABLE_CODE
__asm__(".section .both, \"awx\"; .quad 0; .text");
#endif

#ifdef TLS
__attribute__((tls_model("initial-exec"))) _Thread_local int mine;
int* of_this_thread(void) { return &mine; }
#endif
