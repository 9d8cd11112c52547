// Prints the lab's log. Takes the common options of Android's logcat.
#include <fcntl.h>
#include <getopt.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <deque>
#include <map>
#include <string>

#include "../runtime/log_buffer.h"

namespace {

constexpr char kUsage[] =
    "usage: logcat [-b BUFFER] [-c] [-d] [-s] [-t N] [-T N] [-v threadtime|brief|raw] [--pid=N] [TAG:LEVEL...]\n";
constexpr size_t kTimeWidth = sizeof "m01-01 00:00:00.000" - 1;

struct Options {
  std::string buffers, format = "threadtime";
  std::map<std::string, char> lowest = {{"*", 'V'}};
  long pid = 0, tail = 0;
  bool follow = true, clear = false;
} options;

[[noreturn]] void Fail(const char* message) {
  fflush(stdout);
  fputs(message, stderr);
  exit(1);
}

void Parse(int argc, char** argv) {
  const option long_options[] = {{"pid", required_argument, nullptr, 'P'}, {}};
  for (int letter; (letter = getopt_long(argc, argv, "b:cdst:T:v:", long_options, nullptr)) != -1;) {
    std::string value = optarg ? optarg : "";
    if (letter == 'b') {
      bool all = value == "all" || value == "default";
      options.buffers += ' ';
      if (all || value.find("main") != value.npos) options.buffers += LOG_MAIN;
      if (all || value.find("crash") != value.npos) options.buffers += LOG_CRASH;
    }
    if (letter == 'c') options.clear = true;
    if (letter == 'd' || letter == 't') options.follow = false;
    if (letter == 's') options.lowest["*"] = 'S';
    if (letter == 'P') options.pid = atol(optarg);
    if (letter == 'v') options.format = value;
    if (letter == 't' || letter == 'T') {
      if (value.find_first_not_of("0123456789") != value.npos) Fail(kUsage);
      options.tail = std::max(1l, atol(optarg));
    }
    if (letter == '?') Fail(kUsage);
  }
  if (options.format != "threadtime" && options.format != "brief" && options.format != "raw") Fail(kUsage);
  for (int i = optind; i < argc; i++) {
    const char* level = strrchr(argv[i], ':');
    options.lowest[std::string(argv[i], level ? level - argv[i] : strlen(argv[i]))] = level ? toupper(level[1]) : 'V';
  }
}

// Empty if the options leave the record out.
std::string Format(const std::string& record) {
  int pid, tid, tag_at;
  char level;
  if (record.size() < kTimeWidth || sscanf(&record[kTimeWidth], "%d %d %c%n", &pid, &tid, &level, &tag_at) != 3) return "";
  size_t start = kTimeWidth + tag_at + 1, colon = record.find(": ", start);
  if (colon == record.npos) return "";
  std::string padded = record.substr(start, colon - start);
  auto rule = options.lowest.find(padded.substr(0, padded.find_last_not_of(' ') + 1));
  char lowest = rule == options.lowest.end() ? options.lowest["*"] : rule->second;
  std::string order = LOG_PRIORITIES;
  if (order.find(level) < order.find(lowest) || (options.pid && options.pid != pid)) return "";
  if (!options.buffers.empty() && options.buffers.find(record[0]) == options.buffers.npos) return "";
  if (options.format == "threadtime") return record.substr(1);
  if (options.format == "raw") return record.substr(colon + 2);
  char process[16];
  snprintf(process, sizeof process, "(%5d)", pid);
  return level + ("/" + padded) + process + record.substr(colon);
}

// Passes on each whole record up to the file's end. False if it ran into bytes that were freed.
template <typename Sink>
bool ReadOn(int file, Sink sink) {
  static std::string pending;
  char block[1 << 16];
  bool whole = true;
  for (ssize_t length; (length = read(file, block, sizeof block)) > 0;) {
    const char* hole = static_cast<const char*>(memrchr(block, 0, length));
    if (hole) whole = false, pending.clear();
    pending.append(hole ? hole + 1 : block, static_cast<const char*>(block + length));
    size_t start = 0;
    for (size_t end; (end = pending.find('\n', start)) != pending.npos; start = end + 1) {
      std::string line = Format(pending.substr(start, end + 1 - start));
      if (!line.empty()) sink(line);
    }
    pending.erase(0, start);
  }
  return whole;
}

}  // namespace

int main(int argc, char** argv) {
  Parse(argc, argv);
  int file = open(LOG_FILE, O_RDWR), changes = inotify_init1(IN_NONBLOCK);
  if (options.clear) {
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, lseek(file, 0, SEEK_END));
    return 0;
  }
  if (inotify_add_watch(changes, LOG_FILE, IN_MODIFY) < 0) Fail("logcat: cannot watch the log\n");
  std::deque<std::string> backlog;
  lseek(file, 0, SEEK_DATA);
  ReadOn(file, [&](const std::string& line) {
    backlog.push_back(line);
    if (options.tail && backlog.size() > static_cast<size_t>(options.tail)) backlog.pop_front();
  });
  for (const std::string& line : backlog) fputs(line.c_str(), stdout);
  pollfd waits[] = {{changes, POLLIN, 0}, {STDOUT_FILENO, 0, 0}};
  while (options.follow && fflush(stdout) == 0 && poll(waits, 2, -1) > 0 && !waits[1].revents) {
    char events[4096];
    while (read(changes, events, sizeof events) > 0) {}
    if (!ReadOn(file, [](const std::string& line) { fputs(line.c_str(), stdout); })) Fail("read: unexpected EOF!\n");
  }
}
