/* Finds the views in which each iteration keeps to a record of its own, and always stores most of it. */
#include "analyse/passes.h"

enum { WORD_BYTES = 4, MOST_BYTES = 32 * WORD_BYTES };

/* The constant bounds of a loop's counter. */
static bool find_bounds(const condition *path, const atom *counter, int64_t bounds[2])
{
    int found[2] = {0, 0};
    for (; path; path = path->earlier) {
        int64_t factor, rest;
        if (!is_constant(factor_of(path->at_least_zero, counter), &factor) || (factor != 1 && factor != -1) ||
            !is_constant(minus(path->at_least_zero, times(number(factor), of_atom(*counter))), &rest))
            continue;
        bounds[factor < 0] = -factor * rest;
        ++found[factor < 0];
    }
    return found[0] == 1 && found[1] == 1 && bounds[0] > -MOST_BYTES && bounds[1] < MOST_BYTES;
}

/* Adds the words that an access may reach at `offset` in a record. False if it may leave the record. */
static bool cover(const view_access *access, const polynomial *offset, long bytes, uint64_t *mask)
{
    int64_t first, bounds[2];
    if (is_constant(offset, &first)) {
        if (offset->may_wrap || first < 0 || first > bytes - access->bytes)
            return false;
        *mask |= (((uint64_t)1 << access->bytes / WORD_BYTES) - 1) << first / WORD_BYTES;
        return true;
    }
    atoms varying = {0};
    if (is_affine(offset))
        add_varying(&varying, offset);
    if (varying.count == 0 || varying.count > 2 || !find_bounds(access->path, varying.all[0], bounds))
        return false;
    const polynomial *factor = factor_of(offset, varying.all[0]);
    for (int64_t turn = bounds[0]; turn <= bounds[1]; ++turn)
        if (!cover(access, plus(offset, times(factor, minus(number(turn), of_atom(*varying.all[0])))), bytes,
                   mask))
            return false;
    return true;
}

static bool always_happens(const view_access *access)
{
    bool holds = access->is_certain;
    for (const condition *each = access->path; each; each = each->earlier) {
        atoms varying = {0};
        int64_t bounds[2];
        add_varying(&varying, each->at_least_zero);
        const polynomial *fixed = varying.count == 1 ? uniform_part(each->at_least_zero) : NULL;
        holds = holds && each->bounds_a_loop && is_constant(fixed, bounds) &&
                varying.all[0]->kind == COUNTER && find_bounds(access->path, varying.all[0], bounds) &&
                bounds[0] <= bounds[1];
    }
    return holds;
}

static void find_record(const kernel *of, parameter *view)
{
    const long bytes = view->pace * size_of(view->type);
    if (view->aliased || view->is_exposed || view->granule < WORD_BYTES ||
        alignment_of(view->type) < WORD_BYTES || bytes == 0 || bytes > MOST_BYTES)
        return;
    uint64_t masks[2] = {0, 0};
    bool reads = false;
    EACH(each, of->findings->accesses) {
        if (each->at.of != view)
            continue;
        const polynomial *offset = minus(each->at.offset, times(index_of(0), number(bytes)));
        if (each->is_atomic || !each->is_sure_of_view || (each->writes && !always_happens(each)) ||
            !cover(each, offset, bytes, &masks[each->writes]))
            return;
        reads |= each->reads;
    }
    if (2L * WORD_BYTES * __builtin_popcountl(masks[true]) >= bytes)
        view->record = (own_record){bytes, (uint32_t)masks[true], reads};
}

void find_records(kernel *of)
{
    EACH(each, of->parameters)
        if (is_view(each) && of->findings->is_complete)
            find_record(of, each);
}
