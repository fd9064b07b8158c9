/* The names that a generic kernel file uses; <pith/generic.h> instantiates it. */
#ifndef PITH_KERNEL_GENERIC_TYPES_H
#define PITH_KERNEL_GENERIC_TYPES_H

#include <pith/preprocessor.h>

#define PITH_WITH_I8 0x001
#define PITH_WITH_U8 0x002
#define PITH_WITH_I16 0x004
#define PITH_WITH_U16 0x008
#define PITH_WITH_I32 0x010
#define PITH_WITH_U32 0x020
#define PITH_WITH_I64 0x040
#define PITH_WITH_U64 0x080
#define PITH_WITH_F32 0x100
#define PITH_WITH_F64 0x200
#define PITH_WITH_CF32 0x400
#define PITH_WITH_CF64 0x800

#define PITH_WITH_INTEGERS 0x0ff
#define PITH_WITH_REALS (PITH_WITH_F32 | PITH_WITH_F64)
#define PITH_WITH_COMPLEX (PITH_WITH_CF32 | PITH_WITH_CF64)

#define PITH_T PITH_GENERIC_ROW_(PITH_ROW_TYPE_)
#define PITH_T_REAL PITH_GENERIC_ROW_(PITH_ROW_REAL_)
#define PITH_TYPED(name) PITH_PASTE_(name, PITH_GENERIC_ROW_(PITH_ROW_SUFFIX_))
#define PITH_T_IS(types) ((PITH_GENERIC_ROW_(PITH_ROW_BIT_) & (types)) != 0)

#define PITH_ROW_TYPE_(type, real, suffix, bit) type
#define PITH_ROW_REAL_(type, real, suffix, bit) real
#define PITH_ROW_SUFFIX_(type, real, suffix, bit) suffix
#define PITH_ROW_BIT_(type, real, suffix, bit) bit

#endif
