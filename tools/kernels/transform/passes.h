/* The passes that make a kernel fast, each in the file of its name. transform.c lists them in order. None
 * changes the body as written, and none changes a bit of any iteration's results. */
#ifndef PITH_TOOLS_KERNELS_TRANSFORM_PASSES_H
#define PITH_TOOLS_KERNELS_TRANSFORM_PASSES_H

#include "transform/interior.h"

/* What keeps a pass from its work. */
typedef struct {
    const token *where;
    const char *why;
} obstacle;

void remark(remarks *to, const token *where, const char *said);

/* The flat form of the body, which contents.h describes and all later passes take; or NULL. */
function *inline_helpers(const kernel *of, bool on_gpu, obstacle *met);

/* Replaces each jump of one kind, to the end of the statements, by tests. No loop has a jump of its own left.
 */
nodes structure_jumps(function *in, nodes statements, node_kind kind);

/* Drops the variables that nothing reads. */
void remove_unused(function *in);

/* Simplifies the body for the interior of the range, or with NO_SPLIT for all of it. SPLIT_ROWS looks along
 * the last dimension, and SPLIT_BOX along each. */
typedef enum { NO_SPLIT, SPLIT_ROWS, SPLIT_BOX } splitting;
interior split_range(const kernel *of, const function *flat, splitting wanted, remarks *told);

/* A function that says whether rows can run as one, for a body that was not split; or NULL if they never can.
 */
function *merge_rows(interior *whole, remarks *told);

/* For the same, fills in `locate`, `walked` and `overwritten`. */
void locate_streams(interior *whole, plan *into);

/* Fills in `fixed`. */
void choose_fixed(const kernel *of, const function *flat, plan *into);

/* Keeps an element that every turn of a loop assigns in a variable, and one that the next turn reads. */
void keep_in_variables(interior *in, remarks *told);

/* Marks the loops of a few constant turns, which later passes take for straight code. */
#define UNROLLED "PITH_HINT_UNROLL_"
void unroll_short_loops(function *in, remarks *told);

static inline bool is_unrolled(const node *loop)
{
    return loop->text && strcmp(loop->text, UNROLLED) == 0;
}

/* Gives each light loop a twin that a GPU runs first, if it has too few threads to keep its memory busy. */
void load_ahead(const kernel *of, function *in, remarks *told);

/* Lets a CPU vectorise a loop that only seeks the least or the greatest real in an iteration's own row, and
 * marks it to be left alone. Returns whether there is one. */
#define ALONG_ITSELF "PITH_HINT_FULL_"
bool reorder_extremes(const kernel *of, function *in, remarks *told);

/* For a CPU. Puts the tests for far arguments under as few as it can, which have this name. */
#define RARELY "PITH_RARELY_"
void defer_far_cases(const kernel *of, function *in);

/* Fills in `gathered`. */
void find_gatherings(const kernel *of, const function *flat, plan *into);
/* Makes those atomics plain updates on a CPU, and on a GPU lets them go to a copy in scratch. */
void gather_atomics(const kernel *of, const plan *with, function *in, bool on_gpu);

/* Fills in `sizes`, and lets a GPU's variant put a constant in place of each. */
void fix_sizes(const kernel *of, function *in, plan *into);

/* For a CPU. Returns whether it has changed the body, whose statements then either have an awkward access or
 * compute. */
bool separate_accesses(const kernel *of, function *in, plan *into);
bool is_awkward(const kernel *of, const node *access, variables varying);

/* Fills in `fetched` or `unrolls` for each loop that a team shares. */
void mark_team_loops(const kernel *of, bool on_gpu, remarks *told);

/* For a team on a GPU, unrolls the loops that walk a private array. */
void keep_in_registers(const kernel *of, remarks *told);

/* On a CPU, marks a team's short loops of fused multiply-adds for unrolling. */
void unroll_fused_loops(const kernel *of, remarks *told);

/* Fills in `staged`, for a GPU whose gang has been chosen. */
void stage_records(const kernel *of, plan *into);

/* Which iterations run in step, and through which loops. */
typedef struct {
    int rows, lanes;
    bool has_full;     /* a version for a constant number of lanes pays */
    bool is_one_piece; /* each iteration must run whole before the next */
    bool on_gpu;
    bool is_narrow; /* each lane walks a row of its own */
    bool stays_scalar;
    bool separates;     /* awkward accesses from the rest */
    bool walks_columns; /* so the next turns' rows are worth fetching */
    nodes loops;
    variables varying;
    const type *mask;
} gang;

/* Also fills in the plan's `shape`. */
gang choose_gang(const kernel *of, const function *in, bool on_gpu, bool has_quotients, plan *into);

/* For a CPU. Takes a few tests that all lanes make alike out of a light body. */
void unswitch(const kernel *of, function *in, gang *shape, remarks *told);

/* The same shape for another version of the body. */
gang gang_like(const kernel *of, const function *in, const gang *model);

typedef struct {
    function *function;
    bool is_one_loop;  /* over its lanes, so it takes any number */
    bool spares_tests; /* of overlap, which the body as written would need */
    bool has_masked_loop;
    long private_bytes;
} formed_gang;

/* `before` runs once for the gang. The function is NULL if a variable cannot be kept for each lane. */
formed_gang form_gang(const kernel *of, const function *in, const gang *shape, nodes before, const char *role,
                      obstacle *met);

#endif
