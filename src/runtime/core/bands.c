#include "runtime/core/bands.h"

#include "runtime/core/integers.h"

#include <stdlib.h>

enum { MOST_PLANES = 32, NEAR_ROWS = 8 };

/* Far more than any memory, and far from overflow. */
#define LONGEST 0x1p56

static pith_index first_byte(const pith_band *band)
{
    return band->base + band->low * band->pace;
}

static pith_index end_byte(const pith_band *band)
{
    return band->base + band->high * band->pace + band->width;
}

/* The bands of a stencil become one. */
pith_status pith_add_band(pith_bands *to, pith_band band)
{
    for (pith_band *each = to->all; each < to->all + to->count; ++each) {
        const pith_index base = pith_smaller(each->base, band.base),
                         width = pith_larger(each->base + each->width, band.base + band.width) - base;
        if (each->writes == band.writes && each->pace == band.pace && each->low == band.low &&
            each->high == band.high &&
            width <= pith_larger(each->width, band.width) + NEAR_ROWS * band.pace) {
            each->base = base;
            each->width = width;
            return PITH_OK;
        }
    }
    pith_band *longer = reallocarray(to->all, (size_t)to->count + 1, sizeof band);
    if (!longer)
        return pith_out_of_memory();
    to->all = longer;
    to->all[to->count++] = band;
    return PITH_OK;
}

pith_status pith_add_whole_view(pith_bands *to, const pith_view *view, pith_index rows, bool writes)
{
    return pith_add_band(
        to, (pith_band){(intptr_t)pith_pointer(view->address), 0, view->bytes, 0, rows - 1, writes});
}

typedef struct {
    const pith_launch *launch;
    pith_bands *bands;
    pith_status status;
} search;

/* Whether the reach's numbers are what they seem. A counter without bounds has the widest that there are. */
static bool is_exact(const pith_reach_ *reach, const pith_view *view)
{
    double size = __builtin_fabs((double)reach->first) + (double)reach->length;
    for (const pith_sweep_ *each = reach->sweeps; each < reach->sweeps + reach->sweep_count; ++each)
        size += __builtin_fabs((double)each->bytes) *
                (__builtin_fabs((double)each->low) + __builtin_fabs((double)each->high) + 1);
    return size < (reach->may_wrap ? 0x1p31 : LONGEST) &&
           (!reach->may_wrap || view->bytes_before + view->bytes < INT32_MAX);
}

/* A short loop over planes that lie far apart gives a band for each, where one around all would cover the
 * view. */
static pith_status add_reach(const search *s, const pith_reach_ *reach)
{
    const pith_view *view = pith_view_argument(s->launch, reach->parameter);
    const pith_box *box = &s->launch->domain.box;
    const pith_sweep_ *rows = reach->sweeps;
    if (!is_exact(reach, view))
        return pith_add_whole_view(s->bands, view, box->end[0] - box->begin[0], reach->writes);
    pith_band band = {(intptr_t)pith_pointer(pith_view_origin(view)) + reach->first, .width = reach->length,
                      rows->low - box->begin[0], rows->high - box->begin[0], reach->writes};
    pith_sweep_ planes = {0};
    for (const pith_sweep_ *each = rows; each < rows + reach->sweep_count; ++each) {
        if (each == rows && each->bytes >= 0) {
            band.pace = each->bytes;
            band.base += box->begin[0] * each->bytes;
        } else if (each != rows && !planes.bytes && each->bytes > NEAR_ROWS * labs(rows->bytes) &&
                   each->high - each->low < MOST_PLANES) {
            planes = *each;
        } else if (each->bytes) {
            band.base += pith_smaller(each->bytes * each->low, each->bytes * each->high);
            band.width += labs(each->bytes) * (each->high - each->low);
        }
    }
    band.base += planes.low * planes.bytes;
    for (; planes.low <= planes.high; ++planes.low, band.base += planes.bytes)
        PITH_TRY(pith_add_band(s->bands, band));
    return PITH_OK;
}

static void visit(void *context, const pith_reach_ *reach)
{
    search *s = context;
    if (!s->status && pith_view_argument(s->launch, reach->parameter))
        s->status = add_reach(s, reach);
}

pith_status pith_find_bands(const pith_launch *launch, pith_bands *bands)
{
    const pith_kernel_ *kernel = launch->kernel;
    for (int k = 0; k < kernel->parameter_count; ++k) {
        const pith_role_ role = kernel->parameters[k].role;
        if (pith_takes_view(launch, k) && role != PITH_ROLE_REDUCER_ && !(kernel->listed_views >> k & 1))
            PITH_TRY(pith_add_whole_view(bands, pith_view_argument(launch, k),
                                         launch->domain.box.end[0] - launch->domain.box.begin[0],
                                         role != PITH_ROLE_IN_));
    }
    search s = {launch, bands, PITH_OK};
    pith_launch_facts_ facts;
    pith_gather_facts(launch, &facts);
    if (kernel->footprint)
        kernel->footprint(&facts, visit, &s);
    return s.status;
}

bool pith_rows_in_common(const pith_band *earlier, const pith_band *later, pith_index *low, pith_index *high)
{
    pith_band part = *later;
    part.low = pith_larger(part.low, *low);
    part.high = pith_smaller(part.high, *high);
    if (part.low > part.high || first_byte(&part) >= end_byte(earlier) ||
        first_byte(earlier) >= end_byte(&part))
        return false;
    *low = earlier->low;
    *high = earlier->high;
    if (earlier->pace > 0) {
        const pith_index gap = first_byte(&part) - earlier->base - earlier->width;
        *low = gap < 0 ? *low : pith_larger(*low, gap / earlier->pace + 1);
        *high = pith_smaller(*high, (end_byte(&part) - 1 - earlier->base) / earlier->pace);
    }
    return *low <= *high;
}

/* Bands of one pace may pass between each other, as the left and right edges of a grid do. */
static bool are_apart(const pith_band *a, const pith_band *b)
{
    if (first_byte(a) >= end_byte(b) || first_byte(b) >= end_byte(a))
        return true;
    if (a->pace != b->pace || a->pace == 0)
        return false;
    const pith_index distance = ((b->base - a->base) % a->pace + a->pace) % a->pace;
    return distance >= a->width && distance + b->width <= a->pace;
}

bool pith_bands_are_independent(const pith_bands *a, const pith_bands *b)
{
    for (const pith_band *one = a->all; one < a->all + a->count; ++one)
        for (const pith_band *other = b->all; other < b->all + b->count; ++other)
            if ((one->writes || other->writes) && !are_apart(one, other))
                return false;
    return true;
}
