/* What the parser's files share. It descends recursively, and types each node as it makes it. It reads a
 * declaration at file scope only when a kernel reaches one of its names, so a header may hold anything else.
 * Whatever else is wrong with the file as C, the user's compiler reports afterwards. */
#ifndef PITH_TOOLS_KERNELS_PARSE_PARSER_H
#define PITH_TOOLS_KERNELS_PARSE_PARSER_H

#include "base/declarations.h"
#include "tree/kernel.h"

/* What a name means. One of the last four is set. */
typedef struct binding {
    struct binding *outer;
    const symbol *name;
    bool is_tag;
    const type *type;
    variable *variable;
    node *constant;
    struct helper *helper;
} binding;

/* A function at file scope. */
typedef struct helper {
    const declaration *source; /* its definition, if it has one */
    function *shared;          /* its tree, if every call can use the same one */
    bool is_open;
} helper;

/* A loop, switch or collective around the statement being read. */
typedef struct enclosure {
    const struct enclosure *outer;
    node *statement;
} enclosure;

typedef struct {
    node *statement; /* a LABEL or a GOTO */
    const node *within;
} jump;

extern struct parser {
    const token *at;
    binding *scope, *outside_block;
    function *function; /* NULL at file scope */
    const enclosure *around;
    LIST(jump) jumps;
    bool is_unevaluated; /* in sizeof and its kin */
} parser;

/* What the user's compiler and flags decide. */
extern struct dialect {
    bool char_is_unsigned, enums_are_short, signed_wraps;
} dialect;

/* ---- tokens.c ---- */

bool take(const char *spelling);
const token *expect(const char *spelling);
const token *expect_name(void);

/* Around each recursion. */
void descend(void);
void ascend(void);

/* ---- scope.c ---- */

void open_file_scope(declarations file);
/* NULL if it means nothing here. */
binding *look_up(const symbol *name);
binding *look_up_tag(const symbol *name, bool in_this_block);
binding *bind_name(const token *name, binding meaning);
/* Reads the definition of a struct that so far has only been named, if the file has one. */
void find_definition(const type *of);

typedef struct {
    binding *scope, *outside_block;
} block_mark;

block_mark open_block(void);
void close_block(block_mark mark);

/* A variable of the function being read; a temporary if `name` is NULL. */
variable *declare_variable(const token *name, const type *of);

/* ---- types.c ---- */

typedef struct {
    int alignment;
    bool is_packed, may_alias;
    const char *refusal;
} attributes;

typedef struct {
    const type *type;
    attributes attributes;
    bool is_typedef, is_static, is_extern;
} specifiers;

typedef struct {
    const token *name;       /* or NULL */
    const token *parameters; /* the opening parenthesis, if it declares a function */
    const type *type;
    attributes attributes; /* with those of the specifiers */
} declarator;

bool begins_type(const token *at);
specifiers read_specifiers(void);
declarator read_declarator(specifiers base, bool is_parameter);
const type *read_type_name(void);
bool read_static_assertion(void);
const type *character_type(void);

/* ---- declaration.c ---- */

/* Up to and with its semicolon. In a function, it appends a statement for each variable. */
void read_declaration(nodes *statements);

/* The tree of a helper for one call. Its body is NULL if it has none, or if the call is not evaluated. */
function *instantiate(helper *called, const token *call);

/* Around reading a kernel's parameters. The second reads its body, and returns to where the parser was. */
struct parser open_kernel(const token *name);
function *close_function(const token *body, struct parser outer);

/* C that asserts the layout of each struct that has been read and that has a name at file scope. */
const char *layout_tests(void);
void note_layout(const char *name, const type *of, const token *where);

/* ---- initialiser.c ---- */

/* It may complete the type of an array. */
node *read_initialiser(const type **of);

/* ---- literal.c ---- */

node *read_literal(void);

/* ---- expression.c ---- */

/* Each may give a place. */
node *read_expression(void);
node *read_assignment(void);
node *read_conditional(void);

int64_t read_integer_constant(const char *what);
/* The expression that fills a pair of parentheses or the start of one, only for its type. */
node *read_unevaluated(node *(*read)(void));

/* ---- typing.c: each takes places or values ---- */

node *constant_of(const token *where, const type *of, uint64_t bits);
node *place_of(const token *where, variable *of);
node *value_of(node *operand);
/* As if by assignment. */
node *converted(node *operand, const type *to);
node *cast(node *operand, const type *to);
/* Lets an integer that is given an address become a pointer again. */
void note_address(variable *holder, node *value);
node *truth_of(node *operand);
node *unary(const token *where, operation op, node *operand);
node *binary(const token *where, operation op, node *a, node *b);
node *choice(const token *where, node *test, node *a, node *b);
node *sequence(node *first, node *then);
node *assignment(const token *where, operation op, node *place, node *operand);
node *postfix_step(const token *where, operation op, node *place);
node *address_of(const token *where, node *place);
node *dereference(const token *where, node *pointer);
node *subscript(const token *where, node *a, node *b);
node *member(node *of, const token *name);
/* A place that holds the value until the function returns. */
node *materialised(node *operand);
void require_writable(node *place);
/* Finishes a call. If the order of its arguments could matter, they are evaluated from left to right. */
node *in_order(node *call);

/* ---- call.c ---- */

/* From the opening parenthesis on. */
node *read_call(const token *name);
node *call_helper(const token *where, helper *called, nodes arguments);

/* ---- advice.c ---- */

_Noreturn void reject_unknown(const token *name, bool is_called);
/* Does nothing unless the word belongs to a part of C that kernels lack. */
void reject_foreign_word(const token *at);
void add_known_name(const char *name);

/* ---- print_format.c ---- */

/* Checks a call of printf, and rewrites it in the forms that every device has. */
void make_printf_portable(node *call);

/* ---- statement.c ---- */

node *read_statement(void);
node *read_block(void);
/* The body of `statement`. */
node *read_enclosed(node *statement);
void check_jumps(void);

/* ---- collective.c ---- */

/* NULL if none begins here. */
node *read_collective(void);
extern const char reducer_modes[];
/* Checks that the mode takes the type, and finds a custom reducer's functions. */
reducer make_reducer(const token *mode, span type_name, const type *of, const char *name);

#endif
