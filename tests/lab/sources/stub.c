// Only to link against, or, if EMPTY, only to need another library.
#ifndef EMPTY
void fflush(void) {}
void printf(void) {}
void strcmp(void) {}
#endif
