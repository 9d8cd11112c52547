// The NDK's liblog. Loaded first, it also stands in for Debian's, which writes to standard error.
#define _GNU_SOURCE
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../runtime/abort_message.h"
#include "../runtime/log_buffer.h"

#define FORMATTED_BYTES 1024
#define CRASH_BUFFER_ID 4

static char abort_message[4096];

// As in bionic, the first message is the one that counts.
void set_abort_message(const char* message) {
  if (!abort_message[0]) strncpy(abort_message, message, sizeof abort_message - 1);
}

const char* get_abort_message(void) { return abort_message; }

int __android_log_buf_write(int buffer, int priority, const char* tag, const char* message) {
  if (priority == LOG_FATAL) set_abort_message(message);
  return log_append(buffer == CRASH_BUFFER_ID ? LOG_CRASH : LOG_MAIN, priority,
                    tag ? tag : program_invocation_short_name, message);
}

int __android_log_write(int priority, const char* tag, const char* message) {
  return __android_log_buf_write(0, priority, tag, message);
}

static int write_formatted(int buffer, int priority, const char* tag, const char* format, va_list arguments) {
  char message[FORMATTED_BYTES];
  vsnprintf(message, sizeof message, format, arguments);
  return __android_log_buf_write(buffer, priority, tag, message);
}

#define WRITE_FORMATTED(buffer, priority)                                 \
  va_list arguments;                                                      \
  va_start(arguments, format);                                            \
  int result = write_formatted(buffer, priority, tag, format, arguments); \
  va_end(arguments)

int __android_log_vprint(int priority, const char* tag, const char* format, va_list arguments) {
  return write_formatted(0, priority, tag, format, arguments);
}

int __android_log_print(int priority, const char* tag, const char* format, ...) {
  WRITE_FORMATTED(0, priority);
  return result;
}

int __android_log_buf_print(int buffer, int priority, const char* tag, const char* format, ...) {
  WRITE_FORMATTED(buffer, priority);
  return result;
}

void __android_log_assert(const char* condition, const char* tag, const char* format, ...) {
  if (format) {
    WRITE_FORMATTED(0, LOG_FATAL);
    (void)result;
  } else {
    __android_log_print(LOG_FATAL, tag, "Assertion failed: %s", condition ? condition : "unspecified");
  }
  abort();
}

int __android_log_is_loggable(int priority, const char* tag, int lowest) {
  (void)tag;
  return priority >= lowest;
}

// How ART 14's libbase logs.
struct log_message {
  size_t size;
  int32_t buffer, priority;
  const char *tag, *file;
  uint32_t line;
  const char* message;
};

void __android_log_write_log_message(struct log_message* entry) {
  __android_log_buf_write(entry->buffer, entry->priority, entry->tag, entry->message);
}
