/* Runs the user's C compiler. If it fails, its messages are shown and this program exits, unless said
 * otherwise. */
#ifndef PITH_TOOLS_KERNELS_COMPILER_H
#define PITH_TOOLS_KERNELS_COMPILER_H

#include "signature.h"

typedef struct {
    const char **all;
    size_t count;
} words;

void add_word(words *to, const char *word);
void add_split(words *to, const char *spaced);

typedef struct {
    words command;       /* "gcc", or "ccache" "gcc" */
    words flags;         /* all of the user's */
    const char *headers; /* the folder that holds pith/kernel.h */
    bool is_clang, has_libmvec;
} compiler;

/* `line` is a compiler's command line without inputs or outputs. If it names no compiler, that is $CC or cc.
 */
compiler find_compiler(words line);

/* What __FILE__ would say of `path`, under the user's -ffile-prefix-map and -fmacro-prefix-map. */
const char *mapped_path(const compiler *cc, const char *path);

/* Preprocesses `source` with Pith's stand-ins for the system's headers and PITH_TARGET_<target>_ defined. */
char *preprocess(const compiler *cc, const char *target, const char *source);

/* The compiler's messages if `source` has an error, else NULL. `renamed` are words that the device texts will
 * not keep. */
char *find_errors(const compiler *cc, const char *source, words renamed);

/* The flags that a generated unit needs, after the user's own. */
words unit_flags(const compiler *cc, const kernel_file *file, bool optimise);

void compile_unit(const compiler *cc, const char *source, words flags, const char *object);

#endif
