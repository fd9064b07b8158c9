#include <pith/kernel.h>

#define NAMED(type) strict_##type
#include "evaluate.h"
