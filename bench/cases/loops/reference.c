#include "cases/loops/reference.h"

#include "peers/loops/openmp.h"

const char *run_reference(const char *name, task *on_host)
{
    for (const routine *found = routines; found->name; found++)
        if (!strcmp(found->name, name))
            return found->run(on_host);
    return "the loop is not in EACH_LOOP";
}
