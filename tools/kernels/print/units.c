#include "print/units.h"

#include "analyse/accesses.h"
#include "print/steps.h"
#include "runtime/core/hash.h"

#include <inttypes.h>

/* What one parameter adds to each of the lists that detail/host.h and detail/gpu.h describe. */
typedef struct {
    const char *declared, *unpacked, *packed, *passed, *forwarded;
} fragments;

static fragments host_fragments(printer *p, const parameter *of, int k)
{
    const char *spelt = element_name(p, of);
    fragments made = {.passed = formatted(", pith_p%d", k)};
    if (of->role == PITH_ROLE_REDUCER_) {
        made.passed = formatted(", pith_address(pith_p%d)", k);
    } else if (of->role == PITH_ROLE_VALUE_ || of->role == PITH_ROLE_FIXED_) {
        made.declared = formatted(", const %s pith_p%d", spelt, k);
        made.unpacked =
            formatted(", PITH_%s_ARGUMENT_(%s, %d)",
                      p->kernel->on_cpu.fixed & set_of(p->kernel, of) ? "FIXED" : "VALUE", spelt, k);
    } else {
        made.declared = formatted(", %s *%spith_p%d", spelt, of->aliased ? "" : "PITH_RESTRICT_ ", k);
        made.unpacked = formatted(", PITH_%s_ARGUMENT_(%s, %d)", is_view(of) ? "VIEW" : "SCRATCH", spelt, k);
    }
    made.forwarded = made.declared ? made.passed : NULL;
    if (of->rank) {
        made.forwarded = formatted("%s, pith_axes%d", made.forwarded, k);
        made.declared = formatted("%s, const pith_axis_ *restrict pith_axes%d", made.declared, k);
        made.unpacked = formatted("%s, pith_work->arguments[%d].axes", made.unpacked, k);
        made.passed = formatted("%s, pith_axes%d", made.passed, k);
    }
    return made;
}

static const gathering *gathering_of(const plan *in, int k)
{
    EACH(each, in->gathered)
        if (each->parameter == k)
            return each;
    return NULL;
}

/* NVIDIA's compiler reads a restrict view through its read-only cache. It then forgets that a field is
 * packed, and that a pointer which may point into this view may also point into one that is written. */
static bool may_be_restrict(const kernel *of, const parameter *view)
{
    bool is_shared = false, any_is_written = false;
    EACH(each, of->findings->accesses) {
        is_shared |= !each->is_sure_of_view && each->at.of == view;
        any_is_written |= !each->is_sure_of_view && each->at.of->role != PITH_ROLE_IN_;
    }
    return !view->aliased && !view->scattered_bytes && !has_packed_field(view->type) &&
           !(is_shared && any_is_written);
}

static fragments gpu_fragments(printer *p, const parameter *of, int k)
{
    const char *spelt = element_name(p, of);
    fragments made = {.packed = formatted(" pith_index pith_p%d;", k)};
    if (of->role == PITH_ROLE_FIXED_) {
        int earlier = 0;
        for (const parameter *each = of - k; each < of; ++each)
            earlier += each->role == PITH_ROLE_FIXED_;
        made = (fragments){.passed = formatted(", (%s)pith_k_fixed%d_", spelt, earlier)};
    } else if (of->role == PITH_ROLE_VALUE_) {
        made.packed = formatted(" %s pith_p%d;", value_name(p, of, k), k);
        made.passed = formatted(", pith_packed.pith_p%d", k);
    } else if (of->role == PITH_ROLE_SCRATCH_) {
        made.passed = formatted(", PITH_PIECE_(%s, pith_p%d)", spelt, k);
    } else if (of->role == PITH_ROLE_REDUCER_) {
        made.declared = formatted(", PITH_GLOBAL char *pith_p%d", k);
        made.passed = formatted(", pith_address(pith_p%d)", k);
    } else {
        const char *promise = !may_be_restrict(p->kernel, of) ? ""
                              : of->role == PITH_ROLE_IN_     ? "PITH_RESTRICT_ "
                                                              : "PITH_UNSHARED_ ";
        made.declared = formatted(", PITH_GLOBAL %schar *%spith_p%d",
                                  of->role == PITH_ROLE_IN_ ? "const " : "", promise, k);
        const bool is_staged = p->target == CUDA && (p->kernel->on_gpu.staged & set_of(p->kernel, of));
        made.passed = is_staged ? formatted(", PITH_STAGED_(%s, pith_p%d, %ld)", spelt, k, of->record.bytes)
                                : formatted(", PITH_BUFFER_(%s, pith_p%d)", spelt, k);
    }
    if (of->rank) {
        made.packed = formatted("%s pith_axis_ pith_axes%d[%d];", made.packed, k, of->rank);
        made.passed = formatted("%s, pith_packed.pith_axes%d", made.passed, k);
    }
    if (gathering_of(&p->kernel->on_gpu, k))
        made.packed = formatted("%s pith_index pith_p%d_count;", made.packed, k);
    return made;
}

