/* A reducer is three operations: the value that it starts from, the join of two values, and what turns the
 * last value into the result. */
#ifndef PITH_KERNEL_REDUCERS_H
#define PITH_KERNEL_REDUCERS_H

#define PITH_START_(mode, T) PITH_START_##mode##_(T)
#define PITH_JOIN_(mode, T, a, b) PITH_JOIN_##mode##_(T, a, b)
#define PITH_FINISH_(mode, T, a) PITH_FINISH_##mode##_(T, a)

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

#define PITH_FINISH_SUM_(T, a) (a)
#define PITH_FINISH_PRODUCT_(T, a) (a)
#define PITH_FINISH_MIN_(T, a) (a)
#define PITH_FINISH_MAX_(T, a) (a)
#define PITH_FINISH_MINLOC_(T, a) PITH_SELECT_(pith_found, PITH_LOCATEDS_, a)(a)
#define PITH_FINISH_MAXLOC_(T, a) PITH_SELECT_(pith_found, PITH_LOCATEDS_, a)(a)
#define PITH_FINISH_ALL_(T, a) (a)
#define PITH_FINISH_ANY_(T, a) (a)
#define PITH_FINISH_BIT_AND_(T, a) (a)
#define PITH_FINISH_BIT_OR_(T, a) (a)
#define PITH_FINISH_CUSTOM_(T, a) (a)

/* An array of `count` reducers is one, of the mode ARRAY. */
#define PITH_START_ARRAY_ PITH_START_CUSTOM_
#define PITH_JOIN_ARRAY_ PITH_JOIN_CUSTOM_
#define PITH_FINISH_ARRAY_(T, a) T##_finish(a)

/* clang-format off */
#ifdef PITH_ON_GPU_ /* unrolled, an array that is too long for registers takes minutes to compile */
#define PITH_UNROLL_BY_(words) _Pragma(#words)
#define PITH_UNROLL_FEW_(count) PITH_UNROLL_BY_(unroll (count <= 64 ? count : 1))
#else
#define PITH_UNROLL_FEW_(count)
#endif
#define PITH_EACH_OF_(count, value) PITH_UNROLL_FEW_(count) for (int pith_k = 0; pith_k < (count); ++pith_k) pith_a.all_[pith_k] = value; return pith_a
#ifdef PITH_TARGET_CUDA_ /* whose compiler would unroll each copy too */
#define PITH_COPIED_IN_A_LOOP_(name, count) \
    name() = default; \
    __device__ __forceinline__ name(const name &pith_b) { *this = pith_b; } \
    __device__ __forceinline__ void operator=(const name &pith_b) \
    { PITH_UNROLL_FEW_(count) for (int pith_k = 0; pith_k < (count); ++pith_k) all_[pith_k] = pith_b.all_[pith_k]; }
#else
#define PITH_COPIED_IN_A_LOOP_(name, count)
#endif
#define PITH_ARRAY_REDUCER_(name, mode, T, count) \
    typedef struct name { T all_[count]; PITH_COPIED_IN_A_LOOP_(name, count) } name; \
    PITH_FUNCTION name name##_identity(void) { name pith_a; PITH_EACH_OF_(count, PITH_START_(mode, T)); } \
    PITH_FUNCTION name name##_join(name pith_a, name pith_b) \
    { PITH_EACH_OF_(count, PITH_JOIN_(mode, T, pith_a.all_[pith_k], pith_b.all_[pith_k])); } \
    PITH_FUNCTION name name##_finish(name pith_a) { PITH_EACH_OF_(count, PITH_FINISH_(mode, T, pith_a.all_[pith_k])); }
/* clang-format on */

#endif
