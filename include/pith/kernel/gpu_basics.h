/* The little of the system's headers that the language's own need on a GPU, where long has 64 bits. */
#ifndef PITH_KERNEL_GPU_BASICS_H
#define PITH_KERNEL_GPU_BASICS_H

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;

#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define true 1
#define false 0

#ifdef PITH_TARGET_CUDA_
#define INFINITY __int_as_float(0x7f800000)
#else
#define INFINITY (1.0F / 0.0F)
#define alignas _Alignas
#endif

#endif
