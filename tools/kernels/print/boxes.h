/* Writes a function of a pith_launch_facts_, which works out subscripts over boxes of indices and counters.
 */
#ifndef PITH_TOOLS_KERNELS_PRINT_BOXES_H
#define PITH_TOOLS_KERNELS_PRINT_BOXES_H

#include "analyse/accesses.h"
#include "print/printer.h"

typedef struct {
    printer *p;
    const kernel *kernel;
    const char *function;
    FILE *out, *atoms; /* its statements, and the declarations that go before them */
} box_writer;

/* Of a uniform polynomial. */
const char *sum_of(const box_writer *w, const polynomial *of);

/* Opens two blocks, of which the inner runs if the path is ever taken. Atom n goes from pith_low<n> to
 * pith_high<n>. */
void open_box(const box_writer *w, const condition *path, atoms used);

#endif