static const char *joined(const char *list, const char *more)
{
    return more ? formatted("%s%s", list, more) : list;
}

/* ---- The description for the loops ---- */

static bool is_ordered(const kernel *of)
{
    EACH(each, of->parameters)
        if (of->pattern == PITH_PATTERN_SCAN_ && each->role == PITH_ROLE_REDUCER_ &&
            (each->reducer.join || shows_order(&each->reducer)))
            return true;
    return false;
}

/* Returns the arguments that the plan adds to the step's. */
static const char *describe_plan(printer *p, const kernel *of)
{
    const plan *made = plan_of(p, of);
    const char *gathered = "", *copies = "";
    EACH(each, made->gathered) {
        gathered =
            formatted("%s pith_each(%s, %s, pith_p%d, %s)", gathered, type_name(p, each->identity->type),
                      each->operation, each->parameter, expression(p, each->identity));
        copies = is_gpu(p) ? formatted("%s, pith_p%d_copy", copies, each->parameter) : "";
    }
    fprintf(p->out, "#define PITH_K_GATHERED_(pith_each) %s\n#define PITH_K_GATHERS_ %d\n", gathered,
            *gathered != 0);
    fprintf(p->out, "#define PITH_K_INTERIOR_ %d\n#define PITH_K_MERGES_ %d\n",
            made->interior ? 1 + made->has_quotients : 0, made->merges != NULL);
    fprintf(p->out, "#define PITH_K_FULL_GANG_ %d\n#define PITH_K_ANY_GANG_ %d\n", made->full_gang != NULL,
            made->any_gang || made->edge_gang);
    fprintf(p->out, "#define PITH_K_ROWS_ %d\n#define PITH_K_LANES_ %d\n", made->shape.rows,
            made->widest_lanes);
    fprintf(p->out, "#define PITH_K_LOCATES_ %d\n#define PITH_K_SCALAR_ %d\n", made->locate != NULL,
            made->stays_scalar);
    const char *staged = "";
    EACH(each, of->parameters)
        if (p->target == CUDA && (made->staged & set_of(of, each)))
            staged =
                formatted("%s pith_each(uint%d_t, pith_p%d, %ld, %#" PRIx32 "U, %d)", staged,
                          each->granule < 8 || alignment_of(each->type) < 8 ? 32 : 64, number_of(of, each),
                          each->record.bytes, each->record.stored, each->record.is_read);
    fprintf(p->out, "#define PITH_K_STAGED_(pith_each) %s\n", staged);
    EACH(each, of->parameters)
        if (made->fixed & set_of(of, each))
            fprintf(p->out, "#define PITH_K_FIXED_ PITH_VALUE_ARGUMENT_(%s, %d)\n", element_name(p, each),
                    number_of(of, each));
    return copies;
}

