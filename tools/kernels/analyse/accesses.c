#include "analyse/accesses.h"

#include "analyse/reducers.h"

/* What is known at one point of one call of a function. */
typedef struct {
    value *variables;
    const condition *path;
    bool is_reachable, is_certain;
} state;

/* The way into a switch. */
typedef struct {
    state entry;
    bool is_decided; /* its operand is known, so that only one label, if any, is jumped to */
    int64_t operand;
    const node *label;
} selection;

typedef struct {
    const function *function;
    state now;
    selection in_switch;
    value result;
    bool has_returned;
    int exits;    /* jumps so far, of any kind */
    words labels; /* that a jump has reached */
} frame;

typedef struct {
    const kernel *kernel;
    findings *found;
    frame *frame;
    const token *early_pass; /* the scan whose pass this is, unless it is the last */
    int loop, loops, counters;
    reducer_watch reducers;
} walker;

static value evaluate(walker *w, node *at);
static void execute(walker *w, node *at);

/* ---- States ---- */

static state copy_of(const walker *w, state from)
{
    const size_t count = w->frame->function->all.count;
    from.variables = memcpy(allocate(count + 1, sizeof(value)), from.variables, count * sizeof(value));
    return from;
}

/* Goes on where `test` has the value `truth`. */
static void assume(walker *w, value test, bool truth)
{
    state *now = &w->frame->now;
    int64_t constant;
    w->reducers.out_of_sight |= test.reducers;
    if (is_constant(test.number, &constant))
        now->is_reachable &= (constant != 0) == truth;
    else if (test.known[truth])
        now->path = both(now->path, test.when[truth]);
    else
        now->is_certain = false;
}

/* Joins the present state and `other`, which parted at `fork`. */
static void merge(walker *w, state other, state fork, bool something_left)
{
    state *now = &w->frame->now;
    if (!now->is_reachable || !other.is_reachable) {
        *now = now->is_reachable ? *now : other;
        return;
    }
    for (size_t k = 0; k < w->frame->function->all.count; ++k)
        now->variables[k] = either(now->variables[k], other.variables[k]);
    now->path = fork.path;
    now->is_certain = fork.is_certain && !something_left;
}

static bool is_followed(const variable *of)
{
    return of && !of->is_table && (!of->address_taken || !of->is_changed || of->type->is_const) &&
           !of->type->is_volatile;
}

static void set_variable(walker *w, const variable *of, value to)
{
    if (is_followed(of))
        w->frame->now.variables[of->number] = to;
    else
        w->reducers.out_of_sight |= to.reducers;
}

static void forget(walker *w, const variable *of)
{
    set_variable(w, of,
                 (value){.reducers = is_followed(of) ? w->frame->now.variables[of->number].reducers : 0});
}

static const variable *changed_by(const node *at)
{
    const node *place = at->kind == ASSIGN ? at->a : at->collective ? at->collective->place : NULL;
    return place ? variable_of(place) : NULL;
}

static bool forget_changed(node *at, void *context)
{
    walker *w = context;
    const variable *changed = changed_by(at);
    const location *was = is_followed(changed) ? w->frame->now.variables[changed->number].address : NULL;
    if (changed)
        forget(w, changed);
    if (was && at->op && at->a->kind == VARIABLE) /* a pointer that only moves stays in its view */
        w->frame->now.variables[changed->number].address = NEW(location, .of = was->of);
    return true;
}

/* ---- Places ---- */

static value pointing_at(value contents)
{
    return (value){.target = memcpy(allocate(1, sizeof contents), &contents, sizeof contents)};
}

static value locate_element(walker *w, node *place)
{
    const location *base = evaluate(w, place->a).address;
    const value axes = part_of(evaluate(w, place->b), 0);
    location *found = NEW(location, base ? base->of : NULL, number(0), .rank = (int)place->list.count);
    bool is_own_layout = base && base->rank == 0 && is_same(base->offset, number(0)) &&
                         size_of(place->type) == size_of(base->of->type);
    for (int d = 0; d < found->rank; ++d) {
        found->axes[d] = evaluate(w, place->list.all[d]).number;
        is_own_layout =
            is_own_layout && is_same(part_of(part_of(axes, d), 0).number,
                                     of_atom((atom){EXTENT, number_of(w->kernel, base->of), .position = d}));
    }
    return (value){.address = is_own_layout ? found : base ? NEW(location, .of = base->of) : NULL};
}

