// System properties, from the listing that getprop prints. They never change.
#include "bionic.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct property {
  char name[128], value[92];
};
static struct property properties[64], *end = properties;

static void read_listing(void) {
  char line[256];
  FILE* listing = fopen("/dev/properties", "re");
  while (end < properties + sizeof properties / sizeof *properties && fgets(line, sizeof line, listing)) {
    if (sscanf(line, "[%127[^]]]: [%91[^]]", end->name, end->value) >= 1) end++;
  }
  fclose(listing);
}

static const struct property* first(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_listing);
  return properties;
}

BIONIC(const struct property*, __system_property_find, const char* name) {
  for (const struct property* each = first(); each < end; each++) {
    if (!strcmp(each->name, name)) return each;
  }
  return NULL;
}

BIONIC(int, __system_property_foreach, void (*visit)(const struct property*, void*), void* cookie) {
  for (const struct property* each = first(); each < end; each++) visit(each, cookie);
  return 0;
}

BIONIC(int, __system_property_read, const struct property* property, char* name, char* value) {
  if (name) snprintf(name, 32, "%.31s", property->name);
  return strlen(strcpy(value, property->value));
}

BIONIC(void, __system_property_read_callback, const struct property* property,
       void (*take)(void*, const char*, const char*, uint32_t), void* cookie) {
  take(cookie, property->name, property->value, 0);
}

BIONIC(int, __system_property_get, const char* name, char* value) {
  const struct property* property = bionic___system_property_find(name);
  return strlen(strcpy(value, property ? property->value : ""));
}

BIONIC(uint32_t, __system_property_serial, void) { return 0; }
// As for the shell on a phone, whose policy refuses nearly all.
BIONIC(int, __system_property_set, void) { return -1; }

BIONIC(int, android_get_device_api_level, void) { return atoi(bionic___system_property_find("ro.build.version.sdk")->value); }
ALIAS(android_get_application_target_sdk_version, bionic_android_get_device_api_level)
