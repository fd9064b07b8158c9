/* One kernel's reducers as a single value, for CPU and GPU units alike. Included once per kernel. */

#define PITH_VALUE_ PITH_K_(_value_)

#define PITH_EACH_FIELD_(mode, T, field) T field;
typedef struct {
    PITH_K_REDUCERS_(PITH_EACH_FIELD_)
} PITH_VALUE_;
#undef PITH_EACH_FIELD_

/* The struct is a custom reducer, so the language's collectives work on it. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_value__identity)(void)
{
    PITH_VALUE_ pith_value;
#define PITH_EACH_FIELD_(mode, T, field) pith_value.field = PITH_START_(mode, T);
    PITH_K_REDUCERS_(PITH_EACH_FIELD_)
#undef PITH_EACH_FIELD_
    return pith_value;
}

PITH_FUNCTION PITH_VALUE_ PITH_K_(_value__join)(PITH_VALUE_ pith_a, PITH_VALUE_ pith_b)
{
#define PITH_EACH_FIELD_(mode, T, field) pith_a.field = PITH_JOIN_(mode, T, pith_a.field, pith_b.field);
    PITH_K_REDUCERS_(PITH_EACH_FIELD_)
#undef PITH_EACH_FIELD_
    return pith_a;
}

PITH_FUNCTION PITH_VALUE_ PITH_K_(_value__finish)(PITH_VALUE_ pith_partial)
{
    PITH_VALUE_ pith_value;
#define PITH_EACH_FIELD_(mode, T, field) pith_value.field = PITH_FINISH_(mode, T, pith_partial.field);
    PITH_K_REDUCERS_(PITH_EACH_FIELD_)
#undef PITH_EACH_FIELD_
    return pith_value;
}

#define PITH_IDENTITY_ PITH_K_(_value__identity)()
#define PITH_JOINED_ PITH_K_(_value__join)
#define PITH_IN_VALUE_(field) &pith_value.field
