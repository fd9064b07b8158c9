#include <pith/pith.h>

void read_and_write(pith_queue *queue, FILE *stream)
{
#include "files.inc"
}
