#include <pith/kernel.h>

PITH_ALLOW_NATIVE_MATH;

#define NAMED(type) native_##type
#include "sums.h"