/* As the value of a pointer to it. */
static value address_value(walker *w, node *place)
{
    if (place->kind == VARIABLE)
        return is_followed(place->variable) ? pointing_at(w->frame->now.variables[place->variable->number])
                                            : (value){0};
    if (place->kind == DEREFERENCE)
        return evaluate(w, place->a);
    if (place->kind == AT)
        return locate_element(w, place);
    if (place->kind != FIELD && place->kind != ELEMENT)
        return place->kind == TEXT ? (value){0} : pointing_at(evaluate(w, place));

    const value whole = address_value(w, place->a);
    const polynomial *index = place->kind == ELEMENT
                                  ? evaluate(w, place->b).number
                                  : number(place->field - place->a->type->record->fields.all);
    int64_t k;
    value part =
        whole.target ? pointing_at(part_of(*whole.target, is_constant(index, &k) ? k : -1)) : (value){0};
    part.address = moved(whole.address, place->kind == FIELD ? number(place->field->offset)
                                                             : times(index, number(size_of(place->type))));
    return part;
}

static void record_access(walker *w, const region *into, const location *at, view_access made)
{
    const state *now = &w->frame->now;
    const parameter_set possible = at ? set_of(w->kernel, at->of) : into->parameters;
    EACH(each, w->kernel->parameters) {
        if (!(possible & set_of(w->kernel, each)) || !now->is_reachable)
            continue;
        if (made.writes && w->early_pass && each->role != PITH_ROLE_REDUCER_)
            reject(made.where,
                   "a scan's body runs more than once, so it may write '%s' only in the last pass; put this "
                   "under 'if (last)'",
                   each->name);
        made.at = at ? *at : (location){.of = each};
        made.is_sure_of_view = possible == set_of(w->kernel, each);
        made.is_certain = now->is_certain && !w->early_pass && made.is_sure_of_view;
        made.path = now->path;
        made.loop = w->loop;
        APPEND(w->found->accesses, made);
    }
}

static value load(const walker *w, const node *place, value address)
{
    value read = address.target ? *address.target : (value){0};
    read.reducers |= reducers_at(&w->reducers, place);
    return read;
}

static value assign(walker *w, node *at)
{
    node *place = at->a;
    value stored = evaluate(w, at->b);
    const value address = address_value(w, place), old = load(w, place, address);
    if (at->op) {
        const type *in = at->type->kind == POINTER                       ? at->type
                         : at->op == SHIFT_LEFT || at->op == SHIFT_RIGHT ? promoted(at->type)
                                                                         : at->b->type;
        check_step(at, old, stored);
        stored = converted_value(binary_value(at->op, in, converted_value(old, at->type, in), stored), in,
                                 at->type);
    }
    if (w->frame->now.is_reachable)
        check_store(&w->reducers, at, stored);
    record_access(w, place->place, address.address,
                  (view_access){at->where, .bytes = size_of(place->type), .reads = at->op != NO_OPERATOR,
                                .writes = true});
    if (place->kind == VARIABLE) {
        set_variable(w, place->variable, stored);
    } else if (variable_of(place) || !place->place->parameters) { /* which part holds what is not followed */
        const variable *whole = variable_of(place);
        w->reducers.out_of_sight |=
            stored.reducers | (is_followed(whole) ? w->frame->now.variables[whole->number].reducers : 0);
        set_variable(w, whole, (value){0});
    }
    return at->is_postfix ? old : stored;
}

/* ---- Expressions ---- */

static value run_function(walker *w, const function *called, const value *arguments)
{
    frame *caller = w->frame, own = {called, .now = caller->now};
    own.now.variables = allocate(called->all.count + 1, sizeof(value));
    w->frame = &own;
    w->found->is_complete &= !called->has_goto;
    for (size_t k = 0; k < called->parameters.count; ++k)
        set_variable(w, called->parameters.all[k], arguments[k]);
    execute(w, called->body);
    w->frame = caller;
    return own.result;
}

