/* What to tell a user whose kernel names something that it cannot have. */
#include "parse/parser.h"

static words known_names;

void add_known_name(const char *name)
{
    APPEND(known_names, name);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t row[64];
    const size_t length = strlen(b);
    if (length >= COUNT_OF(row) || strlen(a) >= COUNT_OF(row))
        return COUNT_OF(row);
    for (size_t k = 0; k <= length; ++k)
        row[k] = k;
    for (; *a; ++a) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= length; ++k) {
            const size_t changed = diagonal + (strncasecmp(a, b + k - 1, 1) != 0);
            const size_t longer = 1 + (row[k] < row[k - 1] ? row[k] : row[k - 1]);
            diagonal = row[k];
            row[k] = changed < longer ? changed : longer;
        }
    }
    return row[length];
}

static const char *suggestion_for(const char *name)
{
    char *rest = formatted("PITH_AT PITH_EXTENT PITH_ASSERT PITH_UNROLL PITH_ON_CPU PITH_PI PITH_VIEWS "
                           "PITH_VIEW_PARAMETER PITH_VIEW_ARGUMENT "
                           "PITH_ALLOW_CONTRACTION pith_add pith_sub pith_mul pith_div pith_min pith_max "
                           "pith_minloc pith_maxloc pith_abs "
                           "pith_conj pith_scale pith_atomic_add pith_atomic_min pith_atomic_max "
                           "pith_atomic_load pith_atomic_store "
                           "pith_atomic_exchange pith_atomic_compare_exchange pith_prefetch");
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        add_known_name(word);
    const char *nearest = NULL;
    size_t least = 4;
    EACH(each, known_names) {
        if (**each == *name && (*each)[strlen(*each) - 1] != '_' && edit_distance(name, *each) < least) {
            least = edit_distance(name, *each);
            nearest = *each;
        }
    }
    return nearest && strcmp(nearest, name) != 0 ? formatted("; did you mean %s?", nearest) : "";
}

void reject_foreign_word(const token *at)
{
    if (is_one_of(at, "asm __asm __asm__ __auto_type __label__ __real__ __imag__ ..."))
        reject(at, "kernels cannot use '%s': devices differ on it", text_of(at));
    if (is(at, "__shared__"))
        reject(at, "shared memory is a (SCRATCH, type, name) parameter of a PITH_TEAM kernel");
    if (starts_with(text_of(at), "PITH_"))
        reject(at, "the kernel language has no %s here%s", text_of(at), suggestion_for(text_of(at)));
}

void reject_unknown(const token *name, bool is_called)
{
    static const struct {
        const char *names, *advice;
    } foreign[] = {
        {"malloc calloc realloc aligned_alloc alloca __builtin_alloca free",
         "use an array of constant size, a view, or a team's SCRATCH"},
        {"memmove memset memcmp", "write a loop, or assign a struct"},
        {"rand random drand48", "<pith/random.h> has random numbers"},
        {"min max MIN MAX", "use pith_min and pith_max"},
        {"assert __assert_fail abort exit", "PITH_ASSERT(condition) makes the launch fail"},
        {"fprintf __fprintf_chk puts putchar", "use printf"},
        {"atomicAdd atomicSub atomicMin atomicMax atomicExch atomicCAS atomic_fetch_add",
         "use pith_atomic_add and its kin"},
        {"__syncthreads barrier", "a PITH_TEAM kernel has pith_team_barrier(team)"},
        {"omp_get_thread_num omp_get_num_threads get_global_id",
         "the index tells iterations apart, and a PITH_TEAM kernel has pith_league_rank(team)"},
        {"threadIdx blockIdx blockDim gridDim",
         "the kernel's index replaces CUDA's; a PITH_TEAM kernel has pith_league_rank and pith_team_rank"},
    };
    const char *spelt = text_of(name), *layout = strstr(spelt, "_layout_");
    reject_foreign_word(name);
    for (size_t k = 0; k < COUNT_OF(foreign); ++k)
        if (is_one_of(name, foreign[k].names) && (is_called || strpbrk(spelt, "ID")))
            reject(name, "kernels cannot use '%s': %s", is(name, "__assert_fail") ? "assert" : spelt,
                   foreign[k].advice);
    if (layout)
        reject(name,
               "PITH_AT and PITH_EXTENT need a view that is declared with its rank, as in (IN, double, %.*s, "
               "RANK(2)), "
               "or in a helper with PITH_VIEW_PARAMETER",
               (int)(layout - spelt), spelt);
    const binding *meaning = look_up(name->symbol);
    if (meaning && meaning->helper && meaning->helper->source->function->symbol != name->symbol)
        reject(name, "only the host launches the kernel '%s'; kernels share code in a helper", spelt);
    if (starts_with(spelt, "pith_") && !meaning)
        reject(name, "the kernel language has no %s%s", spelt, suggestion_for(spelt));
    if (starts_with(spelt, "__builtin_"))
        reject(name, "kernels cannot use '%s': it belongs to one compiler", spelt);
    if (is_called)
        reject(
            name,
            "kernels cannot call '%s'; they have the language's functions, and each helper whose body is in "
            "the kernel file or a header that it includes",
            spelt);
    if (name[1].kind == WORD)
        reject(name,
               "unknown type name '%s'; declare a type in the kernel file or in a header that it includes",
               spelt);
    reject(name,
           "'%s' is undeclared; a kernel does not see its caller's variables, so pass each as a parameter, "
           "such as "
           "(VALUE, double, %s)",
           spelt, spelt);
}
