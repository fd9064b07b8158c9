/* Runs the user's C compiler. If it fails, its messages are shown and this program exits. */
#ifndef PITH_TOOLS_KERNELS_COMPILER_H
#define PITH_TOOLS_KERNELS_COMPILER_H

#include "print/printer.h"

typedef struct {
    words command;       /* "gcc", or "ccache" "gcc" */
    words flags;         /* all of the user's, with each @file replaced by its contents */
    const char *headers; /* the folder that holds pith/kernel.h */
    bool is_clang, is_x86;
    bool optimise;
} compiler;

/* `line` is a compiler's command line without inputs or outputs. If it names no compiler, that is $CC or cc.
 */
compiler find_compiler(words line, bool optimise);

/* What the user's flags say about the meaning of a kernel. */
bool signed_wraps(const compiler *cc);
/* Whether they ask for a sanitizer or for coverage, which should see the user's own statements. */
bool is_instrumented(const compiler *cc);
print_options options_of(const compiler *cc);

/* Preprocesses the user's `source` with the user's flags, and with PITH_ON_CPU as given. */
char *survey(const compiler *cc, const char *source, bool on_cpu);

/* Compiles it likewise, only for the compiler's own warnings and errors. */
void diagnose(const compiler *cc, const char *source, bool on_cpu);

/* Preprocesses a generated unit for CUDA or OPENCL, with nothing of the user's or the system's. */
char *preprocess_for(const compiler *cc, target language, const char *source);

/* The flags that a generated unit needs, after the user's own. */
words unit_flags(const compiler *cc, const kernel_file *file);

void compile_unit(const compiler *cc, const char *source, words flags, const char *object);

#endif
