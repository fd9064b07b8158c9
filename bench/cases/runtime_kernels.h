#include <pith/kernel.h>

/* As near to empty as a kernel can be and still be checked. */
PITH_FOR(mark_last, i, (VALUE, pith_index, last), (OUT, int32_t, mark))
{
    if (i == last)
        *mark = 1;
}