static value evaluate_intrinsic(walker *w, const node *at, const value *arguments)
{
    if (is_atomic(at) || is_intrinsic(at, "PITH_COPY_BYTES_")) {
        const node *pointer = at->list.all[0];
        view_access made = {at->where, .bytes = size_of(pointer->type->of), .is_atomic = is_atomic(at)};
        if (made.is_atomic && space_of(pointer->type->region) == IN_VARIABLES)
            reject(at->where,
                   "%s works on a view or on scratch; a reducer or a local variable is the iteration's own, "
                   "and needs no atomic",
                   at->text);
        if (!made.is_atomic) {
            made.bytes = (long)at->list.all[2]->value.bits;
            w->reducers.out_of_sight |= at->list.all[1]->type->region->parameters;
            record_access(w, at->list.all[1]->type->region, arguments[1].address,
                          (view_access){at->where, .bytes = made.bytes, .reads = true});
        }
        made.reads = made.is_atomic && !is_intrinsic(at, "pith_atomic_store pith_atomic_exchange");
        made.writes = !is_intrinsic(at, "pith_atomic_load");
        record_access(w, pointer->type->region, arguments[0].address, made);
    }
    return (value){.number = is_intrinsic(at, "pith_league_rank")   ? index_of(0)
                             : is_intrinsic(at, "pith_league_size") ? of_atom((atom){.kind = LEAGUE_SIZE})
                                                                    : NULL};
}

static value evaluate_list(walker *w, node *at)
{
    value *given = allocate(at->list.count + 1, sizeof *given);
    parameter_set reducers = 0;
    bool passes_pointers = has_pointers(at->type);
    for (size_t k = 0; k < at->list.count; ++k) {
        given[k] = at->list.all[k] ? evaluate(w, at->list.all[k]) : (value){0};
        reducers |= given[k].reducers;
        passes_pointers |= at->list.all[k] && has_pointers(at->list.all[k]->type);
    }
    if (at->kind == AGGREGATE)
        return (value){.parts = given,
                       .part_count =
                           at->type->kind == RECORD && at->type->record->is_union ? 0 : (long)at->list.count,
                       .reducers = reducers};
    const bool is_worth_entering = at->kind == CALL && (passes_pointers || at->function->is_impure ||
                                                        (!reducers && at->type->kind != REAL));
    value result = at->kind == INTRINSIC ? evaluate_intrinsic(w, at, given)
                   : is_worth_entering   ? run_function(w, at->function, given)
                                         : (value){0};
    result.reducers |= is_worth_entering ? 0 : reducers;
    return result;
}

/* Takes `first` where the test has the value `truth`, and `second` elsewhere. Either may be NULL. */
static value branch(walker *w, value test, bool truth, node *first, node *second)
{
    const state fork = w->frame->now;
    const int exits = w->frame->exits;
    value results[2] = {{0}};
    state ends[2];
    for (int k = 0; k < 2; ++k) {
        node *taken = k == 0 ? first : second;
        w->frame->now = k == 0 ? copy_of(w, fork) : fork;
        assume(w, test, truth == (k == 0));
        if (taken && taken->type)
            results[k] = evaluate(w, taken);
        else
            execute(w, taken);
        ends[k] = w->frame->now;
    }
    merge(w, ends[0], fork, w->frame->exits != exits);
    value result = !ends[0].is_reachable              ? results[1]
                   : !ends[1].is_reachable || !second ? results[0]
                                                      : either(results[0], results[1]);
    result.reducers |= test.reducers;
    return result;
}

static value evaluate_binary(walker *w, node *at)
{
    value a = evaluate(w, at->a);
    if (at->op == AND || at->op == OR) {
        a = as_truth(a);
        return logical_value(at->op, a, as_truth(branch(w, a, at->op == AND, at->b, NULL)));
    }
    const value b = evaluate(w, at->b);
    check_step(at, a, b);
    return at->b->type->kind == POINTER && !is_comparison(at->op) ? (value){0}
                                                                  : binary_value(at->op, at->a->type, a, b);
}

static value evaluate(walker *w, node *at)
{
    if (!w->frame->now.is_reachable)
        return (value){0};
    value found;
    switch (at->kind) {
    case CONSTANT:
        found = (value){.number = at->type->kind != REAL ? number((int64_t)at->value.bits) : NULL};
        found.number =
            at->type->is_unsigned && (int64_t)at->value.bits < 0 ? wrapping(found.number) : found.number;
        return found;
    case LOAD:
        found = address_value(w, at->a);
        record_access(w, at->a->place, found.address,
                      (view_access){at->where, .bytes = size_of(at->type), .reads = true});
        return load(w, at->a, found);
    case ADDRESS:
        found = address_value(w, at->a);
        found.target = at->type->of == at->a->type ? found.target : NULL;
        return found;
    case FIELD:
    case ELEMENT:
        return load(w, at, address_value(w, at));
    case CONVERT:
        return converted_value(evaluate(w, at->a), at->a->type, at->type);
    case UNARY:
        return unary_value(at, evaluate(w, at->a));
    case BINARY:
        return evaluate_binary(w, at);
    case CHOICE:
        return branch(w, as_truth(evaluate(w, at->a)), true, at->b, at->c);
    case SEQUENCE:
        evaluate(w, at->a);
        return evaluate(w, at->b);
    case ASSIGN:
        return assign(w, at);
    case AGGREGATE:
    case CALL:
    case INTRINSIC:
        return evaluate_list(w, at);
    default:
        return (value){0};
    }
}

