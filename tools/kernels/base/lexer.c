#include "base/lexer.h"

#include "runtime/core/hash.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name;
    bool in_library;
} source_file;

static LIST(source_file) files;

static symbol *intern_part(const char *spelling, size_t length)
{
    static symbol *table[1 << 14];
    symbol **link = &table[XXH3_64bits(spelling, length) % (1 << 14)];
    while (*link && (strncmp((*link)->text, spelling, length) != 0 || (*link)->text[length]))
        link = &(*link)->next;
    if (!*link)
        *link = NEW(symbol, .text = memcpy(allocate(length + 1, 1), spelling, length));
    return *link;
}

symbol *intern(const char *spelling)
{
    return intern_part(spelling, strlen(spelling));
}

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '\\' || (unsigned char)c > 127;
}

static size_t quoted_length(const char *at)
{
    size_t length = 1;
    while (at[length] && at[length] != '\n' && at[length] != at[0])
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == at[0]);
}

static size_t punctuation_length(const char *at)
{
    static const char longer[] =
        "... <<= >>= -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= <: :> <% %>";
    for (size_t length = 3; length > 1 && ispunct((unsigned char)at[1]); --length) {
        char start[4] = {at[0], at[1], (char)(length > 2 ? at[2] : 0)};
        if (strlen(start) == length && !strchr(start, ' ') && is_among(start, longer))
            return length;
    }
    return 1;
}

static size_t measure(const char *at, token_kind *kind)
{
    size_t length = starts_with(at, "u8") ? 2 : *at == 'L' || *at == 'u' || *at == 'U';
    if (at[length] == '"' || at[length] == '\'') {
        *kind = at[length] == '"' ? STRING : CHARACTER;
        return length + quoted_length(at + length);
    }
    length = 1;
    if (isdigit((unsigned char)at[*at == '.'])) {
        *kind = NUMBER;
        while (in_word(at[length]) || at[length] == '.' ||
               ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1])))
            ++length;
    } else if (in_word(*at)) {
        *kind = WORD;
        while (in_word(at[length]))
            ++length;
    } else {
        *kind = PUNCTUATION;
        length = punctuation_length(at);
    }
    return length;
}

static symbol *without_digraph(symbol *spelt)
{
    static const char digraphs[] = "<: :> <% %>", meanings[] = "[]{}";
    return is_among(spelt->text, digraphs)
               ? intern_part(meanings + (strstr(digraphs, spelt->text) - digraphs) / 3, 1)
               : spelt;
}

const char *own_header(const char *path)
{
    for (const char *at = strstr(path, "pith/"); at; at = strstr(at + 1, "pith/")) {
        const char *folder = unescaped(formatted("%.*spith", (int)(at - path), path));
        if (access(formatted("%s/detail/abi.h", folder), F_OK) ==
            0) /* a user's folder may have the same name */
            return at;
    }
    return NULL;
}

/* Reads `# 12 "file" flags` into `place`; false if the directive is something else. */
static bool read_line_marker(const char *directive, token *place)
{
    char *rest;
    const long line = strtol(directive + 1, &rest, 10);
    if (rest == directive + 1 || !starts_with(rest, " \"") || quoted_length(rest + 1) < 2)
        return false;
    place->line = (int)(line % (1 << 30)) - 1; /* the marker's own newline is still to come */
    place->file = intern_part(rest + 2, quoted_length(rest + 1) - 2)->text;
    place->in_system = strchr(rest + 1 + quoted_length(rest + 1), '3') != NULL;

    size_t known = 0;
    while (known < files.count && files.all[known].name != place->file)
        ++known;
    if (known == files.count)
        APPEND(files, {place->file, own_header(place->file) != NULL});
    place->in_library = files.all[known].in_library;
    return true;
}

typedef struct packing {
    const struct packing *outer;
    int bytes;
    const char *label;
} packing;

/* pack(n), pack(), pack(push [, label] [, n]) or pack(pop [, label]). */
static void read_pack(char *arguments, token *place, const packing **pushed)
{
    const char *first = strtok_r(arguments, "(), \t", &arguments), *label = NULL, *bytes = NULL;
    for (const char *word = first; word; word = strtok_r(NULL, "(), \t", &arguments))
        *(isdigit((unsigned char)*word) ? &bytes : &label) = word;
    if (!first) {
        place->pack = 0;
    } else if (is_among(first, "push")) {
        *pushed = NEW(packing, *pushed, place->pack, label);
    } else if (is_among(first, "pop")) {
        for (bool found = false; *pushed && !found; *pushed = (*pushed)->outer) {
            found = label == first || (label && (*pushed)->label && strcmp((*pushed)->label, label) == 0);
            place->pack = (*pushed)->bytes;
        }
    } else if (!bytes && !is_among(first, "show")) {
        place->pack = -1; /* a macro, which some compilers expand here and others do not */
    }
    if (bytes && is_among(bytes, "0 1 2 4 8 16"))
        place->pack = (int)strtol(bytes, NULL, 10);
}

