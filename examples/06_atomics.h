#include <pith/kernel.h>

static const uint8_t vowels[5] = {'a', 'e', 'i', 'o', 'u'};

PITH_FOR(count_vowels, i, (IN, uint8_t, text), (INOUT, int32_t, counts))
{
    PITH_ASSERT(text[i] < 128);
    for (int k = 0; k < 5; ++k)
        if (text[i] == vowels[k])
            pith_atomic_add(&counts[k], 1);
}
