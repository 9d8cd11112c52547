// libdl.so and libm.so, each compiled with the list of its own functions as OFFERED.
#include "bionic.h"

#define OFFER(name) FORWARD(name, bionic_##name)
#include OFFERED
