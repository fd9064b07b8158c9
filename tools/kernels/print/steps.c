#include "print/steps.h"

const char *entry_of(const kernel *of)
{
    const char *plain = user_name(&(printer){.target = CUDA}, of->name);
    plain = formatted("%.*s", (int)(strlen(plain) - strlen("_u_")), plain);
    return of->version ? formatted("%s_v%d", plain, of->version) : plain;
}

const char *prefix_of(const kernel *of)
{
    return formatted("%s_pith", entry_of(of));
}

const char *element_name(printer *p, const parameter *of)
{
    return of->role == PITH_ROLE_REDUCER_ ? reducer_type(p, &of->reducer, of->elements)
                                          : type_name(p, unqualified(of->type));
}

/* OpenCL takes no bool among a kernel's arguments, and NVIDIA's GPUs no packed field, so these go as bytes.
 */
const char *value_name(printer *p, const parameter *of, int k)
{
    if (!is_gpu(p) || !(has_bool(of->type) || has_packed_field(of->type)))
        return element_name(p, of);
    const char *name = formatted("%s_bytes%d_", prefix_of(p->kernel), k);
    if (!recall(p, name))
        fprintf(p->out, "typedef struct { uint8_t bytes[%ld] __attribute__((aligned(%d))); } %s;\n",
                size_of(of->type), natural_alignment(of->type), remember(p, name, name));
    return name;
}

const plan *plan_of(const printer *p, const kernel *of)
{
    static const plan as_written;
    return is_gpu(p) ? &of->on_gpu : p->target == CPU ? &of->on_cpu : &as_written;
}

typedef struct {
    const char *parameters, *before, *arguments;
} step;

/* A range of more than three dimensions is launched as one of three, whose first takes in all the outer ones.
 */
static step step_indices(const printer *p, const kernel *of)
{
    if (of->pattern == PITH_PATTERN_TEAM_)
        return (step){"pith_team pith_team_", "", "pith_team_"};
    const char *const names[] = {"", "pith_k", "pith_j, pith_k", "pith_i, pith_j, pith_k"};
    const char *const declared[] = {"", "pith_index pith_k", "pith_index pith_j, pith_index pith_k",
                                    "pith_index pith_i, pith_index pith_j, pith_index pith_k"};
    const int rank = of->rank < 3 ? of->rank : 3;
    bool reports = false;
    EACH(each, of->parameters)
        reports |= p->target == CHECKED && (is_view(each) || each->elements);
    step made = {declared[rank],
                 reports ? formatted(" pith_check_iteration_(%s%s);", &"0, 0, "[3 * rank - 3], names[rank])
                         : "",
                 names[rank]};
    if (of->pattern == PITH_PATTERN_SCAN_)
        return (step){formatted("%s, bool pith_last", made.parameters), made.before,
                      formatted("%s, pith_last", made.arguments)};
    if (of->rank > 3) {
        made.before =
            formatted("%s const pith_outer_indices_ pith_o = pith_split_outer_(pith_i, pith_outer, %d);",
                      made.before, of->rank - 2);
        made.arguments = names[2];
        for (int d = of->rank - 3; d >= 0; --d)
            made.arguments = formatted("pith_o.index_[%d], %s", d, made.arguments);
    }
    return made;
}

