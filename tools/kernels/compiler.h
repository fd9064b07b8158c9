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
    bool is_clang, is_x86, has_libmvec;
} compiler;

/* `line` is a compiler's command line without inputs or outputs. If it names no compiler, that is $CC or cc.
 */
compiler find_compiler(words line);

/* What __FILE__ would say of `path`, under the user's -ffile-prefix-map and -fmacro-prefix-map. */
const char *mapped_path(const compiler *cc, const char *path);

/* Pith's stand-ins for the system's headers, the user's macros, and PITH_TARGET_<target>_. */
words device_flags(const compiler *cc, const char *target);

/* Preprocesses `source` with those. */
char *preprocess(const compiler *cc, const char *target, const char *source);

/* The flags with which a file means what it will in the unit, and its survey with them. */
words cpu_flags(const compiler *cc, bool optimise);
char *survey_for_cpu(const compiler *cc, words flags, const char *source);

/* What -fstack-usage says of `source`, with no function inlined. */
char *report_frames(const compiler *cc, words flags, const char *source);

/* The compiler's messages if `source` has an error, else NULL. `renamed` are words that the device texts will
 * not keep. */
char *find_errors(const compiler *cc, const char *source, words renamed);

/* The flags that a generated unit needs, after the user's own. */
words unit_flags(const compiler *cc, const kernel_file *file, bool optimise);

void compile_unit(const compiler *cc, const char *source, words flags, const char *object);

#endif
