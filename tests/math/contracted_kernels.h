#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

#define NAMED(type) contracted_##type
#include "evaluate.h"