static void describe(printer *p, const kernel *of)
{
    static const char *const indices[] = {"", "k", "j, k", "i, j, k"};
    const int rank = of->rank < 3 ? of->rank : 3, count = (int)of->parameters.count;
    fragments lists = {"", "", "", "", ""};
    const char *reducers = "";
    for (int k = 0; k < count + (of->rank > 3); ++k) {
        const parameter *each = &of->parameters.all[k];
        const fragments outer = {", const pith_outer_ pith_outer",
                                 formatted(", PITH_VALUE_ARGUMENT_(pith_outer_, %d)", k), NULL,
                                 ", pith_outer", ", pith_outer"};
        const fragments more = k == count ? (is_gpu(p) ? (fragments){.packed = " pith_outer_ pith_outer;",
                                                                     .passed = ", pith_packed.pith_outer"}
                                                       : outer)
                               : each->role == PITH_ROLE_UNUSED_
                                   ? (fragments){0}
                                   : (is_gpu(p) ? gpu_fragments : host_fragments)(p, each, k);
        lists = (fragments){joined(lists.declared, more.declared), joined(lists.unpacked, more.unpacked),
                            joined(lists.packed, more.packed), joined(lists.passed, more.passed),
                            joined(lists.forwarded, more.forwarded)};
        if (k < count && each->role == PITH_ROLE_REDUCER_ && !is_gpu(p))
            fprintf(p->out, "typedef %s %s_pith_p%d_part_;\n",
                    has_lanes_by_element(each) ? type_name(p, unqualified(each->type))
                                               : element_name(p, each),
                    prefix_of(of), k);
        if (k < count && each->role == PITH_ROLE_REDUCER_)
            reducers = formatted("%s pith_each(%s, %s, pith_p%d)", reducers,
                                 each->elements ? "ARRAY" : each->mode, element_name(p, each), k);
    }
    FILE *out = p->out;
    lists.passed = joined(lists.passed, describe_plan(p, of));
    fprintf(out, "#define PITH_K_FORWARDED_ %s\n", lists.forwarded);
    fprintf(out, "#define PITH_K_(pith_suffix) %s##pith_suffix\n", prefix_of(of));
    if (is_gpu(p))
        fprintf(out, "#define PITH_K_ENTRY_(pith_suffix) %s##pith_suffix\n", entry_of(of));
    fprintf(out, "#define PITH_K_PATTERN_ %d\n#define PITH_K_RANK_ %d\n", (int)of->pattern + 1, rank);
    fprintf(out, "#define PITH_K_LIGHT_ %d\n#define PITH_K_ORDERED_ %d\n", of->light, is_ordered(of));
    fprintf(out, "#define PITH_K_INDICES_(i, j, k) %s%s\n", indices[rank],
            of->pattern == PITH_PATTERN_SCAN_ ? ", false" : "");
    fprintf(out, "#define PITH_K_PARAMETERS_ %s\n#define PITH_K_UNPACK_ %s\n#define PITH_K_PACKED_ %s\n",
            lists.declared, lists.unpacked, lists.packed);
    const char *context = scattered_views(of) ? formatted(", pith_fault_, (PITH_GLOBAL char *)pith_p%d",
                                                          __builtin_ctzl(scattered_views(of)))
                                              : ", pith_fault_";
    fprintf(out, "#define PITH_K_ARGUMENTS_(pith_address) %s%s\n", lists.passed,
            is_gpu(p) && of->body->takes_context ? context : "");
    if (of->reduces)
        fprintf(out, "#define PITH_K_REDUCERS_(pith_each) %s\n", reducers);
    fprintf(out, "#include <pith/detail/%s_kernel.h>\n", is_gpu(p) ? "gpu" : "host");
}

/* A file that calls no math function is spared reading them. */
static const char *math_header(const kernel_file *file)
{
    bool is_needed = false;
    EACH(each, file->kernels)
        is_needed |= each->calls_math;
    return !is_needed ? ""
                      : formatted("%s#include <pith/kernel/math.h>\n",
                                  file->native_math ? "#define PITH_NATIVE_MATH_\n" : "");
}

