#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

/* A team takes a square block of pairs. It stages the block's points of b, and a member holds a group of
 * its points of a in registers, as vectors on a CPU. */
enum { BLOCK_SIDE = 128, HELD_POINTS = PITH_ON_CPU ? 32 : 4, POINT_GROUPS = BLOCK_SIDE / HELD_POINTS };

#define PITH_GENERIC_FILE "expdist_blocks.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>
