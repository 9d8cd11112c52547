// usage: log [-p PRIORITY] [-t TAG] MESSAGE...
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../runtime/log_buffer.h"

int main(int argc, char** argv) {
  const char *tag = "log", *priority;
  int level = LOG_INFO;
  for (int option; (option = getopt(argc, argv, "+p:t:")) != -1;) {
    if (option == 't') {
      tag = optarg;
    } else if (option == 'p' && *optarg && (priority = strchr(LOG_PRIORITIES, toupper(*optarg)))) {
      level = strlen(LOG_PRIORITIES) - strlen(priority);
    } else {
      fputs("usage: log [-p PRIORITY] [-t TAG] MESSAGE...\n", stderr);
      return 1;
    }
  }
  char message[1024] = "";
  for (int i = optind; i < argc; i++) {
    size_t used = strlen(message);
    snprintf(message + used, sizeof message - used, "%s%s", i > optind ? " " : "", argv[i]);
  }
  return !log_append(LOG_MAIN, level, tag, message);
}
