#include "runtime/core/types.h"

#include "runtime/core/lock.h"

#include <stdatomic.h>
#include <string.h>

enum { FIRST_STRUCT = 256, MAX_STRUCTS = 4096, NAME_BYTES = 1 << 20 };

typedef struct {
    const char *name;
    pith_index size, alignment;
} type_facts;

static const type_facts scalars[] = {
    [PITH_I8] = {"i8", 1, 1},   [PITH_U8] = {"u8", 1, 1},     [PITH_I16] = {"i16", 2, 2},
    [PITH_U16] = {"u16", 2, 2}, [PITH_I32] = {"i32", 4, 4},   [PITH_U32] = {"u32", 4, 4},
    [PITH_I64] = {"i64", 8, 8}, [PITH_U64] = {"u64", 8, 8},   [PITH_F32] = {"f32", 4, 4},
    [PITH_F64] = {"f64", 8, 8}, [PITH_CF32] = {"cf32", 8, 8}, [PITH_CF64] = {"cf64", 16, 16},
};

/* Entries below the count never change, so readers take no lock. */
static type_facts structs[MAX_STRUCTS];
static atomic_int struct_count;

static type_facts facts_of(pith_type type)
{
    if (type >= PITH_I8 && type <= PITH_CF64)
        return scalars[type];
    if (type >= FIRST_STRUCT && type - FIRST_STRUCT < struct_count)
        return structs[type - FIRST_STRUCT];
    return (type_facts){0};
}

/* `struct particle` and the customary typedef `particle` are one type. */
static const char *without_keyword(const char *name)
{
    return strncmp(name, "struct ", 7) == 0 ? name + 7 : name;
}

bool pith_type_is_struct(pith_type type, const char *name, pith_index size)
{
    const type_facts facts = facts_of(type);
    return type >= FIRST_STRUCT && facts.name && facts.size == size &&
           strcmp(facts.name, without_keyword(name)) == 0;
}

/* Not on the heap, because PITH_TYPE has no way to report a lack of memory. NULL if there is no room. */
static const char *keep_name(const char *name)
{
    static char names[NAME_BYTES];
    static size_t used;
    const size_t bytes = strlen(name) + 1;
    if (bytes > sizeof names - used)
        return NULL;
    used += bytes;
    return memcpy(names + used - bytes, name, bytes);
}

pith_type pith_struct_type(const char *name, size_t size, size_t alignment)
{
    if (!name || size == 0 || size > INT32_MAX || alignment == 0 || alignment > PITH_ALIGNMENT ||
        (alignment & (alignment - 1)) != 0 || size % alignment != 0)
        return 0;

    static pith_mutex lock;
    pith_lock(&lock);
    int k = 0;
    while (k < struct_count && !(pith_type_is_struct(FIRST_STRUCT + k, name, (pith_index)size) &&
                                 structs[k].alignment == (pith_index)alignment))
        ++k;
    if (k == struct_count && k < MAX_STRUCTS) {
        structs[k] = (type_facts){keep_name(without_keyword(name)), (pith_index)size, (pith_index)alignment};
        struct_count += structs[k].name != NULL;
    }
    const pith_type type = k < struct_count ? FIRST_STRUCT + k : 0;
    pith_unlock(&lock);
    return type;
}

const char *pith_type_name(pith_type type)
{
    return facts_of(type).name;
}

pith_index pith_type_size(pith_type type)
{
    return facts_of(type).size;
}

pith_index pith_type_alignment(pith_type type)
{
    return facts_of(type).alignment;
}
