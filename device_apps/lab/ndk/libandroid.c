// Of the NDK's libandroid.so, only tracing needs no app. Nobody traces the lab.
int ATrace_isEnabled(void) { return 0; }
void ATrace_beginSection(void) {}
void ATrace_endSection(void) {}
void ATrace_beginAsyncSection(void) {}
void ATrace_endAsyncSection(void) {}
void ATrace_setCounter(void) {}