/* ---- Loops ---- */

typedef struct {
    const variable *counter;
    int depth; /* of inner loops and switches */
    bool changes_counter, breaks, continues, escapes;
} survey;

static bool survey_body(node *at, void *context)
{
    survey *seen = context;
    seen->changes_counter |= seen->counter && changed_by(at) == seen->counter;
    seen->breaks |= at->kind == BREAK && seen->depth == 0;
    seen->continues |= at->kind == CONTINUE;
    seen->escapes |= at->kind == RETURN || at->kind == GOTO || at->kind == LABEL;
    if (at->kind != LOOP && at->kind != SWITCH)
        return true;
    ++seen->depth;
    node *const parts[] = {at->a, at->b, at->c};
    for (int k = 0; k < 3; ++k)
        visit_nodes(parts[k], survey_body, seen);
    --seen->depth;
    return false;
}

static const polynomial *new_counter(walker *w)
{
    return of_atom((atom){COUNTER, .position = ++w->counters});
}

static void bound_loop(walker *w, const polynomial *at_least_zero)
{
    state *now = &w->frame->now;
    now->is_certain &= at_least_zero && !at_least_zero->may_wrap;
    if (now->is_certain)
        now->path = NEW(condition, now->path, at_least_zero, true);
}

/* Enters a loop whose counter goes from `first` in steps of `step`, 1 or -1, while `test` holds. */
static void enter_counted(walker *w, const polynomial *counter, const polynomial *first, int64_t step,
                          value test)
{
    bool is_bounded = false;
    bound_loop(w, times(number(step), minus(counter, first)));
    w->frame->now.is_certain &= test.known[true];
    for (const condition *each = test.when[true]; each && test.known[true]; each = each->earlier) {
        int64_t factor, at_first;
        const bool is_a_limit =
            is_constant(factor_of(each->at_least_zero, only_atom(counter)), &factor) && factor == -step;
        bound_loop(w, is_a_limit ? each->at_least_zero : NULL);
        is_bounded |= is_a_limit;
        if (is_a_limit && first && !first->may_wrap &&
            is_constant(plus(each->at_least_zero, times(number(factor), minus(first, counter))), &at_first))
            w->frame->now.is_reachable &= at_first >= 0;
    }
    w->frame->now.is_certain &= is_bounded;
}

/* The state after a loop or a switch whose inside has been walked. */
static void leave(walker *w, state entry, bool escapes)
{
    for (size_t k = 0; k < w->frame->function->all.count; ++k)
        entry.variables[k].reducers |= w->frame->now.variables[k].reducers;
    entry.is_reachable |= w->frame->now.is_reachable;
    entry.is_certain &= !escapes;
    w->frame->now = entry;
}

static void run_loop(walker *w, node *loop)
{
    const node *step = loop->c;
    const bool steps_by_one = step && step->kind == ASSIGN && (step->op == ADD || step->op == SUBTRACT) &&
                              step->a->kind == VARIABLE && step->type->kind == INTEGER &&
                              step->type->bytes >= 4 && step->b->kind == CONSTANT && step->b->value.bits == 1;
    survey seen = {.counter =
                       steps_by_one && loop->a && is_followed(step->a->variable) ? step->a->variable : NULL};
    visit_nodes(loop->a, survey_body, &seen);
    visit_nodes(loop->b, survey_body, &seen);
    const polynomial *first = seen.counter ? w->frame->now.variables[seen.counter->number].number : NULL;
    const bool rises = steps_by_one && step->op == ADD,
               falls = steps_by_one && !rises && !step->type->is_unsigned;
    const polynomial *counter = first && !seen.changes_counter && (rises || falls) ? new_counter(w) : NULL;
    visit_nodes(loop, forget_changed, w);
    const state entry = copy_of(w, w->frame->now);
    const int outer = w->loop, exits = w->frame->exits;
    w->loop = outer ? outer : ++w->loops;

    if (counter)
        set_variable(w, seen.counter, (value){.number = counter});
    w->frame->now.is_certain = false;
    const value test = loop->a && !loop->is_postfix ? as_truth(evaluate(w, loop->a)) : (value){0};
    w->frame->now.is_certain = entry.is_certain && counter && !seen.breaks && !seen.escapes;
    w->reducers.out_of_sight |= test.reducers;
    if (counter && !test.number)
        enter_counted(w, counter, first, rises ? 1 : -1, test);
    else
        assume(w, (value){.number = test.number}, true);
    w->frame->now.is_certain &= !test.number;
    const bool is_entered = w->frame->now.is_reachable;
    execute(w, loop->b);

    leave(w, copy_of(w, entry), true);
    w->frame->now.is_reachable &= is_entered;
    execute(w, loop->is_postfix ? loop->a : loop->c);
    leave(w, entry, seen.escapes);
    w->frame->exits = exits + seen.escapes;
    w->loop = outer;
}

