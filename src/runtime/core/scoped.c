#include "runtime/core/scoped.h"

/* Not inline, since clang's analyser knows calloc but not the cleanup attribute, and would report leaks. */
void *pith_allocate(pith_index count, size_t size)
{
    return calloc(count > 0 ? (size_t)count : 1, size);
}
