/* What each pointer points into. Every pointer type in the tree has a region, and each assignment or call
 * links two of them. That gives OpenCL its address spaces, and the analyses the views that an access may
 * touch. */
#ifndef PITH_TOOLS_KERNELS_TREE_REGION_H
#define PITH_TOOLS_KERNELS_TREE_REGION_H

#include "base/lexer.h"

#include <stdint.h>

typedef enum { NOWHERE, IN_VARIABLES, IN_VIEWS, IN_SCRATCH, IN_TABLES } address_space;

/* Bit k stands for parameter k of the kernel. */
typedef uint64_t parameter_set;

typedef struct region {
    struct region *leader; /* of the regions that must have one address space; NULL for the leader itself */
    address_space space;   /* the leader's counts */
    bool is_written;       /* through a pointer; the leader's counts */
    parameter_set parameters;
    LIST(struct region *) successors;
} region;

region *new_region(address_space space, parameter_set parameters);

region *leader_of(region *of);
address_space space_of(region *of);

/* Rejects the kernel if the two lie in different address spaces. */
void share_space(region *a, region *b, const token *where);

/* The same, and `to` may also point wherever `from` does. */
void link_regions(region *from, region *to, const token *where);

#endif
