#include "tree/type.h"

const type void_type = {.kind = VOID}, bool_type = {BOOLEAN, .bytes = 1, .is_unsigned = true};
const type int_type = {INTEGER, .bytes = 4}, long_type = {INTEGER, .bytes = 8};
const type size_type = {INTEGER, .bytes = 8, .is_unsigned = true};
const type float_type = {REAL, .bytes = 4}, double_type = {REAL, .bytes = 8},
           long_double_type = {REAL, .bytes = 16};

const type *integer_type(int bytes, bool is_unsigned)
{
    return NEW(type, INTEGER, bytes, .is_unsigned = is_unsigned);
}

const type *pointer_to(const type *target, region *into)
{
    return NEW(type, POINTER, 8, .is_unsigned = true, .of = target, .region = into);
}

const type *array_of(const type *element, long length)
{
    return NEW(type, ARRAY, .is_const = element->is_const, .of = element, .length = length);
}

const type *foreign_type(const char *refusal)
{
    return NEW(type, FOREIGN, .refusal = refusal);
}

static type *copy_of(const type *of)
{
    return memcpy(allocate(1, sizeof *of), of, sizeof *of);
}

const type *unqualified(const type *of)
{
    if (!of->is_const && !of->is_volatile && !of->is_restrict && !of->may_alias && !of->alignment)
        return of;
    type *plain = copy_of(of);
    plain->is_const = plain->is_volatile = plain->is_restrict = plain->may_alias = false;
    plain->alignment = 0;
    return plain;
}

const type *qualified_like(const type *of, const type *from)
{
    if (of->is_const >= from->is_const && of->is_volatile >= from->is_volatile)
        return of;
    type *made = copy_of(of);
    made->is_const |= from->is_const;
    made->is_volatile |= from->is_volatile;
    if (of->kind == ARRAY)
        made->of = qualified_like(of->of, from);
    return made;
}

bool is_own_struct(const type *of, const char *tag)
{
    const token *own = of->kind == RECORD ? of->record->tag : NULL;
    return own && own->in_library && starts_with(text_of(own), tag);
}

bool has_pointers(const type *of)
{
    return of->kind == POINTER || (of->kind == ARRAY && has_pointers(of->of)) ||
           (of->kind == RECORD && of->record->has_pointers);
}

bool has_packed_field(const type *of)
{
    if (of->kind == RECORD)
        EACH(each, of->record->fields)
            if (each->alignment < natural_alignment(each->type) || has_packed_field(each->type))
                return true;
    return of->kind == ARRAY && has_packed_field(of->of);
}

bool has_bool(const type *of)
{
    if (of->kind == RECORD)
        EACH(each, of->record->fields)
            if (has_bool(each->type))
                return true;
    return of->kind == BOOLEAN || (of->kind == ARRAY && has_bool(of->of));
}

bool has_reals(const type *of)
{
    if (of->kind == RECORD)
        EACH(each, of->record->fields)
            if (has_reals(each->type))
                return true;
    return of->kind == REAL || (of->kind == ARRAY && has_reals(of->of));
}

int depth_of(const type *of)
{
    return of->of ? depth_of(of->of) + 1 : of->kind == RECORD ? of->record->depth : 0;
}

/* ---- Layout ---- */

static long capped(long bytes)
{
    return bytes > MAX_BYTES ? MAX_BYTES + 1L : bytes;
}

long size_of(const type *of)
{
    if (of->kind == ARRAY) {
        const long each = size_of(of->of);
        return each < 0 || of->length < 0 ? -1 : capped(each * capped(of->length));
    }
    if (of->kind == RECORD)
        return of->record->is_complete ? of->record->bytes : -1;
    return of->bytes ? of->bytes : -1;
}

int natural_alignment(const type *of)
{
    const int found = of->kind == ARRAY    ? natural_alignment(of->of)
                      : of->kind == RECORD ? of->record->alignment
                                           : of->bytes;
    return found ? found : 1;
}

int alignment_of(const type *of)
{
    return of->alignment ? of->alignment : of->kind == ARRAY ? alignment_of(of->of) : natural_alignment(of);
}

static long round_up(long bytes, int alignment)
{
    return capped((bytes + alignment - 1) / alignment * alignment);
}

void add_field(record *to, field added)
{
    const long bytes = size_of(added.type);
    if (!to->refusal && added.type->kind != POINTER)
        to->refusal = refusal_of(added.type);
    if (!to->refusal && bytes <= 0)
        to->refusal = "kernels cannot use a struct with a field of no size: give each array a length";
    added.offset = to->is_union ? 0 : round_up(to->bytes, added.alignment);
    to->bytes = capped(added.offset + bytes > to->bytes ? added.offset + bytes : to->bytes);
    to->alignment = added.alignment > to->alignment ? added.alignment : to->alignment;
    to->depth = depth_of(added.type) >= to->depth ? depth_of(added.type) + 1 : to->depth;
    to->has_pointers |= has_pointers(added.type);
    APPEND(to->fields, added);
}

