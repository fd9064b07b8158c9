#include <pith/kernel.h>

PITH_FOR(memcpy_mark, i, (INOUT, uint8_t, bytes))
{
    bytes[i] = (uint8_t)(255 - bytes[i]);
}
