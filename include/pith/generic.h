/* Includes PITH_GENERIC_FILE once for each type in PITH_GENERIC_TYPES, and then undefines both. Include
 * <pith/kernel.h> first. There is no include guard, on purpose. */
#if !defined(PITH_GENERIC_FILE) || !defined(PITH_GENERIC_TYPES)
#error "define PITH_GENERIC_FILE and PITH_GENERIC_TYPES before including <pith/generic.h>"
#endif

#if PITH_WITH_I8 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(int8_t, int8_t, _i8, PITH_WITH_I8)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_U8 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(uint8_t, uint8_t, _u8, PITH_WITH_U8)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_I16 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(int16_t, int16_t, _i16, PITH_WITH_I16)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_U16 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(uint16_t, uint16_t, _u16, PITH_WITH_U16)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_I32 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(int32_t, int32_t, _i32, PITH_WITH_I32)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_U32 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(uint32_t, uint32_t, _u32, PITH_WITH_U32)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_I64 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(int64_t, int64_t, _i64, PITH_WITH_I64)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_U64 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(uint64_t, uint64_t, _u64, PITH_WITH_U64)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_F32 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(float, float, _f32, PITH_WITH_F32)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_F64 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(double, double, _f64, PITH_WITH_F64)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_CF32 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(pith_cf32, float, _cf32, PITH_WITH_CF32)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#if PITH_WITH_CF64 & (PITH_GENERIC_TYPES)
#define PITH_GENERIC_ROW_(pick) pick(pith_cf64, double, _cf64, PITH_WITH_CF64)
#include PITH_GENERIC_FILE
#undef PITH_GENERIC_ROW_
#endif

#undef PITH_GENERIC_FILE
#undef PITH_GENERIC_TYPES
