#include "analyse/analyse.h"

#include "analyse/passes.h"

void analyse(kernel_file *file)
{
    EACH(each, file->kernels) {
        check_subset(each);
        find_scatters(each);
        if (file->fuses)
            fuse_products(each);
        find_changes(each);
        each->findings = find_accesses(each);
        check_outputs(each);
        check_races(each);
        check_commutes(each);
        find_traits(each);
        find_records(each);
    }
}

static bool have_one_layout(const type *a, const type *b)
{
    if (a->kind != b->kind || size_of(a) != size_of(b) || a->is_unsigned != b->is_unsigned ||
        (a->kind == RECORD && a->record->fields.count != b->record->fields.count))
        return false;
    for (size_t k = 0; a->kind == RECORD && k < a->record->fields.count; ++k) {
        const field *x = &a->record->fields.all[k], *y = &b->record->fields.all[k];
        if (x->offset != y->offset || !have_one_layout(x->type, y->type))
            return false;
    }
    return a->kind != ARRAY || have_one_layout(a->of, b->of);
}

static bool have_one_signature(const kernel *a, const kernel *b)
{
    bool same = a->name == b->name && a->where->symbol == b->where->symbol && a->version == b->version &&
                a->parameters.count == b->parameters.count;
    for (size_t k = 0; same && k < a->parameters.count; ++k) {
        const parameter *x = &a->parameters.all[k], *y = &b->parameters.all[k];
        same =
            x->mode == y->mode && x->rank == y->rank && x->aliased == y->aliased &&
            x->elements == y->elements && x->choices.count == y->choices.count &&
            (x->choices.count == 0 || x->variable->initial->value.bits == y->variable->initial->value.bits) &&
            (x->role == PITH_ROLE_SCRATCH_ ? size_of(x->type) == size_of(y->type)
                                           : have_one_layout(x->type, y->type));
    }
    return same;
}

void reconcile(kernel_file *cpu, kernel_file *gpu)
{
    for (size_t n = 0; n < cpu->kernels.count || n < gpu->kernels.count; ++n) {
        const kernel *named = n < gpu->kernels.count ? &gpu->kernels.all[n] : &cpu->kernels.all[n];
        if (n >= cpu->kernels.count || n >= gpu->kernels.count ||
            !have_one_signature(&cpu->kernels.all[n], named))
            reject(named->where,
                   "from the kernel '%s' on, a CPU and a GPU see different kernels or parameters; keep #if "
                   "within the bodies",
                   named->name);
        EACH(each, named->parameters) {
            parameter *twin = &cpu->kernels.all[n].parameters.all[number_of(named, each)];
            if (each->role == PITH_ROLE_UNUSED_ ||
                (each->role == PITH_ROLE_IN_ && twin->role != PITH_ROLE_UNUSED_))
                each->role = twin->role;
            twin->role = each->role;
        }
    }
}
