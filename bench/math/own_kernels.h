#include <pith/kernel.h>

#define NAMED(type) own_##type
#include "sums.h"
