/* A team's reductions and scans whose order shows in their results. detail/team_order.h has their exchanges.
 */
#include "print/team_loop.h"
#include "transform/contents.h"

enum { LIGHT_WEIGHT = 200 }; /* nodes of a body that a GPU repeats for each of a thread's lanes */

/* One value that a loop reduces. */
typedef struct {
    const char *value, *type, *mode, *functions;
    bool is_of_league;
} reduced;

typedef LIST(reduced) reductions;

/* Defines them for a reducer, and returns how their names begin. */
static const char *functions_for(printer *p, const char *mode, const char *spelt)
{
    const char *key = formatted("order %s %s", mode, spelt), *name = recall(p, key);
    if (name)
        return name;
    name = formatted("pith_order%d", ++p->names);
    fprintf(p->out,
            "#define PITH_G_(pith_suffix) %s##pith_suffix\n#define PITH_G_TYPE_ %s\n"
            "#define PITH_G_START_ PITH_START_(%s, %s)\n#define PITH_G_JOIN_(a, b) PITH_JOIN_(%s, %s, a, b)\n"
            "#include <pith/detail/team_order.h>\n",
            name, spelt, mode, spelt, mode, spelt);
    return remember(p, key, name);
}

static reductions reductions_of(const team_loop *l)
{
    reductions all = {0};
    if (l->shared->kind == REDUCE)
        APPEND(all, {l->value, l->type, l->mode, functions_for(l->p, l->mode, l->type), false});
    EACH(each, l->shared->of_league) {
        const char *spelt = reducer_type(l->p, &each->reducer, each->elements),
                   *mode = each->elements ? "ARRAY" : each->reducer.mode;
        APPEND(all, {formatted("(*(%s *)%s)", spelt, variable_name(l->p, each->pointer)), spelt, mode,
                     functions_for(l->p, mode, spelt), true});
    }
    return all;
}

/* The text for each, in which $v, $t, $m and $f stand for its fields and $k for its number. */
static const char *for_each(reductions all, const char *pattern)
{
    static const char letters[] = "vtmfk";
    text made;
    FILE *out = text_begin(&made);
    EACH(each, all) {
        const char *const fields[] = {each->value, each->type, each->mode, each->functions,
                                      formatted("%td", each - all.all)};
        for (const char *at = pattern; *at; ++at)
            if (*at == '$')
                fputs(fields[strchr(letters, *++at) - letters], out);
            else
                fputc(*at, out);
    }
    return text_end(&made);
}

#define START " $v = PITH_START_($m, $t);"
#define JOIN_TERM "$f_add_(&pith_parts$k[pith_part], $v), "

/* A lone member has all the lanes, so a compiler can vectorise its loop as it stands. */
static void put_turns_alone(const team_loop *l, reductions all, const char *index_type)
{
    const char *starts = "";
    EACH(each, all) {
        const char *start = formatted("PITH_START_(%s, %s)", each->mode, each->type);
        if (is_among(each->mode, "MIN MAX")) { /* gcc makes branches of comparisons with a known infinity */
            fprintf(l->out, " %s pith_start%td = %s; PITH_FORGET_(pith_start%td);", each->type,
                    each - all.all, start, each - all.all);
            start = formatted("pith_start%td", each - all.all);
        }
        starts = formatted("%s %s = %s;", starts, each->value, start);
    }
    /* Knowing the first lane, gcc would carry each into the next turn, which it then cannot vectorise. */
    fprintf(
        l->out,
        " for (pith_index pith_next = pith_begin; pith_next < pith_end; pith_next += PITH_CHUNK_LANES_) {%s",
        for_each(all, " PITH_FORGET_(pith_parts$k);"));
    put_fetches(l, index_type, PITH_CHUNK_LANES_);
    fprintf(l->out,
            " const pith_index pith_length = pith_lanes_used_(pith_end - pith_next); %s %s = pith_next;"
            " for (pith_index pith_part = 0; pith_part < pith_length; %s++pith_part, ++%s)",
            index_type, l->index, for_each(all, JOIN_TERM), l->index);
    put_turn(l, starts);
    fputs(" }", l->out);
}

/* Passes in which every lane has a term. With no test between them, all their loads are in flight at once. */
static void put_full_passes(const team_loop *l, reductions all, const char *index_type)
{
    fprintf(l->out,
            " for (; pith_in_registers && pith_done + PITH_CHUNK_LANES_ <= pith_count; pith_done += "
            "PITH_CHUNK_LANES_) {"
            " PITH_UNROLL for (int pith_part = 0; pith_part < PITH_CHUNK_LANES_ / pith_group.size_; "
            "++pith_part) {%s"
            " for (%s %s = pith_begin + pith_done + pith_part * pith_group.size_ + pith_group.rank_, "
            "pith_once = 1; pith_once; pith_once = 0)",
            for_each(all, START), index_type, l->index);
    put_turn(l, "");
    fprintf(l->out, " %s(void)0; } }", for_each(all, JOIN_TERM));
}

