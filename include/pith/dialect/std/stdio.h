/* Stands in for <stdio.h> on devices, whose compilers have printf built in. */
#ifdef PITH_TARGET_LINT_
int printf(const char *format, ...);
#endif