static bool find_label(node *at, void *context)
{
    selection *chosen = context;
    if (at->kind == CASE && (at->a ? at->a->value.bits == (uint64_t)chosen->operand : !chosen->label))
        chosen->label = at;
    return at->kind != SWITCH && !at->type;
}

static void run_switch(walker *w, node *at)
{
    survey seen = {0};
    selection chosen = {0};
    const value operand = evaluate(w, at->a);
    w->reducers.out_of_sight |= operand.reducers;
    chosen.is_decided = is_constant(operand.number, &chosen.operand) && chosen.operand >= 0;
    visit_nodes(at->b, find_label, &chosen);
    visit_nodes(at->b, survey_body, &seen);
    visit_nodes(at->b, forget_changed, w);
    const selection outer = w->frame->in_switch;
    const state entry = chosen.entry = copy_of(w, w->frame->now);
    w->frame->in_switch = chosen;
    const int exits = w->frame->exits;
    w->frame->now.is_reachable = false;
    execute(w, at->b);
    leave(w, entry, seen.escapes || seen.continues);
    w->frame->exits = exits + (seen.escapes || seen.continues);
    w->frame->in_switch = outer;
}

static void run_shared_loop(walker *w, node *at, const polynomial *begin, const polynomial *end, bool is_last)
{
    const collective *shared = at->collective;
    survey seen = {.counter = shared->index};
    visit_nodes(at->b, survey_body, &seen);
    visit_nodes(at, forget_changed, w);
    const state entry = copy_of(w, w->frame->now);
    const int outer = w->loop, exits = w->frame->exits;
    const token *outer_pass = w->early_pass;
    const polynomial *counter = seen.changes_counter || seen.escapes ? NULL : new_counter(w);
    w->loop = outer ? outer : ++w->loops;
    w->early_pass = is_last ? outer_pass : at->where;
    set_variable(w, shared->index, (value){.number = counter});
    set_variable(w, shared->last, (value){.number = number(is_last)});
    bound_loop(w, minus(counter, begin));
    bound_loop(w, minus(minus(end, counter), number(1)));

    const team_reducer own = {w->reducers.in_teams, shared};
    w->reducers.in_teams = &own;
    execute(w, at->b);
    w->reducers.in_teams = own.outer;
    leave(w, entry, false);
    w->early_pass = outer_pass;
    w->frame->exits = exits;
    w->loop = outer;
}

static void run_collective(walker *w, node *at)
{
    const collective *shared = at->collective;
    const polynomial *begin = shared->begin ? evaluate(w, shared->begin).number : NULL;
    const polynomial *end = shared->end ? evaluate(w, shared->end).number : NULL;
    if (shared->source)
        evaluate(w, shared->source);
    if (shared->place && space_of(shared->place->place) > IN_VARIABLES)
        reject(at->where, "the value of %s must be a local variable", text_of(at->where));
    if (shared->kind == SINGLE) {
        const state before = copy_of(w, w->frame->now);
        const int exits = w->frame->exits;
        execute(w, at->b);
        const state after = w->frame->now;
        w->frame->now = before;
        merge(w, after, before, false);
        w->frame->now.is_certain &= w->frame->exits == exits;
    } else if (at->b) {
        run_shared_loop(w, at, begin, end, true);
    }
    if (shared->kind == SCAN)
        run_shared_loop(w, at, begin, end, false);
    if (shared->place && is_followed(variable_of(shared->place)))
        set_variable(w, variable_of(shared->place), (value){0});
}

