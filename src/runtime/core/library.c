#include "runtime/core/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

pith_status pith_load_library(const char *path, const char *const *names, void *table)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return pith_fail(PITH_ERROR_UNAVAILABLE, "%s", dlerror());
    for (size_t k = 0; names[k]; ++k) {
        void *function = dlsym(library, names[k]);
        if (!function) {
            dlclose(library);
            return pith_fail(PITH_ERROR_UNAVAILABLE, "%s is too old: it lacks %s", path, names[k]);
        }
        memcpy((char *)table + k * sizeof function, &function, sizeof function);
    }
    return PITH_OK;
}

void pith_keep_outcome(pith_outcome *outcome, pith_status status)
{
    outcome->status = status;
    snprintf(outcome->message, sizeof outcome->message, "%s", status ? pith_error_message() : "");
}

pith_status pith_repeat_outcome(const pith_outcome *outcome)
{
    return outcome->status ? pith_fail(outcome->status, "%s", outcome->message) : PITH_OK;
}
