/* Stands in for <stdalign.h> on devices. CUDA is C++, which has these names as keywords. */
#ifndef PITH_KERNEL_STD_STDALIGN_H
#define PITH_KERNEL_STD_STDALIGN_H

#ifdef PITH_TARGET_CUDA_
#define _Alignas alignas
#define _Alignof alignof
#else
#define alignas _Alignas
#define alignof _Alignof
#endif

#endif
