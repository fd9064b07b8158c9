#include "print/explanation.h"

static void put_remarks(FILE *out, const print_options *options, const kernel *of, const char *device,
                        const plan *made)
{
    remarks all = made->told;
    if (all.count == 0)
        APPEND(all, {of->where, "the body runs as written, and no pass sees a gain"});
    EACH(each, all)
        fprintf(out, "%s:%d: %s%s on a %s: %s\n", unescaped(mapped_path(options, each->where->file)),
                each->where->line, of->name, of->version ? formatted(" (version %d)", of->version) : "",
                device, each->text);
}

char *explanation(const kernel_file *cpu, const kernel_file *gpu, const print_options *options)
{
    text lines;
    FILE *out = text_begin(&lines);
    for (size_t k = 0; k < cpu->kernels.count; ++k) {
        put_remarks(out, options, &cpu->kernels.all[k], "CPU", &cpu->kernels.all[k].on_cpu);
        put_remarks(out, options, &gpu->kernels.all[k], "GPU", &gpu->kernels.all[k].on_gpu);
    }
    return text_end(&lines);
}
