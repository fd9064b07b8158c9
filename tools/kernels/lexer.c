#include "lexer.h"

#include "support.h"

#include <ctype.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char **files;
static size_t file_count;

static int compare_symbols(const void *a, const void *b)
{
    return strcmp(((const symbol *)a)->text, ((const symbol *)b)->text);
}

static symbol *intern_part(const char *spelling, size_t length)
{
    static void *table;
    symbol *fresh = allocate(1, sizeof *fresh);
    fresh->text = memcpy(allocate(length + 1, 1), spelling, length);
    symbol **found = tsearch(fresh, &table, compare_symbols);
    if (!found)
        quit(EXIT_REJECTED, "out of memory");
    return *found;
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
    static const char *const longer[] = {"...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
                                         "!=",  "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (size_t k = 0; k < sizeof longer / sizeof *longer; ++k)
        if (strncmp(at, longer[k], strlen(longer[k])) == 0)
            return strlen(longer[k]);
    return 1;
}

static size_t measure(const char *at, token_kind *kind)
{
    size_t length = 1;
    if (*at == '#') {
        *kind = PRAGMA;
        length = strcspn(at, "\n");
    } else if (*at == '"' || *at == '\'') {
        *kind = *at == '"' ? STRING : NUMBER;
        length = quoted_length(at);
    } else if (isdigit((unsigned char)at[*at == '.'])) {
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

const char *own_header(const char *path, const char *folder)
{
    const char *at = strstr(path, folder);
    for (; at; at = strstr(at + 1, folder)) /* a user's folder may have the same name */
        if (access(formatted("%.*s/pith/detail/abi.h", (int)(at - path), path), F_OK) == 0)
            break;
    return at;
}

/* Reads `# 12 "file" flags` into `place`; false if the directive is something else. */
static bool read_line_marker(const char *directive, token *place)
{
    char *rest;
    const long line = strtol(directive + 1, &rest, 10);
    if (rest == directive + 1 || strncmp(rest, " \"", 2) != 0)
        return false;
    place->line = (int)line - 1; /* the marker's own newline is still to come */
    place->file = intern_part(rest + 2, quoted_length(rest + 1) - 2)->text;
    place->in_dialect = own_header(place->file, "/pith/kernel/") != NULL;

    size_t known = 0;
    while (known < file_count && files[known] != place->file)
        ++known;
    if (known == file_count && place->file[0] != '<') {
        files = extend(files, file_count, sizeof *files);
        files[file_count++] = place->file;
    }
    return true;
}

static void pair_brackets(token *tokens, size_t count)
{
    token **open = allocate(count, sizeof(token *));
    size_t depth = 0;
    for (token *at = tokens; at < tokens + count; ++at) {
        if (is_one_of(at, "( [ {")) {
            open[depth++] = at;
        } else if (is_one_of(at, ") ] }")) {
            if (depth == 0 || !is(open[depth - 1], is(at, ")") ? "(" : is(at, "]") ? "[" : "{"))
                reject(at, "this '%s' closes nothing", at->symbol->text);
            at->partner = open[--depth];
            open[depth]->partner = at;
        }
    }
    if (depth > 0)
        reject(open[depth - 1], "this '%s' is never closed", open[depth - 1]->symbol->text);
}

span tokenize(const char *preprocessed)
{
    const token boundary = {.kind = BOUNDARY, .symbol = intern(""), .file = ""};
    token place = boundary, *tokens = allocate(1, sizeof *tokens);
    size_t count = 0;
    tokens[count++] = boundary;
    for (const char *at = preprocessed; *at;) {
        if (isspace((unsigned char)*at)) {
            place.line += *at++ == '\n';
            continue;
        }
        const size_t length = measure(at, &place.kind);
        if (place.kind != PRAGMA || !read_line_marker(at, &place)) {
            place.symbol = intern_part(at, length);
            tokens = extend(tokens, count, sizeof *tokens);
            tokens[count++] = place;
        }
        at += length;
    }
    tokens = extend(tokens, count, sizeof *tokens);
    tokens[count] = boundary;
    pair_brackets(tokens, count);
    return (span){tokens + 1, tokens + count};
}

bool is(const token *at, const char *spelling)
{
    return strcmp(at->symbol->text, spelling) == 0;
}

bool is_one_of(const token *at, const char *spellings)
{
    const char *wanted = at->symbol->text;
    const size_t length = strlen(wanted);
    for (const char *found = spellings; length > 0 && (found = strstr(found, wanted)); ++found)
        if ((found == spellings || found[-1] == ' ') && (found[length] == ' ' || found[length] == '\0'))
            return true;
    return false;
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
    fprintf(stderr, "%s:%d: error: ", at->file, at->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_REJECTED);
}

/* Undoes a line marker's escapes. */
static char *unescaped(const char *word)
{
    char *plain = formatted("%s", word), *to = plain;
    for (const char *at = word; *at; ++at, ++to) {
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
    for (size_t k = 0; k < file_count && stat(path, &wanted) == 0; ++k)
        if (stat(unescaped(files[k]), &read) == 0 && read.st_dev == wanted.st_dev &&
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
    for (size_t k = 0; k < file_count; ++k) {
        fputs(" \\\n  ", out);
        put_make_word(out, files[k]);
    }
    fputc('\n', out);
    return text_end(&rule);
}
