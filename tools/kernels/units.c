#include "units.h"

#include "support.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/core/hash.h"

/* What one parameter adds to each of the lists that detail/host.h and detail/gpu.h describe. */
typedef struct {
    const char *declared, *unpacked, *packed, *passed;
} fragments;

static const char *constness(const parameter *of)
{
    return of->role == PITH_ROLE_IN_ ? "const " : "";
}

static fragments host_fragments(const parameter *of, int k)
{
    const char *type = formatted("%s%s", constness(of), of->type);
    fragments made = {.passed = formatted(", pith_p%d", k)};
    if (of->role == PITH_ROLE_REDUCER_) {
        made.passed = formatted(", pith_address(pith_p%d)", k);
    } else if (of->role == PITH_ROLE_VALUE_ || of->role == PITH_ROLE_FIXED_) {
        made.declared = formatted(", const %s pith_p%d", type, k);
        made.unpacked = formatted(", PITH_VALUE_ARGUMENT_(%s, %d)", type, k);
    } else {
        const char *promise = of->aliased ? "" : "PITH_RESTRICT_ ";
        made.declared = formatted(", %s *%spith_p%d", type, promise, k);
        made.unpacked = formatted(", PITH_%s_ARGUMENT_(%s, %d)", is_view(of) ? "VIEW" : "SCRATCH", type, k);
    }
    if (of->rank) {
        made.declared = formatted("%s, const pith_axis_ *restrict pith_axes%d", made.declared, k);
        made.unpacked = formatted("%s, pith_work->arguments[%d].axes", made.unpacked, k);
        made.passed =
            formatted("%s, pith_layout_of__rank%d(pith_axes%d, PITH_CHECKED_)", made.passed, of->rank, k);
    }
    return made;
}

static int fixed_before(const parameter *of, int k)
{
    int count = 0;
    for (const parameter *earlier = of - k; earlier < of; ++earlier)
        count += earlier->role == PITH_ROLE_FIXED_;
    return count;
}

static fragments gpu_fragments(const parameter *of, int k)
{
    fragments made = {.packed = formatted(" pith_index pith_p%d;", k)};
    if (of->role == PITH_ROLE_FIXED_) {
        made.packed = NULL;
        made.passed = formatted(", (%s)pith_k_fixed%d_", of->type, fixed_before(of, k));
    } else if (of->role == PITH_ROLE_VALUE_) {
        made.packed = formatted(" %s pith_p%d;", strcmp(of->type, "bool") == 0 ? "uint8_t" : of->type, k);
        made.passed = formatted(", pith_packed.pith_p%d", k);
    } else if (of->role == PITH_ROLE_SCRATCH_) {
        made.passed = formatted(", PITH_PIECE_(%s, pith_p%d)", of->type, k);
    } else if (of->role == PITH_ROLE_REDUCER_) {
        made.declared = formatted(", PITH_GLOBAL char *pith_p%d", k);
        made.passed = formatted(", pith_address(pith_p%d)", k);
    } else {
        const char *promise = of->aliased                 ? ""
                              : of->role == PITH_ROLE_IN_ ? "PITH_RESTRICT_ "
                                                          : "PITH_UNSHARED_ ";
        made.declared = formatted(", PITH_GLOBAL %schar *%spith_p%d", constness(of), promise, k);
        made.passed = formatted(", PITH_BUFFER_(%s%s, pith_p%d)", constness(of), of->type, k);
    }
    if (of->rank) {
        made.packed = formatted("%s pith_axis_ pith_axes%d[%d];", made.packed, k, of->rank);
        made.passed =
            formatted("%s, pith_layout_of__rank%d(pith_packed.pith_axes%d, false)", made.passed, of->rank, k);
    }
    return made;
}

static const char *joined(const char *list, const char *more)
{
    return more ? formatted("%s%s", list, more) : list;
}