char *gpu_unit(const kernel_file *file, target language, print_options options, device_texts *texts)
{
    text unit;
    printer p = {language, text_begin(&unit), file, .options = options};
    fprintf(p.out, "#include <pith/detail/gpu.h>\n%s", math_header(file));
    EACH(each, file->kernels)
        fputs(scattered_views(each) ? "#include <pith/detail/gpu_scatter.h>\n" : "", p.out);
    EACH(each, file->kernels) {
        device_texts *own = &texts[each - file->kernels.all];
        p.kernel = each;
        p.assertions.all = NULL;
        p.assertions.count = 0;
        own->entry = entry_of(each);
        put_steps(&p, each);
        describe(&p, each);
        own->assertions.all = p.assertions.all;
        own->assertions.count = p.assertions.count;
    }
    finish_printer(&p);
    return text_end(&unit);
}

/* ---- The description for the library ---- */

static void put_parameters(FILE *out, const kernel *of, const kernel *on_gpu, const char *name)
{
    const plan *made = &of->on_cpu;
    fprintf(out, "static const pith_parameter_ %s_parameters_[] = {\n", name);
    EACH(each, of->parameters) {
        fprintf(out, "    {%s, %s, %d, %d, .size = %ld, .alignment = %d, .rank = %d, .aliased = %d,\n",
                quoted(each->name, strlen(each->name)), quoted(each->type_name, strlen(each->type_name)),
                each->role, scalar_code(each->type), size_of(each->type), natural_alignment(each->type),
                each->rank, each->aliased);
        fprintf(out, "     .pace = %d, .overwritten = %d, .exclusive = %d, .granule = %d",
                each->role == PITH_ROLE_UNUSED_ ? 0
                : made->locate                  ? (made->walked & set_of(of, each)) != 0
                                                : each->pace,
                made->locate ? (made->overwritten & set_of(of, each)) != 0 : each->overwritten,
                each->exclusive, each->granule);
        if (scattered_views(of) & set_of(of, each))
            fprintf(out, ", .scattered_bytes = %d", each->scattered_bytes);
        const gathering *in_scratch = gathering_of(&on_gpu->on_gpu, number_of(of, each));
        if (in_scratch)
            fprintf(out, ", .gathered_bytes = %d", in_scratch->identity->type->bytes);
        if (on_gpu->on_gpu.staged & set_of(of, each))
            fprintf(out, ", .staged_bytes = %ld", on_gpu->parameters.all[number_of(of, each)].record.bytes);
        if (gathering_of(made, number_of(of, each)))
            fprintf(out, ", .copies = &%s_pith_p%d_copies_", name, number_of(of, each));
        if (each->role == PITH_ROLE_REDUCER_)
            fprintf(out, ", .elements = %ld, .offset = offsetof(%s_value_, pith_p%d)",
                    each->elements ? each->elements : 1, name, number_of(of, each));
        fputs("},\n", out);
    }
    fputs("    {\"the range\", \"pith_outer_\", PITH_ROLE_VALUE_, .size = sizeof(pith_outer_), .alignment = "
          "8}};\n",
          out);
}

static const char *as_lines(const char *contents)
{
    text lines;
    FILE *out = text_begin(&lines);
    for (size_t length; *contents; contents += length) {
        length = strcspn(contents, "\n");
        length += contents[length] != '\0';
        fprintf(out, "\n        %s", quoted(contents, length));
    }
    return text_end(&lines);
}

static const char *shape_text(const pith_shape_ *of)
{
    return formatted("{%d, %d, %d, %d, %d, %d, %d, %d, %d, %d, %d, %d}", of->rows, of->lanes, of->dense_bytes,
                     of->streamed_bytes, of->in_step, of->has_loops, of->stores_in_loops, of->is_heavy,
                     of->has_records, of->is_strided, of->transposes, of->stores_across);
}