void complete_record(record *of, int alignment)
{
    if (of->fields.count == 0 && !of->refusal)
        of->refusal = "kernels cannot use an empty struct: give it a field";
    of->alignment = alignment > of->alignment ? alignment : of->alignment ? of->alignment : 1;
    of->bytes = round_up(of->bytes, of->alignment);
    of->is_complete = true;
}

/* ---- Conversions ---- */

const type *promoted(const type *of)
{
    return is_integer(of) && of->bytes < 4 ? &int_type : unqualified(of);
}

const type *common_type(const type *a, const type *b)
{
    a = promoted(a);
    b = promoted(b);
    if (a->kind != b->kind)
        return a->kind == REAL ? a : b;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? a : b;
    type *both = copy_of(a);
    both->is_unsigned |= b->is_unsigned;
    both->is_twin |= b->is_twin;
    return both;
}

bool are_compatible(const type *a, const type *b)
{
    if (a->kind != b->kind || a->bytes != b->bytes || a->is_unsigned != b->is_unsigned ||
        a->is_twin != b->is_twin)
        return false;
    if (a->kind == POINTER &&
        (a->of->is_const != b->of->is_const || a->of->is_volatile != b->of->is_volatile))
        return false;
    if (a->kind == ARRAY && a->length != b->length && a->length >= 0 && b->length >= 0)
        return false;
    return a->kind == RECORD ? a->record->origin == b->record->origin
           : a->of           ? are_compatible(a->of, b->of)
                             : a->kind != FOREIGN;
}

const char *refusal_of(const type *of)
{
    if (of->kind == FUNCTION)
        return "kernels cannot use function pointers: call each helper by its name";
    if (of->kind == REAL && of->bytes > 8)
        return "kernels cannot use 'long double': use double";
    if (size_of(of) > MAX_BYTES)
        return "an array or struct takes more than 1 GiB; use a view";
    if (of->kind == ARRAY && of->length == 0)
        return "kernels cannot use an array of no elements";
    return of->of ? refusal_of(of->of) : of->kind == RECORD ? of->record->refusal : of->refusal;
}

/* ---- Regions ---- */

/* The records being copied, so that one which points to its own kind points to its copy. */
typedef struct copying {
    const struct copying *outer;
    record *copy;
} copying;

static const type *renew(const type *of, const copying *open, long *budget)
{
    if (!has_pointers(of) || --*budget < 0)
        return of;
    type *made = copy_of(of);
    if (of->kind != RECORD) {
        made->region = of->kind == POINTER ? new_region(NOWHERE, 0) : NULL;
        made->of = renew(of->of, open, budget);
        return made;
    }
    for (const copying *each = open; each; each = each->outer) {
        made->record = each->copy;
        if (each->copy->origin == of->record->origin)
            return made;
    }
    const record *origin = of->record->origin;
    made->record = memcpy(allocate(1, sizeof *origin), origin, sizeof *origin);
    made->record->same_as = NULL;
    made->record->fields.all = NULL;
    made->record->fields.count = 0;
    EACH(each, origin->fields)
        APPEND(made->record->fields, {each->name, renew(each->type, &(copying){open, made->record}, budget),
                                      each->offset, each->alignment});
    return made;
}

const type *with_new_regions(const type *of)
{
    long budget = 4096;
    const type *made = renew(of, NULL, &budget);
    return budget < 0 ? foreign_type("a type leads to more than 4096 pointers; pass its parts") : made;
}

static record *representative(record *of)
{
    while (of->same_as)
        of = of->same_as;
    return of;
}

/* What a pointer points to can be stored through either name, so there the flow goes `both_ways`. */
static void connect(const type *from, const type *to, bool both_ways, const token *where)
{
    if (from->kind != to->kind || !has_pointers(from) || from == to)
        return;
    if (from->kind == POINTER) {
        link_regions(from->region, to->region, where);
        if (both_ways)
            link_regions(to->region, from->region, where);
    }
    if (from->kind != RECORD) {
        connect(from->of, to->of, both_ways || from->kind == POINTER, where);
        return;
    }
    record *a = representative(from->record), *b = representative(to->record);
    if (a == b || a->origin != b->origin || from->record->fields.count != to->record->fields.count)
        return;
    if (both_ways)
        b->same_as = a;
    for (size_t k = 0; k < from->record->fields.count; ++k)
        connect(from->record->fields.all[k].type, to->record->fields.all[k].type, both_ways, where);
}

void flow(const type *from, const type *to, const token *where)
{
    connect(from, to, false, where);
}

pith_type scalar_code(const type *of)
{
    if (is_own_struct(of, "pith_cf"))
        return size_of(of) == 8 ? PITH_CF32 : PITH_CF64;
    if (of->kind == REAL)
        return of->bytes == 4 ? PITH_F32 : PITH_F64;
    return is_integer(of) ? PITH_I8 + 2 * __builtin_ctz((unsigned)of->bytes) +
                                (of->is_unsigned && (of->kind == BOOLEAN || of->bytes > 1 || !of->is_twin))
                          : 0;
}
