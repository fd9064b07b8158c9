/* What libFuzzer calls, and how a target tells it of a broken promise. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <pith/pith.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool promise)
{
    if (!promise)
        abort();
}

static inline void *data_of(const pith_view *view)
{
    void *data;
    require(!pith_view_host_pointer(view, &data));
    return data;
}

#endif
