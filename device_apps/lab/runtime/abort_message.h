// The text that a tombstone gives as "Abort message". It lives in liblog.so.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
void set_abort_message(const char* message);
const char* get_abort_message(void);
#ifdef __cplusplus
}
#endif
