/* Stands in for <stdio.h> on devices, whose compilers have printf built in. */
#ifndef PITH_KERNEL_STD_STDIO_H
#define PITH_KERNEL_STD_STDIO_H

typedef struct pith_file_ FILE; /* for the host's prototypes in a shared header */

#ifdef PITH_TARGET_LINT_
int printf(const char *format, ...);
#endif

#endif
