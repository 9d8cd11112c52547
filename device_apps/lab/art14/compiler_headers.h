// Precompiled, as runtime_headers.h is.
#include "runtime_headers.h"

#include "optimizing/code_generator.h"
#include "optimizing/nodes.h"