static void put_descriptor(printer *p, const kernel_file *gpu, const device_texts *texts)
{
    const kernel *of = p->kernel, *on_gpu = &gpu->kernels.all[of - p->file->kernels.all];
    const char *name = prefix_of(of),
               *identity = formatted("%d %s %s", gpu->contract, texts->cuda, texts->opencl);
    FILE *out = p->out;
    fputs("#line 1 \"<pith-kernels>\"\n", out);
    const char *cpu_check = launch_check(p, of, formatted("%s_cpu_check_", name));
    const char *gpu_check =
        on_gpu == of ? cpu_check : launch_check(p, on_gpu, formatted("%s_gpu_check_", name));
    parameter_set listed;
    const char *reaches = footprint(p, of, formatted("%s_footprint_", name), &listed);
    put_parameters(out, of, on_gpu, name);
    fprintf(out, "static const pith_size_ %s_sizes_[] = {", name);
    EACH(each, on_gpu->on_gpu.sizes)
        fprintf(out, "{%d, %d, %d, %d}, ", each->parameter, each->offset, each->bytes, each->in_layout);
    fputs("{0}};\n", out);
    fprintf(out, "static const pith_assertion_ %s_assertions_[] = {\n", name);
    EACH(each, texts->assertions)
        fprintf(out, "    {%" PRIu32 "U, %s},\n", each->code, quoted(each->text, strlen(each->text)));
    fprintf(out, "    {0}};\nstatic const pith_kernel_ %s_kernel_ = {\n", name);
    fprintf(out, "    .abi = PITH_ABI_, .name = %s, .entry = \"%s\",\n", quoted(of->name, strlen(of->name)),
            texts->entry);
    fprintf(out, "    .pattern = %d, .rank = %d, .dimensions = %d,\n", of->pattern,
            of->rank < 3 ? of->rank : 3, of->rank);
    fprintf(out, "    .parameter_count = %zu, .parameters = %s_parameters_,\n",
            of->parameters.count + (of->rank > 3), name);
    if (of->reduces)
        fprintf(out, "    PITH_REDUCER_TABLE_(%s),\n", name);
    if (is_ordered(of))
        fprintf(out, "    .sum_up = %s_sum_terms_, .hand_down = %s_hand_to_terms_,\n", name, name);
    fprintf(out, "    .loops = PITH_LOOP_TABLE_(%s), .assertions = %s_assertions_,\n", name, name);
    fprintf(out, "    .cpu_check = %s, .gpu_check = %s,\n", cpu_check, gpu_check);
    fprintf(out, "    .footprint = %s, .listed_views = %" PRIu64 "U,\n", reaches, (uint64_t)listed);
    fprintf(out, "    .cpu_shape = %s, .gpu_shape = %s,\n", shape_text(&of->on_cpu.shape),
            shape_text(&on_gpu->on_gpu.shape));
    if (of->on_cpu.locate)
        fprintf(out, "    .locate = %s_locate_view_,\n", name);
    fprintf(out, "    .size_count = %zu, .sizes = %s_sizes_,\n", on_gpu->on_gpu.sizes.count, name);
    fprintf(out, "    .scatters = %d, .has_one_member = %d,\n", scattered_views(of) != 0,
            of->has_one_member || on_gpu->has_one_member);
    fprintf(out, "    .light = %d,\n    .lanes_differ = %d,\n", of->light, p->file->contract);
    fprintf(out, "    .cpu_private_bytes = %ld, .gpu_private_bytes = %ld,\n",
            of->private_bytes + of->lane_bytes + of->on_cpu.private_bytes, on_gpu->private_bytes);
    fprintf(out, "    .id = %" PRIu64 "U,\n    .contract = %d,\n",
            (uint64_t)XXH3_64bits(identity, strlen(identity)), gpu->contract);
    fprintf(out, "    .cuda =%s,\n    .opencl =%s};\n", as_lines(texts->cuda), as_lines(texts->opencl));
}

/* ---- Launchers ---- */