static void describe(FILE *out, const kernel *described, fragments (*fragments_of)(const parameter *, int))
{
    static const char *const indices[] = {"", "k", "j, k", "i, j, k"};
    fragments lists = {"", "", "", ""};
    const char *reducers = "";
    for (int k = 0; k < described->parameter_count; ++k) {
        const parameter *each = &described->parameters[k];
        const fragments more = fragments_of(each, k);
        lists = (fragments){joined(lists.declared, more.declared), joined(lists.unpacked, more.unpacked),
                            joined(lists.packed, more.packed), joined(lists.passed, more.passed)};
        if (each->role == PITH_ROLE_REDUCER_)
            reducers = formatted("%s pith_each(%s, %s, pith_p%d)", reducers, each->mode, each->type, k);
    }
    fprintf(out, "\n#define PITH_K_(pith_suffix) %s##pith_suffix\n", described->name);
    fprintf(out, "#define PITH_K_PATTERN_ %d\n", (int)described->pattern + 1);
    fprintf(out, "#define PITH_K_RANK_ %d\n", described->rank);
    fprintf(out, "#define PITH_K_LIGHT_ %d\n", described->light);
    fprintf(out, "#define PITH_K_INDICES_(i, j, k) %s%s\n", indices[described->rank],
            described->pattern == PITH_PATTERN_SCAN_ ? ", false" : "");
    fprintf(out, "#define PITH_K_PARAMETERS_ %s\n", lists.declared);
    fprintf(out, "#define PITH_K_UNPACK_ %s\n", lists.unpacked);
    fprintf(out, "#define PITH_K_PACKED_ %s\n", lists.packed);
    fprintf(out, "#define PITH_K_ARGUMENTS_(pith_address) %s\n", lists.passed);
    if (described->reduces)
        fprintf(out, "#define PITH_K_REDUCERS_(pith_each) %s\n", reducers);
}

char *gpu_unit(const kernel_file *file)
{
    text unit;
    FILE *out = text_begin(&unit);
    fprintf(out, "#include <pith/detail/gpu.h>\n#include \"%s\"\n", file->path);
    for (size_t k = 0; k < file->kernel_count; ++k) {
        describe(out, &file->kernels[k], gpu_fragments);
        fputs("#include <pith/detail/gpu_kernel.h>\n", out);
    }
    return text_end(&unit);
}

static void put_string(FILE *out, const char *contents)
{
    fputc('"', out);
    for (const char *at = contents; *at; ++at) {
        if (*at == '\n')
            fputs(at[1] ? "\\n\"\n        \"" : "\\n", out);
        else if (strchr("\"\\?", *at))
            fprintf(out, "\\%c", *at);
        else if (*at < ' ' || *at > '~')
            fprintf(out, "\\%03o", (unsigned char)*at);
        else
            fputc(*at, out);
    }
    fputc('"', out);
}

static void put_parameters(FILE *out, const kernel *of)
{
    const char *value_bytes = "0";
    fprintf(out, "static const pith_parameter_ %s_parameters_[] = {\n", of->name);
    for (int k = 0; k < of->parameter_count; ++k) {
        const parameter *each = &of->parameters[k];
        const bool reduces = each->role == PITH_ROLE_REDUCER_;
        fprintf(out, "    PITH_PARAMETER_(\"%s\", %s, %s, %d, %d, %d, %d, %d, %s),\n", each->name,
                reduces ? "REDUCER" : each->mode, each->type, each->rank, each->aliased, each->pace,
                each->overwritten, each->at_index,
                reduces ? formatted("offsetof(%s_value_, pith_p%d)", of->name, k) : "0");
        if (each->role == PITH_ROLE_VALUE_)
            value_bytes = formatted("%s + sizeof(%s)", value_bytes, each->type);
    }
    fputs("    {0}};\n", out);
    fprintf(out, "_Static_assert(%s <= PITH_MAX_VALUE_BYTES_, \"the VALUE parameters of %s pass 3 KiB\");\n",
            value_bytes, of->name);
}