static void read_directive(char *directive, token *place, const packing **pushed)
{
    if (read_line_marker(directive, place) || !starts_with(directive, "#pragma "))
        return;
    if (starts_with(directive, "#pragma pack"))
        read_pack(directive + strlen("#pragma pack"), place, pushed);
    else if (starts_with(directive, "#pragma scalar_storage_order") ||
             starts_with(directive, "#pragma ms_struct"))
        place->pack = strstr(directive, "default") || strstr(directive, "off") ? 0 : -1;
    else
        place->pragmas = formatted("%.1000s%s\n", place->pragmas ? place->pragmas : "", directive);
}

static void pair_brackets(token *tokens, size_t count)
{
    token *open[MAX_BRACKETS];
    size_t depth = 0;
    for (token *at = tokens; at < tokens + count; ++at) {
        if (at->kind == PUNCTUATION && is_one_of(at, "( [ {")) {
            if (depth == MAX_BRACKETS)
                reject(at, "brackets nest more than %d deep; use variables or helpers for the parts",
                       MAX_BRACKETS);
            open[depth++] = at;
        } else if (at->kind == PUNCTUATION && is_one_of(at, ") ] }")) {
            if (depth == 0 || !is(open[depth - 1], is(at, ")") ? "(" : is(at, "]") ? "[" : "{"))
                reject(at, "this '%s' closes nothing", text_of(at));
            at->partner = open[--depth];
            open[depth]->partner = at;
        }
    }
    if (depth > 0)
        reject(open[depth - 1], "this '%s' is never closed", text_of(open[depth - 1]));
}

span tokenize(const char *preprocessed)
{
    token place = {.kind = BOUNDARY, .symbol = intern(""), .file = ""};
    const packing *pushed = NULL;
    LIST(token) tokens = {0};
    APPEND(tokens, place);
    for (const char *at = preprocessed; *at;) {
        size_t length = 1;
        if (isspace((unsigned char)*at)) {
            place.line += *at == '\n';
        } else if (*at == '#') {
            length = strcspn(at, "\n");
            read_directive(memcpy(allocate(length + 1, 1), at, length), &place, &pushed);
        } else {
            length = measure(at, &place.kind);
            place.symbol = intern_part(at, length);
            if (place.kind == PUNCTUATION && length == 2)
                place.symbol = without_digraph(place.symbol);
            APPEND(tokens, place);
            place.pragmas = NULL;
        }
        at += length;
    }
    pair_brackets(tokens.all, tokens.count);
    APPEND(tokens, {BOUNDARY, intern(""), place.file, .line = place.line});
    return (span){tokens.all + 1, tokens.all + tokens.count - 1};
}

bool is(const token *at, const char *spelling)
{
    return strcmp(at->symbol->text, spelling) == 0;
}

bool is_one_of(const token *at, const char *spellings)
{
    return is_among(text_of(at), spellings);
}

const token *skip(const token *at)
{
    return (at->partner && at->partner > at ? at->partner : at) + 1;
}

span next_item(span *list)
{
    span item = {list->first, list->first};
    while (item.end < list->end && !is(item.end, ","))
        item.end = skip(item.end);
    list->first = item.end + (item.end < list->end);
    return item;
}

span inside(const token *opening)
{
    return (span){opening + 1, opening->partner};
}

char *spell(span tokens)
{
    text spelling;
    FILE *out = text_begin(&spelling);
    for (const token *at = tokens.first; at < tokens.end; ++at)
        fprintf(out, "%s%s", at > tokens.first ? " " : "", at->symbol->text);
    return text_end(&spelling);
}

void reject(const token *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: error: ", unescaped(at->file), at->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_REJECTED);
}

char *unescaped(const char *file)
{
    char *plain = formatted("%s", file), *to = plain;
    for (const char *at = file; *at; ++at, ++to) {
        *to = *at;
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            *to = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
            at += 3;
        }
    }
    *to = '\0';
    return plain;
}

bool was_read(const char *path)
{
    struct stat wanted, read;
    for (size_t k = 0; k < files.count && stat(path, &wanted) == 0; ++k)
        if (stat(unescaped(files.all[k].name), &read) == 0 && read.st_dev == wanted.st_dev &&
            read.st_ino == wanted.st_ino)
            return true;
    return false;
}

static void put_make_word(FILE *out, const char *word)
{
    for (const char *at = unescaped(word); *at; ++at) {
        if (*at == ' ' || *at == '#' || *at == '$')
            fputc(*at == '$' ? '$' : '\\', out);
        fputc(*at, out);
    }
}

char *dependency_rule(const char *target)
{
    text rule;
    FILE *out = text_begin(&rule);
    put_make_word(out, target);
    fputc(':', out);
    for (size_t k = 0; k < files.count; ++k) {
        if (files.all[k].name[0] == '<')
            continue;
        fputs(" \\\n  ", out);
        put_make_word(out, files.all[k].name);
    }
    fputc('\n', out);
    return text_end(&rule);
}
