// These libraries declare what they use as bionic does, so that they build with no NDK.
#pragma once

#include <jni.h>
#include <stddef.h>
#include <stdint.h>

int printf(const char* format, ...);
int fflush(void* stream);
int strcmp(const char* first, const char* second);
char* strstr(const char* text, const char* part);
void* memset(void* to, int byte, size_t size);
void* memcpy(void* to, const void* from, size_t size);
void* mmap(void* address, size_t size, int protection, int flags, int file, long offset);
void* dlopen(const char* name, int flags);
void* dlsym(void* library, const char* name);
int* __errno(void);

#define CHECK(condition) printf("%s %s\n", (condition) ? "ok" : "FAILED", #condition), fflush(NULL)
#define CHECKS void Java_Native_run(JNIEnv* env, jclass native)
