/* The library's side of the checks that pith-kernels generates for a kernel's subscripts. */
#include "runtime/core/launch.h"

void pith_gather_facts(const pith_launch *launch, pith_launch_facts_ *facts)
{
    const pith_kernel_ *kernel = launch->kernel;
    facts->kernel = kernel;
    facts->arguments = launch->arguments;
    facts->begin = launch->domain.box.begin;
    facts->end = launch->domain.box.end;
    for (int k = 0; k < kernel->parameter_count; ++k) {
        const pith_parameter_ *declared = &kernel->parameters[k];
        const pith_view *view = pith_view_argument(launch, k);
        facts->axes[k] = view ? view->axes : NULL;
        facts->held[k] = view ? view->held : NULL;
        facts->bytes[k] =
            view ? view->bytes
                 : declared->size * (declared->role == PITH_ROLE_SCRATCH_ ? pith_scratch_count(launch, k)
                                                                          : declared->elements);
    }
}

pith_status pith_check_subscripts(const pith_device *device, const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    pith_launch_check_ *check = device->backend->open_queue ? kernel->gpu_check : kernel->cpu_check;
    if (!check || launch->domain.count == 0)
        return PITH_OK;
    pith_launch_facts_ facts;
    pith_gather_facts(launch, &facts);
    return check(&facts);
}

pith_status pith_refuse_subscript_(const pith_launch_facts_ *launch, int k, int dimension, pith_index reached,
                                   const char *site)
{
    const pith_parameter_ *declared = &launch->kernel->parameters[k];
    const pith_view *view = launch->axes[k] ? launch->arguments[k] : NULL;
    if (view && dimension >= 0 && view->is_part)
        return pith_refuse("%s: the range reaches index %ld in dimension %d of '%s', but the view '%s' holds "
                           "only [%ld, %ld) there",
                           site, reached, dimension, declared->name, view->info.label,
                           view->held[dimension].first,
                           view->held[dimension].first + view->held[dimension].count);
    if (view && dimension >= 0)
        return pith_refuse("%s: the range reaches index %ld in dimension %d of '%s', but the view '%s' has "
                           "an extent of %ld there",
                           site, reached, dimension, declared->name, view->info.label,
                           view->axes[dimension].extent_);
    return pith_refuse("%s: the range reaches %s[%ld], but the %s '%s' has %ld elements", site,
                       declared->name, (reached - (reached < 0 ? declared->size - 1 : 0)) / declared->size,
                       view                                   ? "view"
                       : declared->role == PITH_ROLE_SCRATCH_ ? "scratch"
                                                              : "reducer",
                       view ? view->info.label : declared->name,
                       view ? view->info.count : launch->bytes[k] / declared->size);
}

pith_status pith_refuse_race_(const pith_launch_facts_ *launch, int k, int dimension, pith_index first,
                              pith_index distance, const char *write, const char *read)
{
    const pith_view *view = launch->arguments[k];
    return pith_refuse("%s: iterations %ld and %ld of dimension %d race: one writes an element of '%s' (view "
                       "'%s') that the other reads at %s; "
                       "use an atomic, a reducer or a second view",
                       write, first, first + distance, dimension, launch->kernel->parameters[k].name,
                       view->info.label, read);
}

pith_status pith_refuse_choice_(const pith_kernel_ *kernel, int k, pith_index given, const char *choices)
{
    return pith_refuse("%s: '%s' is %ld, which is not ONE_OF(%s)", kernel->name, kernel->parameters[k].name,
                       given, choices);
}
