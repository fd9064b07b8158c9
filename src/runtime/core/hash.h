/* xxHash, compiled in, so that a program needs no library for it when it runs. */
#ifndef PITH_CORE_HASH_H
#define PITH_CORE_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#endif
