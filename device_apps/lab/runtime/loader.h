// app_process has its own dlopen, which loads and refuses Android's libraries as bionic would.
#pragma once

// glibc has read the lab's own folders from LD_LIBRARY_PATH. This leaves there what the caller set.
void RestoreLibraryPath();
