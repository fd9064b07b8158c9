/* What each name means, in a block and at file scope. */
#include "parse/parser.h"

typedef struct file_name {
    const declaration *file; /* the first declaration of the file that this is about */
    LIST(declaration *) sources;
    binding *meaning, *tag;
} file_name;

static const declaration *current_file;

static file_name *in_file(const symbol *name)
{
    if (!name->in_file || name->in_file->file != current_file)
        intern(name->text)->in_file = NEW(file_name, .file = current_file);
    return name->in_file;
}

void open_file_scope(declarations file)
{
    current_file = file.all;
    parser = (struct parser){0};
    EACH(each, file) {
        for (size_t k = 0; k < each->name_count; ++k) {
            file_name *name = in_file(each->names[k]->symbol);
            if (!each->function) {
                APPEND(name->sources, each);
            } else if (!name->meaning || each->body) {
                name->meaning = NEW(binding, .helper = NEW(helper, .source = each));
                if (each->function->in_library)
                    add_known_name(text_of(each->function));
            }
        }
    }
}

static file_name *read_sources(const symbol *name)
{
    file_name *known = in_file(name);
    EACH(each, known->sources) {
        if ((*each)->parsed)
            continue;
        const struct parser outer = parser;
        (*each)->parsed = true;
        parser = (struct parser){.at = (*each)->tokens.first};
        descend();
        read_declaration(NULL);
        ascend();
        parser = outer;
    }
    return known;
}

static binding *in_blocks(const symbol *name, bool is_tag, const binding *end)
{
    for (binding *each = parser.scope; each != end; each = each->outer)
        if (each->name == name && each->is_tag == is_tag)
            return each;
    return NULL;
}

binding *look_up(const symbol *name)
{
    binding *found = in_blocks(name, false, NULL);
    return found ? found : read_sources(name)->meaning;
}

/* A struct's definition waits for find_definition, since it may name the typedef that is being read. */
binding *look_up_tag(const symbol *name, bool in_this_block)
{
    if (in_this_block && parser.function)
        return in_blocks(name, true, parser.outside_block);
    binding *found = in_blocks(name, true, NULL);
    return found                                          ? found
           : parser.function || is(parser.at - 2, "enum") ? read_sources(name)->tag
                                                          : in_file(name)->tag;
}

void find_definition(const type *of)
{
    while (of->of)
        of = of->of;
    if (of->kind == RECORD && !of->record->is_complete && of->record->tag)
        read_sources(of->record->tag->symbol);
}

binding *bind_name(const token *name, binding meaning)
{
    binding *made = memcpy(allocate(1, sizeof meaning), &meaning, sizeof meaning);
    made->name = name->symbol;
    made->outer = parser.scope;
    if (parser.function)
        parser.scope = made;
    else
        *(meaning.is_tag ? &in_file(name->symbol)->tag : &in_file(name->symbol)->meaning) = made;
    return made;
}

block_mark open_block(void)
{
    const block_mark mark = {parser.scope, parser.outside_block};
    parser.outside_block = parser.scope;
    return mark;
}

void close_block(block_mark mark)
{
    parser.scope = mark.scope;
    parser.outside_block = mark.outside_block;
}

variable *declare_variable(const token *name, const type *of)
{
    variable *made = NEW(variable, name, of, .number = (int)parser.function->all.count);
    APPEND(parser.function->all, made);
    if (name)
        bind_name(name, (binding){.variable = made});
    else
        APPEND(parser.function->temporaries, made);
    return made;
}
