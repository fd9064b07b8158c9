/* Stands in for <math.h> on devices. The functions come with <pith/kernel.h>. */
#ifndef PITH_KERNEL_STD_MATH_H
#define PITH_KERNEL_STD_MATH_H

/* NVRTC folds these divisions in a table but makes them at run time in a function, and a table cannot use the
 * bits. So the build step picks one or the other. */
#ifdef PITH_TARGET_CUDA_
#define INFINITY pith_k_special_(1.0F / 0.0F, 0x7f800000)
#define NAN pith_k_special_(0.0F / 0.0F, 0x7fc00000)
#else
#define INFINITY (1.0F / 0.0F)
#define NAN (0.0F / 0.0F)
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

#endif
