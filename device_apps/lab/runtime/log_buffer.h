// The lab's log is one append-only file, so that it needs no daemon and a signal handler can write it.
// A record is a letter for its buffer, then a line as `logcat -v threadtime` prints it.
#pragma once

#define LOG_FILE "/dev/log/buffer"
// Writers free what is older than one or two of these. Android keeps less.
#define LOG_KEPT_BYTES (8 << 20)
#define LOG_MAIN 'm'
#define LOG_CRASH 'c'
#define LOG_PRIORITIES "??VDIWEFS"

enum { LOG_INFO = 4, LOG_ERROR = 6, LOG_FATAL = 7 };

#ifdef __cplusplus
extern "C"
#endif
int log_append(char buffer, int priority, const char* tag, const char* message);
