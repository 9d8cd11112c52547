#define _GNU_SOURCE
#include "log_buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Android's limit for a message.
#define PAYLOAD_BYTES 4068
#define SECONDS_PER_DAY 86400

// gmtime takes a lock, which a crashing thread may hold. Years here start in March.
static void month_and_day(long days_since_1970, int* month, int* day) {
  long in_era = (days_since_1970 + 719468) % 146097;
  long year = (in_era - in_era / 1460 + in_era / 36524 - in_era / 146096) / 365;
  long in_year = in_era - (365 * year + year / 4 - year / 100);
  int from_march = (5 * in_year + 2) / 153;
  *day = in_year - (153 * from_march + 2) / 5 + 1;
  *month = (from_march + 2) % 12 + 1;
}

static void append(int file, const char* record, size_t length) {
  if (write(file, record, length) < 0) return;
  off_t end = lseek(file, 0, SEEK_CUR), blocks = end / LOG_KEPT_BYTES;
  if (blocks > 1 && (end - (off_t)length) / LOG_KEPT_BYTES != blocks) {
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, (blocks - 1) * LOG_KEPT_BYTES);
  }
}

int log_append(char buffer, int priority, const char* tag, const char* message) {
  int saved_errno = errno, file = open(LOG_FILE, O_WRONLY | O_APPEND | O_CLOEXEC);
  struct timespec now;
  int month, day;
  clock_gettime(CLOCK_REALTIME, &now);
  month_and_day(now.tv_sec / SECONDS_PER_DAY, &month, &day);
  int second = now.tv_sec % SECONDS_PER_DAY;
  char record[PAYLOAD_BYTES + 256];
  int prefix = snprintf(record, sizeof record, "%c%02d-%02d %02d:%02d:%02d.%03ld %5d %5d %c %-8.128s: ",
                        buffer, month, day, second / 3600, second / 60 % 60, second % 60,
                        now.tv_nsec / 1000000, getpid(), gettid(),
                        LOG_PRIORITIES[priority >= 0 && priority <= 8 ? priority : 0], tag ? tag : "");
  do {
    size_t length = strcspn(message, "\n"), kept = length < PAYLOAD_BYTES ? length : PAYLOAD_BYTES;
    memcpy(record + prefix, message, kept);
    record[prefix + kept] = '\n';
    append(file, record, prefix + kept + 1);
    message += length + (message[length] == '\n');
  } while (*message);
  close(file);
  errno = saved_errno;
  return 1;
}
