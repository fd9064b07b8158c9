/* Builds small programs against Pith in an empty folder, as a user's Makefile would. The tests start in the
 * repository's root; PITH_TEST_CC is the compiler with whatever flags the library was built to need. */
#ifndef PITH_TESTS_WORKSHOP_H
#define PITH_TESTS_WORKSHOP_H

#include "command/shell.h"

/* Before any test leaves the root. The shell then has the root in $ROOT, and the compiler and its flags in
 * $COMPILE. */
void open_workshop(void);

void write_text(const char *path, const char *text);

/* Writes kernels.h, with the declarations on line 2, the signature on line 3 and the body on line 4. With no
 * signature, the kernel is `k`, over `i`, with an INOUT view of floats `x`. */
void write_kernel(const char *declarations, const char *signature, const char *body);

/* Builds ./program from kernels.h and main.c. */
void link_program(const char *flags);

/* The same with a main.c of its own, for a kernels.h that holds `answer`, a reduction with one int64_t
 * result. The program prints that result over ten indices, and how many kernels it compiled and loaded from
 * the cache. */
void build_program(const char *flags);

#endif
