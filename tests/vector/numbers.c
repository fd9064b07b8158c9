#include "numbers.h"

#include <string.h>

bool is_complex(pith_type type)
{
    return type == PITH_CF32 || type == PITH_CF64;
}

bool is_single(pith_type type)
{
    return type == PITH_F32 || type == PITH_CF32;
}

number number_of(double re, double im)
{
    const double parts[] = {re, im};
    number value;
    memcpy(&value, parts, sizeof value);
    return value;
}

pith_view *vector_on(pith_device *device, pith_type type, pith_index count, const number *values)
{
    const int parts = is_complex(type) ? 2 : 1;
    void *memory = test_zeros(count, sizeof(number));
    for (pith_index i = 0; i < parts * count; ++i) {
        const double part = i % parts ? cimag(values[i / parts]) : creal(values[i / parts]);
        if (is_single(type))
            ((float *)memory)[i] = (float)part;
        else
            ((double *)memory)[i] = part;
    }
    pith_view *vector;
    assert_ok(pith_view_create(device, "tested", type, PITH_SHAPE(count), &vector));
    assert_ok(pith_view_write(vector, type, count, memory));
    return test_keep(vector);
}

pith_view *vector_of(pith_type type, pith_index count, const number *values)
{
    return vector_on(test_device, type, count, values);
}

static double part_at(pith_type type, const void *memory, pith_index i)
{
    return is_single(type) ? ((const float *)memory)[i] : ((const double *)memory)[i];
}

number *numbers_in(pith_view *vector)
{
    const pith_view_info *info = pith_view_describe(vector);
    const void *memory = test_read(vector);
    number *values = test_zeros(info->count, sizeof *values);
    for (pith_index i = 0; i < info->count; ++i)
        values[i] = is_complex(info->type) ? number_of(part_at(info->type, memory, 2 * i),
                                                       part_at(info->type, memory, 2 * i + 1))
                                           : part_at(info->type, memory, i);
    return values;
}

number *whole_numbers(pith_type type, pith_index count, uint64_t seed)
{
    const double *random = test_random(2 * count, seed);
    number *values = test_zeros(count, sizeof *values);
    for (pith_index i = 0; i < count; ++i)
        values[i] =
            number_of(trunc(100 * random[2 * i]), is_complex(type) ? trunc(100 * random[2 * i + 1]) : 0);
    return values;
}

void expect_numbers(pith_view *vector, const number *expected, const char *file, int line)
{
    const pith_view_info *info = pith_view_describe(vector);
    const number *found = numbers_in(vector);
    for (pith_index i = 0; i < info->count; ++i) {
        if (found[i] == expected[i])
            continue;
        print_error("%s element %ld is %g%+gi, not %g%+gi\n", pith_type_name(info->type), i, creal(found[i]),
                    cimag(found[i]), creal(expected[i]), cimag(expected[i]));
        _fail(file, line);
    }
}