static const char *launcher_parameters(printer *p, const kernel *of, bool into, const char **arguments)
{
    const char *parameters = "", *fields = "";
    EACH(each, of->parameters) {
        const int k = number_of(of, each);
        const bool is_value = is_among(each->mode, "VALUE FIXED SCRATCH"),
                   reduces = each->role == PITH_ROLE_REDUCER_;
        const char *spelt = each->role == PITH_ROLE_SCRATCH_ ? "pith_index"
                            : is_value || (reduces && !into) ? type_name(p, unqualified(each->type))
                                                             : "pith_view";
        const char *own = formatted("%s %spith_p%d", spelt, is_value ? "" : "*", k);
        *arguments = formatted("%s%s%spith_p%d, ", *arguments, is_value ? "&" : "",
                               each->field ? formatted("pith_views%d.", each->variable->number) : "", k);
        if (each->field) {
            fields = formatted("%s %s;", fields, own);
            if (k + 1 < (int)of->parameters.count && each[1].variable == each->variable)
                continue;
            own = formatted("struct {%s } pith_views%d", fields, each->variable->number);
            fields = "";
        }
        parameters = formatted("%s, %s", parameters, own);
    }
    return parameters;
}

/* `of` is the last of the kernel's versions. */
static void put_launcher(printer *p, const kernel *of, bool into)
{
    const char *arguments = "", *parameters = launcher_parameters(p, of, into, &arguments);
    FILE *out = p->out;
    fprintf(out, "%spith_status %s%s(pith_queue *pith_on, pith_policy pith_over%s) {", line_of(of->where),
            of->name, into ? "_into" : "", parameters);
    if (of->rank > 3)
        fprintf(out, " const pith_outer_ pith_outer = pith_outer_of_(&pith_over, %d);", of->rank);
    fprintf(out, " const void *const pith_arguments[] = {%s%s};", arguments,
            of->rank > 3 ? "&pith_outer" : "0");
    EACH(each, of->parameters) {
        const char *differs = "1", *listed = "";
        EACH(choice, each->choices) {
            differs = formatted("%s && pith_p%d != (%s)%" PRIu64 "UL", differs, number_of(of, each),
                                element_name(p, each), (uint64_t)*choice);
            listed = formatted("%s%s%" PRId64, listed, *listed ? ", " : "", *choice);
        }
        if (*listed)
            fprintf(out, " if (%s) return pith_refuse_choice_(&%s_kernel_, %d, pith_p%d, \"%s\");", differs,
                    prefix_of(of), number_of(of, each), number_of(of, each), listed);
    }
    for (const kernel *version = of - (of->version ? of->version - 1 : 0); version <= of; ++version) {
        const char *matches = "1";
        EACH(each, version->parameters)
            if (each->choices.count > 0 && version < of)
                matches = formatted("%s && pith_p%d == %s", matches, number_of(version, each),
                                    operand(p, each->variable->initial));
        fprintf(out, " if (%s) return pith_launch_%s(&%s_kernel_, pith_on, &pith_over, pith_arguments, %d);",
                matches, scattered_views(version) ? "scattering_" : "", prefix_of(version), into);
    }
    fputs(" }\n", out);
}

char *host_unit(const kernel_file *cpu, const kernel_file *gpu, print_options options,
                const device_texts *texts)
{
    text unit;
    printer p = {CPU, text_begin(&unit), cpu, .options = options};
    fputs("/* Written by pith-kernels; edit the kernel file. */\n", p.out);
    EACH(each, options.defined) /* they have done their work, and may be names in Pith's headers */
        fprintf(p.out, "#undef %s\n", *each);
    fprintf(p.out, "%s#include <pith/detail/host.h>\n%s",
            cpu->contract ? "" : "#include <pith/detail/strict.h>\n", math_header(cpu));
    EACH(each, cpu->kernels) {
        const device_texts *own = &texts[each - cpu->kernels.all];
        p.kernel = each;
        for (p.target = CPU; p.target <= CHECKED; ++p.target)
            put_steps(&p, each);
        p.target = CPU;
        describe(&p, each);
        put_descriptor(&p, gpu, own);
        const bool is_last_version = each + 1 == cpu->kernels.all + cpu->kernels.count ||
                                     each[1].version <= each->version || !each->version;
        for (int into = 0; is_last_version && into <= each->reduces; ++into)
            put_launcher(&p, each, into);
    }
    finish_printer(&p);
    return text_end(&unit);
}
