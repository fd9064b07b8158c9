/* Stands in for <stdbool.h> on devices. */
#ifndef PITH_KERNEL_STD_STDBOOL_H
#define PITH_KERNEL_STD_STDBOOL_H

#ifdef PITH_TARGET_LINT_
#define bool _Bool
#else
#define _Bool bool
#endif
#define true 1
#define false 0

#endif
