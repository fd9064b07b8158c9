/* Moving through the tokens. */
#include "parse/parser.h"

enum { MAX_NESTING = 1500 }; /* of statements, operators, types and calls together */

struct parser parser;
struct dialect dialect;
static int nesting;

bool take(const char *spelling)
{
    const bool found = is(parser.at, spelling);
    parser.at += found;
    return found;
}

static _Noreturn void reject_unexpected(const char *wanted)
{
    reject_foreign_word(parser.at);
    if (parser.at->kind == BOUNDARY)
        reject(parser.at - 1, "expected %s at the end of the file", wanted);
    reject(parser.at - 1, "expected %s before '%s'", wanted, text_of(parser.at));
}

const token *expect(const char *spelling)
{
    if (!take(spelling))
        reject_unexpected(formatted("'%s'", spelling));
    return parser.at - 1;
}

const token *expect_name(void)
{
    if (parser.at->kind != WORD)
        reject_unexpected("a name");
    return parser.at++;
}

void descend(void)
{
    if (++nesting > MAX_NESTING)
        reject(parser.at, "statements, operators, types and calls nest more than %d deep", MAX_NESTING);
}

void ascend(void)
{
    --nesting;
}