static void put_descriptor(FILE *out, const kernel_file *cpu, const kernel_file *gpu, size_t number)
{
    const kernel *of = &gpu->kernels[number], *on_cpu = &cpu->kernels[number];
    const bool contract = gpu->contract;
    const char *name = of->name;
    fprintf(out, "static const pith_assertion_ %s_assertions_[] = {\n", name);
    for (size_t k = 0; k < of->assertion_count; ++k) {
        fprintf(out, "    {%" PRIu32 "U, ", of->assertions[k].code);
        put_string(out, of->assertions[k].text);
        fputs("},\n", out);
    }
    fputs("    {0}};\n", out);

    const char *identity = formatted("%d %s %s", contract, of->cuda, of->opencl);
    fprintf(out, "static const pith_kernel_ %s_kernel_ = {\n    .abi = PITH_ABI_,\n    .name = \"%s\",\n",
            name, name);
    fprintf(out, "    .pattern = (pith_pattern_)%d,\n    .rank = %d,\n", (int)of->pattern, of->rank);
    fprintf(out, "    .parameter_count = %d,\n    .parameters = %s_parameters_,\n", of->parameter_count,
            name);
    if (of->reduces)
        fprintf(out, "    PITH_REDUCER_TABLE_(%s),\n", name);
    fprintf(out, "    .loops = PITH_LOOP_TABLE_(%s),\n    .assertions = %s_assertions_,\n", name, name);
    fprintf(out, "    .light = %d,\n    .lanes_differ = %d,\n", on_cpu->light,
            cpu->contract || on_cpu->calls_libmvec);
    fprintf(out, "    .has_atomics = %d,\n", on_cpu->has_atomics);
    fprintf(out, "    .cpu_private_bytes = %ld,\n    .gpu_private_bytes = %ld,\n", on_cpu->private_bytes,
            of->private_bytes);
    fprintf(out, "    .id = %" PRIu64 "U,\n    .contract = %d,\n    .cuda = ",
            (uint64_t)XXH3_64bits(identity, strlen(identity)), contract);
    put_string(out, of->cuda);
    fputs(",\n    .opencl = ", out);
    put_string(out, of->opencl);
    fputs("};\n", out);
}

static void put_launcher(FILE *out, const kernel *of, bool into)
{
    const char *arguments = "";
    fprintf(out, "pith_status %s%s(pith_queue *pith_on, pith_policy pith_over", of->name,
            into ? "_into" : "");
    for (int k = 0; k < of->parameter_count; ++k) {
        const parameter *each = &of->parameters[k];
        const bool reduces = each->role == PITH_ROLE_REDUCER_, by_pointer = reduces || is_view(each);
        const char *type = each->role == PITH_ROLE_SCRATCH_ ? "pith_index" : each->type;
        fprintf(out, ", %s %spith_p%d", is_view(each) || (reduces && into) ? "pith_view" : type,
                by_pointer ? "*" : "", k);
        arguments = formatted("%s%spith_p%d, ", arguments, by_pointer ? "" : "&", k);
    }
    fprintf(out, ")\n{\n    const void *const pith_arguments[] = {%sNULL};\n", arguments);
    fprintf(out, "    return pith_launch_(&%s_kernel_, pith_on, &pith_over, pith_arguments, %d);\n}\n",
            of->name, into);
}

char *host_unit(const kernel_file *file, const kernel_file *gpu)
{
    text unit;
    FILE *out = text_begin(&unit);
    fprintf(
        out,
        "/* Written by pith-kernels; edit the file that it includes. */\n%s#include <pith/detail/host.h>\n",
        file->contract ? "" : "#include <pith/detail/strict.h>\n");
    fprintf(out, "#include \"%s\"\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n", file->path);
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each) {
        describe(out, each, host_fragments);
        fputs("#include <pith/detail/host_kernel.h>\n", out);
        put_parameters(out, each);
        put_descriptor(out, file, gpu, (size_t)(each - file->kernels));
        put_launcher(out, each, false);
        if (each->reduces)
            put_launcher(out, each, true);
    }
    return text_end(&unit);
}
