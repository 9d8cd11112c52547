// Before API 23 the standard streams were elements of an array, and stdout may still be passed so.
#include "bionic.h"

#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

// libc.so sets it to that array.
char (*standard_streams)[152];

static FILE* stream(void* file) {
  char(*each)[152] = standard_streams;
  return file == each[0] ? stdin : file == each[1] ? stdout : file == each[2] ? stderr : file;
}

#define OF_STREAM(type, name) \
  BIONIC(type, name, void* file) { return name(stream(file)); }
OF_STREAM(int, fclose) OF_STREAM(int, feof) OF_STREAM(int, ferror) OF_STREAM(int, fflush) OF_STREAM(int, fgetc)
OF_STREAM(int, getc) OF_STREAM(int, getc_unlocked) OF_STREAM(int, fileno) OF_STREAM(long, ftell) OF_STREAM(long, ftello)
OF_STREAM(void, clearerr) OF_STREAM(void, rewind) OF_STREAM(void, flockfile) OF_STREAM(void, funlockfile)
OF_STREAM(void, setlinebuf) OF_STREAM(wint_t, fgetwc) OF_STREAM(wint_t, getwc)

#define INTO_STREAM(type, name) \
  BIONIC(type, name, type c, void* file) { return name(c, stream(file)); }
INTO_STREAM(int, fputc) INTO_STREAM(int, putc) INTO_STREAM(int, putc_unlocked) INTO_STREAM(int, ungetc)
INTO_STREAM(wint_t, fputwc) INTO_STREAM(wint_t, putwc) INTO_STREAM(wint_t, ungetwc)

BIONIC(int, fseek, void* file, long offset, int from) { return fseek(stream(file), offset, from); }
BIONIC(int, fgetpos, void* file, long* at) { return (*at = ftell(stream(file))) < 0 ? -1 : 0; }
BIONIC(int, fsetpos, void* file, const long* at) { return fseek(stream(file), *at, SEEK_SET); }
BIONIC(int, fputs, const char* text, void* file) { return fputs(text, stream(file)); }
BIONIC(char*, fgets, char* to, int size, void* file) { return fgets(to, size, stream(file)); }
BIONIC(FILE*, freopen, const char* path, const char* mode, void* file) { return freopen(path, mode, stream(file)); }
BIONIC(void, setbuf, void* file, char* buffer) { setbuf(stream(file), buffer); }
BIONIC(int, setvbuf, void* file, char* buffer, int mode, size_t size) { return setvbuf(stream(file), buffer, mode, size); }
BIONIC(ssize_t, getline, char** to, size_t* size, void* file) { return getline(to, size, stream(file)); }
BIONIC(ssize_t, getdelim, char** to, size_t* size, int end, void* file) { return getdelim(to, size, end, stream(file)); }
BIONIC(size_t, fread, void* to, size_t size, size_t count, void* file) { return fread(to, size, count, stream(file)); }
BIONIC(size_t, fwrite, void* from, size_t size, size_t count, void* file) { return fwrite(from, size, count, stream(file)); }

#define FORMATTED(name)                                                       \
  BIONIC(int, v##name, void* file, const char* format, va_list arguments) {   \
    return v##name(stream(file), format, arguments);                          \
  }                                                                           \
  BIONIC(int, name, void* file, const char* format, ...) {                    \
    va_list arguments;                                                        \
    va_start(arguments, format);                                              \
    int result = v##name(stream(file), format, arguments);                    \
    va_end(arguments);                                                        \
    return result;                                                            \
  }
FORMATTED(fprintf) FORMATTED(fscanf)

ALIAS(fseeko, bionic_fseek)
ALIAS(fseeko64, bionic_fseek)
ALIAS(ftello64, bionic_ftell)
ALIAS(__fgets_chk, bionic_fgets)
ALIAS(__fread_chk, bionic_fread)
ALIAS(__fwrite_chk, bionic_fwrite)
