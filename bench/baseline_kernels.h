#include <pith/kernel.h>

PITH_FOR(do_nothing, i)
{
}