/* ---- Statements ---- */

static void jump_away(walker *w, node *at)
{
    frame *own = w->frame;
    if (!own->now.is_reachable)
        return;
    if (at->kind == RETURN && at->a) {
        const value given = evaluate(w, at->a);
        own->result = own->has_returned ? either(own->result, given) : given;
        own->has_returned = true;
    }
    if (at->kind == GOTO)
        APPEND(own->labels, at->text);
    own->now.is_reachable = false;
    ++own->exits;
}

static void arrive(walker *w, const node *at)
{
    frame *own = w->frame;
    if (at->kind == CASE) {
        const selection *around = &own->in_switch;
        if (around->entry.is_reachable && (!around->is_decided || around->label == at))
            leave(w, copy_of(w, around->entry), true);
        return;
    }
    EACH(each, own->labels)
        own->now.is_reachable |= *each == at->text;
    visit_nodes(own->function->body, forget_changed, w);
    own->now.is_certain = false;
    ++own->exits;
}

static void execute(walker *w, node *at)
{
    if (!at || (!w->frame->now.is_reachable && !w->frame->function->has_labels))
        return;
    switch (at->kind) {
    case BLOCK:
        EACH(each, at->list)
            execute(w, *each);
        break;
    case DECLARE:
        set_variable(w, at->variable, at->a ? evaluate(w, at->a) : (value){0});
        break;
    case IF:
        if (w->frame->now.is_reachable)
            check_guard(&w->reducers, at);
        branch(w, as_truth(evaluate(w, at->a)), true, at->b, at->c);
        break;
    case LOOP:
        run_loop(w, at);
        break;
    case SWITCH:
        run_switch(w, at);
        break;
    case COLLECTIVE:
        run_collective(w, at);
        break;
    case CASE:
    case LABEL:
        arrive(w, at);
        break;
    case GOTO:
    case BREAK:
    case CONTINUE:
    case RETURN:
        jump_away(w, at);
        break;
    default:
        evaluate(w, at);
    }
}

/* ---- A kernel ---- */

static value parameter_value(const kernel *of, const parameter *given)
{
    if (given->role == PITH_ROLE_VALUE_ || given->role == PITH_ROLE_FIXED_)
        return argument_value(given->type, number_of(of, given), 0);
    return (value){.address = given->choices.count > 0 ? NULL : NEW(location, given, .offset = number(0))};
}

static void walk_kernel(const kernel *of, findings *found, bool is_last)
{
    value *arguments = allocate(of->body->parameters.count, sizeof *arguments);
    for (int d = 0; d < of->rank && of->pattern != PITH_PATTERN_TEAM_; ++d)
        arguments[d].number = index_of(d);
    if (of->pattern == PITH_PATTERN_SCAN_)
        arguments[1].number = number(is_last);
    EACH(each, of->parameters) {
        value *own = &arguments[each->variable->number];
        if (!each->field) {
            *own = parameter_value(of, each);
            own[each->rank > 0] = each->rank ? layout_value(of, each) : *own;
            continue;
        }
        const record *whole = each->variable->type->record;
        value *parts = own->parts ? (value *)own->parts : allocate(whole->fields.count, sizeof *parts);
        *own = (value){.parts = parts, .part_count = (long)whole->fields.count};
        parts[each->field - whole->fields.all] = parameter_value(of, each);
        if (each->rank)
            parts[each->layout_field - whole->fields.all] = layout_value(of, each);
    }
    frame launch = {.now = {.is_reachable = true, .is_certain = true}};
    run_function(&(walker){of, found, &launch, is_last ? NULL : of->where, .reducers = {.kernel = of}},
                 of->body, arguments);
}

findings *find_accesses(const kernel *of)
{
    findings *found = NEW(findings, .is_complete = true);
    forget_atoms();
    walk_kernel(of, found, true);
    if (of->pattern == PITH_PATTERN_SCAN_)
        walk_kernel(of, found, false);
    return found;
}

bool is_box(const condition *path)
{
    for (; path; path = path->earlier) {
        atoms varying = {0};
        int64_t factor = 1;
        if (!is_affine(path->at_least_zero))
            return false;
        add_varying(&varying, path->at_least_zero);
        if (varying.count > 1 ||
            (varying.count == 1 && !is_constant(factor_of(path->at_least_zero, varying.all[0]), &factor)) ||
            (factor != 1 && factor != -1))
            return false;
    }
    return true;
}