/* Adds the parameter to the step's own, and returns what the body gets for it. */
static const char *take_parameter(printer *p, step *to, const parameter *of, int k)
{
    const type *seen = of->field ? of->field->type : of->variable->type;
    if (of->role == PITH_ROLE_UNUSED_)
        return of->field ? (of->rank ? "0, {0}" : "0") : expression(p, of->variable->initial);
    if (of->role == PITH_ROLE_VALUE_ || of->role == PITH_ROLE_FIXED_) {
        const char *spelt = element_name(p, of),
                   *carrier = of->role == PITH_ROLE_VALUE_ ? value_name(p, of, k) : spelt;
        to->parameters = formatted("%s, const %s pith_p%d", to->parameters, carrier, k);
        if (strcmp(carrier, spelt) == 0)
            return formatted("pith_p%d", k);
        to->before = formatted("%s %s pith_v%d; PITH_COPY_%s_(&pith_v%d, &pith_p%d, %ld);", to->before, spelt,
                               k, has_packed_field(of->type) ? "PACKED" : "BYTES", k, k, size_of(of->type));
        return formatted("pith_v%d", k);
    }
    const char *space = is_view(of) ? "PITH_GLOBAL " : of->role == PITH_ROLE_SCRATCH_ ? "PITH_SCRATCH " : "";
    to->parameters = formatted("%s, %s%s *pith_p%d%s", to->parameters, space, element_name(p, of), k,
                               of->rank ? formatted(", const pith_axis_ *pith_axes%d", k) : "");
    const char *pointer = formatted("(%s)pith_p%d%s", type_name(p, unqualified(seen)), k,
                                    of->elements ? "->all_" : ""),
               *axes = "";
    for (int d = 0; d < of->rank; ++d)
        axes = formatted("%s%spith_axes%d[%d]", axes, d ? ", " : "", k, d);
    const type *layout = of->layout ? of->layout->type : of->layout_field ? of->layout_field->type : NULL;
    return layout ? formatted("%s, %s", pointer, braced(p, layout, formatted("{{%s}}", axes))) : pointer;
}

/* The integers that the function takes beyond the body's parameters follow the step's indices. */
static void put_step(printer *p, const kernel *of, const function *called, const char *role)
{
    if (!called)
        return;
    const char *body = function_name(p, called), *fields = NULL, *copies = "", *integers = "";
    step made = step_indices(p, of);
    for (size_t k = 0; is_gpu(p) && k < of->on_gpu.gathered.count; ++k)
        copies = formatted("%s, PITH_SCRATCH %s *pith_copy%zu", copies,
                           type_name(p, of->on_gpu.gathered.all[k].identity->type), k);
    for (size_t k = of->body->parameters.count, copy = 0; k < called->parameters.count; ++k) {
        const bool is_copy = called->parameters.all[k]->type->kind == POINTER;
        made.parameters =
            is_copy ? made.parameters : formatted("%s, pith_index pith_x%zu", made.parameters, k);
        integers = formatted(is_copy ? "%s, pith_copy%zu" : "%s, pith_x%zu", integers, is_copy ? copy++ : k);
    }
    EACH(each, of->parameters) {
        const char *given = take_parameter(p, &made, each, number_of(of, each));
        if (each->field) {
            fields = fields ? formatted("%s, %s", fields, given) : given;
            if (each + 1 < of->parameters.all + of->parameters.count && each[1].variable == each->variable)
                continue;
            given = braced(p, each->variable->type, formatted("{%s}", fields));
            fields = NULL;
        }
        made.arguments = formatted("%s, %s", made.arguments, given);
    }
    const bool has_context = is_gpu(p) && of->body->takes_context;
    fprintf(p->out, "%sPITH_BODY_FUNCTION_ %s %s_%sstep_(%s%s%s%s) {%s %s%s(%s%s%s); }\n", line_of(of->where),
            type_name(p, called->result), prefix_of(of), role, made.parameters,
            of->rank > 3 ? ", const pith_outer_ pith_outer" : "", copies,
            has_context ? formatted(", %s", context_parameters(p)) : "", made.before,
            called->result->kind == VOID ? "" : "return ", body,
            has_context && called->takes_context ? formatted("%s, ", context_arguments(p)) : "",
            made.arguments, integers);
}

void put_steps(printer *p, const kernel *of)
{
    const plan *made = plan_of(p, of);
    put_step(p, of, made->whole ? made->whole : of->body, p->target == CHECKED ? "checked_" : "");
    put_step(p, of, made->interior, "interior_");
    put_step(p, of, made->full_gang, "full_gang_");
    put_step(p, of, made->any_gang, "gang_");
    put_step(p, of, made->edge_gang, "edge_gang_");
    put_step(p, of, made->fixed_body, "fixed_");
    put_step(p, of, made->locate, "locate_");
    put_step(p, of, made->merges, "merges_");
}
