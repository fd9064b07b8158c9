/* What the library knows of an element type. */
#ifndef PITH_CORE_TYPES_H
#define PITH_CORE_TYPES_H

#include "runtime/core/status.h"

#include <pith/types.h>
#include <stdbool.h>

/* Of every allocation, and so the most that a type may ask for. */
enum { PITH_ALIGNMENT = 128 };

/* Bytes; 0 if `type` names no type. */
pith_index pith_type_alignment(pith_type type);

bool pith_type_is_struct(pith_type type, const char *name, pith_index size);

#endif
