#include "mistakes.h"

#include "support.h"

#include <pith/kernel/math_list.h>
#include <string.h>

/* A launcher is an ordinary function. It would clash with one of these, or take its place when linked. */
static void check_name(const kernel *of)
{
#define BOTH_NAMES(name) #name " " #name "f "
    static const char taken[] = PITH_UNARY_MATH_(BOTH_NAMES)
        PITH_BINARY_MATH_(BOTH_NAMES) "fma ldexp "
                                      "abs clock close div exit free index open poll random read remove "
                                      "rename select send signal "
                                      "sleep stat time truncate wait write main";
    const token *name = of->source->function + 2;
    if (is_one_of(name, taken))
        reject(name, "'%s' is a function of the C library; give the kernel another name", of->name);
}

static bool is_declared(declarations survey, const token *name)
{
    for (const declaration *each = survey.all; each < survey.all + survey.count; ++each)
        if (each->function && each->function->symbol == name->symbol)
            return true;
    return false;
}

static void check_call(const kernel_file *file, const token *call)
{
    static const struct {
        const char *names, *advice;
    } foreign[] = {
        {"malloc calloc realloc aligned_alloc alloca free",
         "use an array of constant size, a view, or a team's SCRATCH"},
        {"memcpy memmove memset memcmp", "write a loop, or assign a struct"},
        {"rand random drand48", "<pith/random.h> has random numbers"},
        {"abs labs llabs", "use pith_abs"},
        {"min max MIN MAX", "use pith_min and pith_max"},
        {"assert abort exit", "PITH_ASSERT(condition) makes the launch fail"},
        {"fprintf puts putchar", "use printf"},
        {"atomicAdd atomicSub atomicMin atomicMax atomicExch atomicCAS atomic_fetch_add",
         "use pith_atomic_add and its kin"},
        {"__syncthreads barrier", "a PITH_TEAM kernel has pith_team_barrier(team)"},
        {"omp_get_thread_num omp_get_num_threads get_global_id",
         "the index tells iterations apart, and a PITH_TEAM kernel has pith_league_rank(team)"},
    };
    for (size_t k = 0; k < sizeof foreign / sizeof *foreign; ++k)
        if (is_one_of(call, foreign[k].names) && !is_declared(file->survey, call))
            reject(call, "kernels cannot call '%s': %s", call->symbol->text, foreign[k].advice);
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each)
        if (is(call, each->name))
            reject(call, "only the host launches the kernel '%s'; kernels share code in a PITH_FUNCTION",
                   each->name);
}

static void check_pragma(const token *pragma)
{
    char family[8];
    if (sscanf(pragma->symbol->text, "#pragma %7s", family) == 1 &&
        (strcmp(family, "omp") == 0 || strcmp(family, "acc") == 0))
        reject(pragma,
               "'#pragma %s' has no effect in a kernel, which is parallel already; for a shared update use "
               "pith_atomic_add or a reducer",
               family);
}

static void check_body(const kernel_file *file, const token *body)
{
    for (const token *at = body; at < body->partner; ++at) {
        if (at->kind == PRAGMA)
            check_pragma(at);
        else if (is_called(at))
            check_call(file, at);
    }
}

static bool mentions(const token *first, const token *end, const char *name)
{
    while (first < end && !is(first, name))
        ++first;
    return first < end;
}

/* The body is `for (int i = ...`, which hides the kernel's own i. */
static void check_kept_loop(const kernel *of)
{
    const token *loop = of->source->body + 1, *index = of->source->function + 4;
    if (of->pattern == PITH_PATTERN_TEAM_ || !is(loop, "for") || !is(loop + 1, "("))
        return;
    const token *declared = loop + 2;
    while (declared->kind == WORD && declared[1].kind == WORD)
        ++declared;
    if (declared > loop + 2 && declared->symbol == index->symbol)
        reject(
            loop,
            "this loop hides the kernel's index '%s'; the body is one iteration, and the launch is the loop",
            index->symbol->text);
}

/* `*sum = term;` is right as long as each lane of a reduction gets one term, so a small test passes. */
static void check_joined(const kernel *of, const parameter *reducer)
{
    const span body = inside(of->source->body);
    const char *name = reducer->name;
    const token *use = body.first;
    while (use < body.end && !is(use, name))
        ++use;
    if (use == body.end || !is(use - 1, "*") || !is(use + 1, "=") || mentions(use + 1, body.end, name))
        return;
    const char *mode = reducer->mode;
    const char *join = strcmp(mode, "SUM") == 0       ? "+= term"
                       : strcmp(mode, "PRODUCT") == 0 ? "*= term"
                       : strcmp(mode, "MIN") == 0     ? formatted("= pith_min(*%s, term)", name)
                       : strcmp(mode, "MAX") == 0     ? formatted("= pith_max(*%s, term)", name)
                                                      : NULL;
    if (join)
        reject(use, "this discards the earlier terms of '%s'; write *%s %s", name, name, join);
}

static void check_kernel(const kernel *of)
{
    check_name(of);
    check_kept_loop(of);
    for (const token *at = of->source->body; at < of->source->tokens.end; ++at)
        if (is(at, "return") && !is(at + 1, ";"))
            reject(at, "a kernel returns no value; write to a view or to a reducer");
    for (const parameter *each = of->parameters; each < of->parameters + of->parameter_count; ++each)
        if (each->role == PITH_ROLE_REDUCER_ && of->pattern != PITH_PATTERN_TEAM_)
            check_joined(of, each);
}

void check_mistakes(const kernel_file *file)
{
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each) {
        const span body = inside(each->source->body);
        check_kernel(each);
        check_body(file, each->source->body);
        mark_needed(file->survey, &body, 1);
        for (const declaration *used = file->survey.all; used < file->survey.all + file->survey.count; ++used)
            if (used->needed && used->body)
                check_body(file, used->body);
    }
}
