/* Packed structs for CUDA. NVRTC loses the alignment of their fields when it copies one, so it gets an array
 * of bytes instead, and each field is copied out of that and back. */
#include "print/printer.h"

#include <string.h>

bool is_opaque(const printer *p, const type *of)
{
    return p->target == CUDA && of->kind == RECORD && has_packed_field(of);
}

bool is_within_opaque(const printer *p, const node *at)
{
    return (at->kind == FIELD || at->kind == ELEMENT) &&
           (is_opaque(p, at->a->type) || is_within_opaque(p, at->a));
}

const char *bytes_of_part(printer *p, const node *at)
{
    const char *whole = is_within_opaque(p, at->a) ? bytes_of_part(p, at->a)
                                                   : formatted("(uint8_t *)%s.bytes_", operand(p, at->a));
    if (at->kind == ELEMENT && at->b->kind != CONSTANT && (!at->place || space_of(at->place) == IN_VARIABLES))
        whole = formatted("pith_unoptimised_(%s)", whole);
    return at->kind == FIELD ? formatted("%s + %ld", whole, at->field->offset)
                             : formatted("%s + %ldL * %s", whole, size_of(at->type), operand(p, at->b));
}

typedef struct {
    const node *value;
    long offset;
} leaf;

typedef LIST(leaf) leaves;

static void find_leaves(const node *at, long offset, leaves *found)
{
    if (at->kind != AGGREGATE) {
        APPEND(*found, {at, offset});
        return;
    }
    const type *of = at->type;
    const bool is_union = of->kind == RECORD && of->record->is_union;
    for (size_t k = is_union && at->list.count > 0 ? at->list.count - 1 : 0; k < at->list.count; ++k)
        if (at->list.all[k])
            find_leaves(
                at->list.all[k],
                offset + (of->kind == ARRAY ? (long)k * size_of(of->of) : of->record->fields.all[k].offset),
                found);
}

/* Every processor that CUDA serves is little-endian. */
static const char *constant_bytes(leaves parts, long size)
{
    uint8_t *bytes = allocate((size_t)size, 1);
    EACH(each, parts) {
        const type *of = each->value->type;
        const scalar *x = &each->value->value;
        const float narrow = (float)x->real;
        const double wide = (double)x->real;
        const void *from = of->kind != REAL ? (const void *)&x->bits
                           : of->bytes == 4 ? (const void *)&narrow
                                            : &wide;
        memcpy(bytes + each->offset, from, (size_t)size_of(of));
    }
    text values;
    FILE *out = text_begin(&values);
    for (long k = 0; k < size; ++k)
        fprintf(out, "%d,", bytes[k]);
    return formatted("{{%s}}", text_end(&values));
}

const char *opaque_initialiser(printer *p, const node *at, bool in_table)
{
    leaves parts = {0};
    find_leaves(at, 0, &parts);
    if (in_table)
        return constant_bytes(parts, size_of(at->type));
    text steps;
    FILE *out = text_begin(&steps);
    EACH(each, parts) {
        const char *spelt = type_name(p, unqualified(each->value->type));
        fprintf(out, " pith_store_packed_<%s>(pith_made.bytes_ + %ld, %s);", spelt, each->offset,
                expression(p, each->value));
    }
    return formatted("([&]() { %s pith_made = {};%s return pith_made; }())",
                     type_name(p, unqualified(at->type)), text_end(&steps));
}
