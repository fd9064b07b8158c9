/* A reducer is three operations: the value that it starts from, the join of two values, and what turns the
 * last value into the result. */
#ifndef PITH_KERNEL_REDUCERS_H
#define PITH_KERNEL_REDUCERS_H

#define PITH_START_(mode, T) PITH_START_##mode##_(T)
#define PITH_JOIN_(mode, T, a, b) PITH_JOIN_##mode##_(T, a, b)
#define PITH_FINISH_(mode, T, a) PITH_FINISH_##mode##_(a)

#define PITH_START_BY_(name, types, T, which) PITH_SELECT_(name, types, *(T *)0)((T *)0, which)

#define PITH_START_SUM_(T) PITH_START_BY_(pith_number, PITH_NUMBERS_, T, 0)
#define PITH_START_PRODUCT_(T) PITH_START_BY_(pith_number, PITH_NUMBERS_, T, 1)
#define PITH_START_MIN_(T) PITH_START_BY_(pith_extreme, PITH_ORDEREDS_, T, true)
#define PITH_START_MAX_(T) PITH_START_BY_(pith_extreme, PITH_ORDEREDS_, T, false)
#define PITH_START_MINLOC_(T) PITH_START_BY_(pith_nowhere, PITH_LOCATEDS_, T, true)
#define PITH_START_MAXLOC_(T) PITH_START_BY_(pith_nowhere, PITH_LOCATEDS_, T, false)
#define PITH_START_ALL_(T) ((T)1)
#define PITH_START_ANY_(T) ((T)0)
#define PITH_START_BIT_AND_(T) ((T)UINT64_MAX)
#define PITH_START_BIT_OR_(T) ((T)0)
#define PITH_START_CUSTOM_(T) T##_identity()

#define PITH_JOIN_SUM_(T, a, b) PITH_SELECT_(pith_add, PITH_NUMBERS_, a)(a, b)
#define PITH_JOIN_PRODUCT_(T, a, b) PITH_SELECT_(pith_mul, PITH_NUMBERS_, a)(a, b)
#define PITH_JOIN_MIN_(T, a, b) PITH_SELECT_(pith_min, PITH_ORDEREDS_, a)(a, b)
#define PITH_JOIN_MAX_(T, a, b) PITH_SELECT_(pith_max, PITH_ORDEREDS_, a)(a, b)
#define PITH_JOIN_MINLOC_(T, a, b) pith_minloc(a, (b).value, (b).index)
#define PITH_JOIN_MAXLOC_(T, a, b) pith_maxloc(a, (b).value, (b).index)
#define PITH_JOIN_ALL_(T, a, b) ((T)(((a) != 0) & ((b) != 0)))
#define PITH_JOIN_ANY_(T, a, b) ((T)(((a) != 0) | ((b) != 0)))
#define PITH_JOIN_BIT_AND_(T, a, b) ((T)((a) & (b)))
#define PITH_JOIN_BIT_OR_(T, a, b) ((T)((a) | (b)))
#define PITH_JOIN_CUSTOM_(T, a, b) T##_join(a, b)

#define PITH_FINISH_SUM_(a) (a)
#define PITH_FINISH_PRODUCT_(a) (a)
#define PITH_FINISH_MIN_(a) (a)
#define PITH_FINISH_MAX_(a) (a)
#define PITH_FINISH_MINLOC_(a) PITH_SELECT_(pith_found, PITH_LOCATEDS_, a)(a)
#define PITH_FINISH_MAXLOC_(a) PITH_SELECT_(pith_found, PITH_LOCATEDS_, a)(a)
#define PITH_FINISH_ALL_(a) (a)
#define PITH_FINISH_ANY_(a) (a)
#define PITH_FINISH_BIT_AND_(a) (a)
#define PITH_FINISH_BIT_OR_(a) (a)
#define PITH_FINISH_CUSTOM_(a) (a)

#endif
