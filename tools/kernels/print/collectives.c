/* A team's loops as plain loops. Its members, or a member's lanes, are a pith_group_, of which
 * kernel/collectives.h has the exchanges. On a CPU the group's size is the constant 1, except on the check
 * device. */
#include "print/team_loop.h"

enum { PIECE = 512 }; /* turns between two fetches */

void declare_tracks(const printer *p, FILE *out, const node *loop)
{
    if (p->target == CPU && loop->tracks > 0)
        fprintf(out, " uint64_t pith_tracks[%d] = {0};", loop->tracks);
}

/* A walk that data places is taken to move on from row to row as it did last time. */
static void put_tracks(const team_loop *l, const char *index_type)
{
    EACH(each, l->shared->fetched)
        if (each->track)
            fprintf(l->out,
                    " const uint64_t pith_lead%d = pith_rows_ahead_(&pith_tracks[%d], ({ const %s %s = "
                    "pith_begin; (uint64_t)(%s); }));",
                    each->track, each->track - 1, index_type, l->index, expression(l->p, each->pointer));
}

void put_fetches(const team_loop *l, const char *index_type, int length)
{
    EACH(each, l->shared->fetched) {
        if (l->p->target != CPU)
            continue;
        const char *lead = each->track ? formatted("pith_lead%d", each->track)
                                       : formatted("PITH_LEAD_((pith_end - pith_begin) * %ld)", each->bytes);
        fprintf(l->out,
                " { const %s %s = pith_next; pith_prefetch_((uint64_t)(%s) + %s, pith_min(pith_end - "
                "pith_next, %d) * %ld); }",
                index_type, l->index, expression(l->p, each->pointer), lead, length, each->bytes);
    }
}

static void put_in_pieces(const team_loop *l, const char *index_type)
{
    fprintf(l->out, " for (pith_index pith_next = pith_begin; pith_next < pith_end; pith_next += %d) {",
            PIECE);
    put_fetches(l, index_type, PIECE);
    fprintf(l->out,
            " for (%s %s = pith_next, pith_stop = pith_end - pith_next < %d ? pith_end : pith_next + %d; %s "
            "< pith_stop; ++%s)",
            index_type, l->index, PIECE, PIECE, l->index, l->index);
    put_turn(l, "");
    fputs(" }", l->out);
}

/* A GPU unrolls a loop completely only if every rank makes the same number of turns. */
static void put_unrolled(const team_loop *l, const char *index_type, const char *most)
{
    fprintf(l->out,
            "\n#pragma unroll%s%sfor (%s pith_turn = pith_begin, %s = pith_begin + pith_group.rank_; "
            "pith_turn < pith_end; "
            "pith_turn += pith_group.size_, %s += pith_group.size_) if (%s < pith_end)",
            most, line_of(l->body->where), index_type, l->index, l->index, l->index);
    put_turn(l, "");
}

static void put_shared(const team_loop *l, const char *index_type)
{
    if (is_gpu(l->p) && (l->shared->unrolls || l->shared->kind == SHARE_UNROLLED)) {
        put_unrolled(l, index_type, l->shared->unrolls ? " 32" : "");
        return;
    }
    if (l->p->target == CPU && l->shared->fetched.count > 0) {
        put_in_pieces(l, index_type);
        return;
    }
    fprintf(l->out, " for (%s %s = pith_begin + pith_group.rank_; %s < pith_end; %s += pith_group.size_)",
            index_type, l->index, l->index, l->index);
    put_turn(l, "");
}

/* Of the assignment `to[k] = from[k]`. */
static void put_stream(const team_loop *l)
{
    const node *sides[] = {l->body->a, l->body->b->a};
    const char *firsts[2];
    for (int k = 0; k < 2; ++k)
        firsts[k] = operand(l->p, sides[k]->kind == ELEMENT ? sides[k]->a : sides[k]->a->a);
    fprintf(l->out, " pith_stream_((char *)%s, (char *)%s, pith_end * %ld, pith_group.avx512_);", firsts[0],
            firsts[1], size_of(l->body->type));
}

/* The exchanges work on a copy, whose type is the reducer's own. */
static void put_join(const team_loop *l, bool finishes)
{
    fprintf(l->out, " { %s pith_joined = %s; PITH_GROUP_JOIN_(pith_group, %s, %s, pith_joined); %s = %s; }",
            l->type, l->value, l->mode, l->type, l->value,
            finishes ? formatted("PITH_FINISH_(%s, %s, pith_joined)", l->mode, l->type) : "pith_joined");
}