/* If the ranks own the lanes of their own terms, a pass takes a term for each lane. Otherwise it is one
 * round. */
static void put_shared_turns(const team_loop *l, reductions all, const char *index_type, bool is_light)
{
    fputs(" pith_index pith_done = 0;", l->out);
    if (is_light)
        put_full_passes(l, all, index_type);
    fprintf(
        l->out,
        " const bool pith_own = PITH_OWNERS_(pith_group.size_) == pith_group.size_;%s"
        " for (; pith_done < pith_count; pith_done += pith_own ? PITH_CHUNK_LANES_ : "
        "pith_group.size_) {"
        " const int pith_turns = pith_own ? pith_parts_among_(pith_group, pith_in_registers ? "
        "PITH_CHUNK_LANES_ : pith_count - pith_done) : 1;"
        " %s for (int pith_part = 0; pith_part < pith_turns; ++pith_part) {"
        " const pith_index pith_term = pith_done + pith_part * pith_group.size_ + pith_group.rank_;%s"
        " for (%s %s = pith_begin + pith_term, pith_once = pith_term < pith_count; pith_once; pith_once = 0)",
        is_gpu(l->p) && l->shared->unrolls ? " _Pragma(\"unroll 4\")" : "", is_light ? "PITH_UNROLL" : "",
        for_each(all, START), index_type, l->index);
    put_turn(l, "");
    fprintf(l->out, " if (!pith_own) {%s } else if (pith_term < pith_count) %s(void)0; } }",
            for_each(all, " $f_collect_(pith_group, pith_parts$k, $v, pith_done, pith_count);"),
            for_each(all, JOIN_TERM));
}

void put_ordered_reduction(const team_loop *l, const char *index_type)
{
    const reductions all = reductions_of(l);
    node *body = (node *)l->body;
    const bool is_light = is_gpu(l->p) && body->weight <= LIGHT_WEIGHT && !contains(body, LOOP) &&
                          !contains(body, COLLECTIVE) && !contains(body, LABEL);
    const char *size = !is_gpu(l->p) ? "1" : l->shared->among_lanes ? "pith_k_lanes_" : "pith_k_members_";
    fprintf(l->out,
            " const pith_index pith_count = (pith_index)pith_end - pith_begin; const bool pith_in_registers "
            "= %s;",
            is_light ? "pith_fit_registers_(pith_group)" : "false");
    fputs(for_each(all, formatted(" $t pith_parts$k[PITH_CHUNK_LANES_ / PITH_OWNERS_(%s)]%s;"
                                  " $f_open_(pith_group, pith_parts$k, pith_count, pith_in_registers);",
                                  size, is_gpu(l->p) ? "" : " __attribute__((aligned(128)))")),
          l->out);
    EACH(each, all)
        if (each->is_of_league)
            fprintf(l->out, " const %s pith_earlier%td = %s;", each->type, each - all.all, each->value);
    if (l->p->target == CPU)
        put_turns_alone(l, all, index_type);
    else
        put_shared_turns(l, all, index_type, is_light);
    EACH(each, all) {
        const ptrdiff_t k = each - all.all;
        fprintf(
            l->out,
            " const %s pith_total%td = %s_close_(pith_group, pith_parts%td, pith_count, pith_in_registers);",
            each->type, k, each->functions, k);
        if (each->is_of_league)
            fprintf(l->out,
                    " %s = pith_group.rank_ > 0 ? pith_earlier%td : PITH_JOIN_(%s, %s, pith_earlier%td, "
                    "pith_total%td);",
                    each->value, k, each->mode, each->type, k, k);
        else
            fprintf(l->out, " %s = PITH_FINISH_(%s, %s, pith_total%td);", each->value, each->mode, each->type,
                    k);
    }
}

/* A round gives each rank one index. Its body runs once for the term, and once more with what comes before
 * it. */
void put_ordered_scan(const team_loop *l, const char *last)
{
    reductions one = {0};
    APPEND(one, {l->value, l->type, l->mode, functions_for(l->p, l->mode, l->type), false});
    fprintf(l->out,
            "%s for (pith_index pith_done = 0; pith_done < pith_end - pith_begin; pith_done += "
            "pith_group.size_) {%s"
            " for (int %s = 0; %s < 2; ++%s) { for (pith_index %s = pith_begin + pith_done + "
            "pith_group.rank_; %s < pith_end; %s = pith_end)",
            for_each(one, " $f_carry_ pith_carry; $f_begin_scan_(&pith_carry, pith_end - pith_begin);"),
            for_each(one, START), last, last, last, l->index, l->index, l->index);
    put_turn(l, "");
    fprintf(
        l->out, " if (!%s)%s", last,
        for_each(one,
                 " $v = $f_scan_round_(pith_group, &pith_carry, $v, pith_done, pith_end - pith_begin); } }"
                 " $v = PITH_FINISH_($m, $t, pith_carry.total);"));
}
