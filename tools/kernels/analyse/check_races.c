#include "analyse/passes.h"

enum { MOST_ACCESSES = 1024, MOST_RACES = 16 }; /* that are compared in pairs, and that a launch tests for */

/* Its offset, and then its axes. */
static const polynomial *subscript_of(const view_access *of, int k)
{
    return k == 0 ? of->at.offset : of->at.axes[k - 1];
}

static bool is_examined(const view_access *access)
{
    bool known = access->is_certain && !access->is_atomic && is_view(access->at.of) && is_box(access->path);
    for (int k = 0; k <= access->at.rank; ++k)
        known &= subscript_of(access, k) != NULL;
    return known;
}

/* Whether only a range of one index escapes a race in this dimension: no more than `i < n` guards the access.
 */
static bool takes_every_index(const condition *path)
{
    for (; path; path = path->earlier) {
        int64_t factor, bound;
        atoms varying = {0};
        add_varying(&varying, path->at_least_zero);
        const bool is_upper_limit = varying.count == 1 &&
                                    is_constant(factor_of(path->at_least_zero, varying.all[0]), &factor) &&
                                    factor < 0 && !is_constant(uniform_part(path->at_least_zero), &bound);
        if (!path->bounds_a_loop && !is_upper_limit)
            return false;
    }
    return true;
}

static void add_race(kernel *of, race found)
{
    if (of->findings->races.count < MOST_RACES)
        APPEND(of->findings->races, found);
}

/* Each iteration reads and writes one element. */
static void check_update(kernel *of, const view_access *write, const view_access *read, int dimension)
{
    const polynomial *index = index_of(dimension);
    atoms varying = {0}, through = {0};
    for (int k = 0; k <= write->at.rank; ++k)
        add_varying(&varying, subscript_of(write, k));
    EACH(each, varying)
        if (*each == only_atom(index) ||
            ((*each)->kind == DERIVED && depends_on((*each)->a, only_atom(index))))
            APPEND(through, *each);
    if (through.count == 0)
        add_race(of, (race){write, read, write->path, dimension, 1});

    int64_t divisor, factor;
    const atom *only = through.count == 1 ? through.all[0] : NULL;
    if (!only || only->kind != DERIVED || !is_constant(only->b, &divisor) ||
        !is_constant(factor_of(only->a, only_atom(index)), &factor) || factor != 1)
        return;
    if (only->op == REMAINDER && !only->a->may_wrap && is_same(only->a, index))
        add_race(
            of, (race){write, read, NEW(condition, write->path, .at_least_zero = index), dimension, divisor});
    else if (only->op != REMAINDER && divisor > (only->op == DIVIDE) && takes_every_index(write->path))
        reject(write->where,
               "neighbouring iterations change the same element of '%s' here, at the same time; use "
               "pith_atomic_add or "
               "its kin, or a reducer",
               write->at.of->name);
}

/* How many iterations apart the two touch one element; 0 if that is not known. */
static int64_t distance_between(const view_access *write, const view_access *read, int dimension)
{
    int64_t distance = 0;
    for (int k = 0; k <= write->at.rank; ++k) {
        int64_t gap, factor;
        if (!is_constant(minus(subscript_of(read, k), subscript_of(write, k)), &gap) || gap == INT64_MIN ||
            !is_constant(factor_of(subscript_of(write, k), only_atom(index_of(dimension))), &factor))
            return 0;
        if (gap != 0 || factor != 0) {
            if (factor == 0 || gap % factor != 0 || gap == 0 || (distance && distance != gap / factor))
                return 0;
            distance = gap / factor;
        }
    }
    return distance < 0 ? -distance : distance;
}

static void check_pair(kernel *of, const view_access *write, const view_access *read)
{
    bool is_one_element = true;
    for (int k = 0; k <= write->at.rank; ++k)
        is_one_element &= is_same(subscript_of(write, k), subscript_of(read, k));
    for (int d = 0; d < of->rank; ++d) {
        const int64_t distance = is_one_element ? 0 : distance_between(write, read, d);
        if (is_one_element && read <= write)
            check_update(of, write, read, d);
        else if (distance == 1 && of->rank == 1 && takes_every_index(write->path))
            reject(read->where,
                   "this reads an element of '%s' that the neighbouring iteration writes, on line %d, at the "
                   "same time; "
                   "write to a second view, or use PITH_SCAN",
                   write->at.of->name, write->where->line);
        else if (distance > 0)
            add_race(of, (race){write, read, write->path, d, distance});
    }
}

void check_races(kernel *of)
{
    LIST(const view_access *) examined = {0};
    EACH(each, of->findings->accesses)
        if (of->pattern != PITH_PATTERN_TEAM_ && examined.count < MOST_ACCESSES && is_examined(each))
            APPEND(examined, each);
    EACH(write, examined)
        EACH(read, examined)
            if ((*write)->writes && (*read)->reads && (*write)->at.of == (*read)->at.of &&
                (*write)->at.rank == (*read)->at.rank && (*write)->path == (*read)->path)
                check_pair(of, *write, *read);
}