static void put_reduction(const team_loop *l)
{
    fprintf(l->out, " %s = PITH_START_(%s, %s);", l->value, l->mode, l->type);
    put_shared(l, "pith_index");
    put_join(l, true);
}

/* A round gives each rank one index. Its body runs once for the term and, after the butterfly, once more with
 * the prefix. A group of one needs only the second run. */
static void put_scan(const team_loop *l, const char *last)
{
    const char *s = l->value, *start = formatted("PITH_START_(%s, %s)", l->mode, l->type);
    fprintf(l->out,
            " %s pith_carry = %s; for (pith_index pith_next = pith_begin; pith_next < pith_end; pith_next += "
            "pith_group.size_) {",
            l->type, start);
    fprintf(
        l->out,
        " %s = pith_group.size_ > 1 ? %s : pith_carry; for (int %s = pith_group.size_ == 1; %s < 2; ++%s) {",
        s, start, last, last, last);
    fprintf(l->out, " for (pith_index %s = pith_next + pith_group.rank_; %s < pith_end; %s = pith_end)",
            l->index, l->index, l->index);
    put_turn(l, "");
    fprintf(
        l->out,
        " if (pith_group.size_ == 1) pith_carry = %s; else if (!%s) { %s pith_round = %s, pith_before = %s;",
        s, last, l->type, s, start);
    fprintf(l->out, " PITH_BUTTERFLY_(pith_group, %s, %s, pith_round, pith_before);", l->mode, l->type);
    fprintf(l->out, " %s = PITH_JOIN_(%s, %s, pith_carry, pith_before);", s, l->mode, l->type);
    fprintf(l->out,
            " pith_carry = PITH_JOIN_(%s, %s, pith_carry, pith_round); } } } %s = PITH_FINISH_(%s, %s, "
            "pith_carry);",
            l->mode, l->type, s, l->mode, l->type);
}

void put_collective(printer *p, FILE *out, const node *at)
{
    const collective *shared = at->collective;
    const reducer *joined = &shared->reducer;
    const char *team = operand(p, at->a);
    const team_loop l = {p,
                         out,
                         at->b,
                         shared->index ? variable_name(p, shared->index) : NULL,
                         shared->place ? operand(p, shared->place) : NULL,
                         joined->mode                ? reducer_type(p, joined, 0)
                         : shared->kind == BROADCAST ? type_name(p, unqualified(joined->type))
                                                     : NULL,
                         joined->mode,
                         shared};
    if (shared->kind == SINGLE) {
        fprintf(out, "{ if (%s%s.lanes_.rank_ == 0)",
                shared->among_lanes ? "" : formatted("%s.members_.rank_ == 0 && ", team), team);
        put_turn(&l, "");
        fputs(" }", out);
        return;
    }
    fprintf(out, "{ const pith_group_ pith_group = %s.%s_;", team, shared->among_lanes ? "lanes" : "members");
    const char *index_type = shared->index ? type_name(p, shared->index->type) : "";
    if (shared->index) {
        const char *begin = expression(p, shared->begin);
        fprintf(out, " const %s pith_begin = %s, pith_end = %s;", index_type, begin,
                expression(p, shared->end));
    }
    declare_tracks(p, out, at);
    if (p->target == CPU)
        put_tracks(&l, index_type);
    if (shared->kind == STREAM && p->target == CPU)
        put_stream(&l);
    else if (shared->of_league.count > 0 || (shared->kind == REDUCE && shows_order(joined)))
        put_ordered_reduction(&l, index_type);
    else if (shared->kind == REDUCE)
        put_reduction(&l);
    else if (shared->kind == SCAN)
        (shows_order(joined) ? put_ordered_scan : put_scan)(&l, variable_name(p, shared->last));
    else if (shared->kind == JOIN)
        put_join(&l, false);
    else if (shared->kind == BROADCAST)
        fprintf(out,
                " const int pith_source = %s; PITH_GROUP_FETCH_(pith_group, %s, %s, pith_source, "
                "pith_group.size_);",
                expression(p, shared->source), l.type, l.value);
    else
        put_shared(&l, index_type);
    fputs(" }", out);
}
