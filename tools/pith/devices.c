/* pith devices */
#include "backends.h"
#include "commands.h"
#include "harness/result_json.h"
#include "support/claims.h"
#include "support/document.h"

static json_t *device_json(const pith_device_info *d)
{
    /* clang-format off */
    return json_pack("{ss ss so so sb si sI sI si si sI}",
        "name", d->name,
        "backend", d->backend,
        "model", text_json(d->model),
        "target", text_json(d->target),
        "is_gpu", d->is_gpu,
        "compute_units", d->compute_units,
        "memory_bytes", (json_int_t)d->memory_bytes,
        "cache_bytes", (json_int_t)d->cache_bytes,
        "max_team_size", d->max_team_size,
        "max_vector_length", d->max_vector_length,
        "scratch_bytes", (json_int_t)d->scratch_bytes);
    /* clang-format on */
}

static outcome report_devices(const device_set *set, const char *json_path)
{
    pith_device *chosen;
    const char *default_name = pith_device_open(NULL, &chosen) ? NULL : pith_device_describe(chosen)->name;
    if (!replaces_table(json_path)) {
        print_devices(set, "absent");
        printf("\nThe default is %s%s\n",
               default_name ? "" : "unusable: ", default_name ? default_name : pith_error_message());
    }
    json_t *list = json_array();
    for (int k = 0; k < set->count; k++)
        json_array_append_new(list, device_json(pith_device_describe(set->devices[k])));
    json_t *members = json_pack("{so ss? so sO}", "machine", machine_json(), "default", default_name,
                                "devices", list, "absent", set->absent);
    pith_device_close(chosen);
    return write_document(json_path, members);
}

static outcome show_devices(const arguments *given)
{
    const char *json_path = last_value(given, &json_option);
    PITH_SCOPED(device_set) set = {0};
    PITH_TRY(claim_output("--json", json_path));
    PITH_TRY(open_devices(given, EVERY_DEVICE, &set));
    return report_devices(&set, json_path);
}

const command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "Lists the devices present, and says why each absent back end is absent",
    .options = {&backend_option, &threads_option, &json_option},
    .examples = "  pith devices\n"
                "  pith devices --backend cuda --json -\n",
    .run = show_devices,
};
