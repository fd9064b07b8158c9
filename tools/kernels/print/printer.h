/* Prints trees as C that means the same to every device's compiler: each type is spelt by its width, each
 * conversion is a cast, and each pointer has its address space. What the text needs is defined once, ahead of
 * it. */
#ifndef PITH_TOOLS_KERNELS_PRINT_PRINTER_H
#define PITH_TOOLS_KERNELS_PRINT_PRINTER_H

#include "tree/kernel.h"

/* CHECKED is the CPU's text with every access reported to the check device. The two share a unit. */
typedef enum { CPU, CHECKED, CUDA, OPENCL } target;

/* What the user's flags say. */
typedef struct {
    words prefix_maps;     /* OLD=NEW, as for -fmacro-prefix-map */
    words defined;         /* by -D */
    bool anything_aliases; /* -fno-strict-aliasing */
} print_options;

typedef struct {
    target target;
    FILE *out; /* for definitions */
    const kernel_file *file;
    print_options options;
    const kernel *kernel;
    const function *function;
    LIST(pith_assertion_) assertions; /* of that kernel, on a GPU */
    void *defined;
    int names;
} printer;

static inline bool is_gpu(const printer *p)
{
    return p->target >= CUDA;
}

/* ---- names.c ---- */

/* The name that was given to `key`, or NULL. */
const char *recall(const printer *p, const char *key);
const char *remember(printer *p, const char *key, const char *name);
void finish_printer(printer *p);

/* A user's name, as this target may spell it. */
const char *user_name(const printer *p, const char *name);
const char *variable_name(printer *p, const variable *of);
/* Whether every unit's headers define it. */
bool is_library_struct(const type *of);
const char *field_name(const printer *p, const type *whole, const field *of);

/* What __FILE__ would say of the file. */
const char *mapped_path(const print_options *options, const char *file);
/* A #line directive, on a line of its own. */
const char *line_of(const token *at);
const char *quoted(const char *bytes, size_t count);

/* ---- types.c ---- */

/* Ready to stand before a name. It is one word unless it is a pointer or volatile. */
const char *type_name(printer *p, const type *of);
/* A one-word name, for which PITH_START_(mode, name) and its kin work. `elements` is 0 unless it is an array.
 */
const char *reducer_type(printer *p, const reducer *of, long elements);

/* ---- expressions.c ---- */

const char *expression(printer *p, const node *at);
/* In parentheses, unless it binds as tightly as a subscript. */
const char *operand(printer *p, const node *at);
/* What may follow the = of a declaration. */
const char *initialiser(printer *p, const node *at, bool in_table);
const char *braced(printer *p, const type *of, const char *values);

/* ---- statements.c ---- */

void put_statement(printer *p, FILE *out, const node *at);
/* Defines it, if nothing with the same text is defined yet. */
const char *function_name(printer *p, const function *of);

/* ---- collectives.c ---- */

void put_collective(printer *p, FILE *out, const node *at);
void declare_tracks(const printer *p, FILE *out, const node *loop);

/* ---- launch_checks.c ---- */

/* Defines a pith_launch_check_ for the printer's kernel, and returns its name; or "0" if there is nothing to
 * check. */
const char *launch_check(printer *p, const kernel *of, const char *name);

/* ---- footprint.c ---- */

/* The same for the `footprint` of a pith_kernel_, and the views that it lists. */
const char *footprint(printer *p, const kernel *of, const char *name, parameter_set *listed);

/* ---- Packed structs ---- */

/* Whether the device sees this struct as mere bytes. */
bool is_opaque(const printer *p, const type *of);

/* Whether it is a part of such a struct, at any depth; and the address of that part's bytes. */
bool is_within_opaque(const printer *p, const node *at);
const char *bytes_of_part(printer *p, const node *at);

const char *opaque_initialiser(printer *p, const node *at, bool in_table);

/* What a function with `takes_context` declares, and is given. */
static inline const char *context_parameters(const printer *p)
{
    return scattered_views(p->kernel) ? "pith_fault_pointer_ pith_fault_, PITH_GLOBAL char *pith_bins_"
                                      : "pith_fault_pointer_ pith_fault_";
}

static inline const char *context_arguments(const printer *p)
{
    return scattered_views(p->kernel) ? "pith_fault_, pith_bins_" : "pith_fault_";
}

#endif
