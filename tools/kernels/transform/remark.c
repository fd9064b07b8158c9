#include "transform/passes.h"

void remark(remarks *to, const token *where, const char *said)
{
    EACH(each, *to)
        if (each->where->file == where->file && each->where->line == where->line &&
            strcmp(each->text, said) == 0)
            return;
    APPEND(*to, {where, said});
}
