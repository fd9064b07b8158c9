#include "harness/memory.h"

#include "harness/parameters.h"

outcome require_bytes(pith_device *device, double bytes)
{
    pith_device_usage usage;
    PITH_TRY(outcome_of(pith_device_get_usage(device, &usage)));
    if (bytes <= (double)usage.available_bytes)
        return DONE;
    const pith_device_info *info = pith_device_describe(device);
    return REFUSAL("needs %s of %s memory, but %s is available", bytes_phrase(bytes).text,
                   info->host_memory ? "host" : info->name, bytes_phrase((double)usage.available_bytes).text);
}

double device_footprint(const problem *p)
{
    double bytes = 0;
    FOR_ARRAYS(k, p, EVERY_ARRAY)
        if (!p->arrays[k].spec->on_host)
            bytes += array_bytes(&p->arrays[k]);
    return bytes;
}

outcome require_room(const problem *p, pith_device *device)
{
    const pith_device_info *info = pith_device_describe(device);
    double on_device = info->host_memory ? 0 : device_footprint(p);
    double on_host = info->is_gpu ? 0 : on_device; /* such a device's own memory is the host's too */
    FOR_ARRAYS(k, p, EVERY_ARRAY) {
        const array *a = &p->arrays[k];
        direction way = a->spec->direction;
        int copies = ((way & INPUT) && !a->before.view) + ((way & OUTPUT) && !a->after.view) +
                     (way == WORK && info->host_memory);
        on_host += copies * array_bytes(a);
    }
    if (require_bytes(pith_host(), on_host) || require_bytes(device, on_device))
        return REFUSAL("%s with %s %s", p->workload->name, parameters_phrase(p).text, last_cause());
    return DONE;
}
