/* Stands in for <stddef.h> on devices. The types are macros because OpenCL's own may have 32 bits. */
#ifndef PITH_KERNEL_STD_STDDEF_H
#define PITH_KERNEL_STD_STDDEF_H

#include <stdint.h>

#define size_t uint64_t
#define ptrdiff_t int64_t
#define NULL 0

#endif
