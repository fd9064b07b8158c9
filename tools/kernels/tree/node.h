/* The typed tree of a kernel and its helpers. Every conversion and every read of memory is a node, and
 * constants are folded. A helper that takes or returns a pointer has a tree for each call, so that each has
 * its own regions. */
#ifndef PITH_TOOLS_KERNELS_TREE_NODE_H
#define PITH_TOOLS_KERNELS_TREE_NODE_H

#include "tree/scalar.h"

typedef enum {
    /* Places */
    VARIABLE,    /* variable */
    DEREFERENCE, /* *a */
    FIELD,       /* a.field, which is a value if a is */
    ELEMENT,     /* a[b] of an array, likewise */
    AT,          /* PITH_AT: the pointer a, its layout b, the indices in list, and text to name the view */

    /* Values */
    CONSTANT,  /* value; of a pointer, NULL */
    TEXT,      /* a string literal: text, whose type gives its length */
    AGGREGATE, /* list, by element or field; what is NULL or missing is zero */
    LOAD,      /* what the place a holds */
    ADDRESS,   /* of the place a, or of its first element if the type says so */
    CONVERT,   /* a */
    UNARY,     /* op a */
    BINARY,    /* a op b; in pointer arithmetic, a is the pointer */
    CHOICE,    /* a ? b : c */
    SEQUENCE,  /* a, b */
    ASSIGN,    /* a op= b, worked out in b's type unless a is a pointer or op a shift */
    CALL,      /* function(list) */
    INTRINSIC, /* text(list), which each target's headers supply */

    /* Statements, besides any expression */
    BLOCK,   /* list */
    DECLARE, /* variable = a */
    IF,      /* if (a) b else c */
    LOOP,    /* for (; a; c) b, with the pragmas in text; a pass may name its own counter, the variable */
    SWITCH,  /* switch (a) b */
    CASE,    /* case a:, or default: */
    LABEL,   /* text: */
    GOTO,    /* text */
    BREAK,
    CONTINUE,
    RETURN,     /* a */
    COLLECTIVE, /* collective, on the team a, with the body b */
} node_kind;

typedef struct node node;
typedef LIST(node *) nodes;

typedef struct variable {
    const token *name; /* NULL for a temporary */
    const type *type;
    int number; /* among its function's variables */
    int alignment;
    bool is_table; /* static and const */
    bool is_added; /* by a pass, so its name may not be unique */
    bool address_taken;
    bool is_changed;     /* after its initial value, perhaps through a pointer; find_changes sets it */
    node *initial;       /* of a table, and of any other constant */
    const char *refusal; /* for one at file scope that a kernel cannot use */
    const char *advice;  /* for whoever assigns to this parameter of a kernel, or to its elements */
    region *held;        /* of an integer: what the address in it points into */
} variable;

typedef LIST(variable *) variables;

typedef struct function {
    const token *name;
    const type *result;
    const char *role; /* of one that a pass has derived from a kernel's body */
    variables parameters, temporaries;
    variables all; /* those, and the ones that it declares */
    node *body;
    bool has_labels, has_goto;
    bool is_impure;     /* a call may do more than give a result */
    bool takes_context; /* on a GPU: where failed assertions and scattered terms go */
    long weight;        /* nodes, with every call inlined */
    int depth;          /* of that tree */
} function;

/* How a reducer starts and joins. */
typedef struct {
    const char *mode; /* SUM and so on */
    const type *type;
    function *identity, *join; /* of a CUSTOM one */
} reducer;

/* Whether the order of its terms can change its bits. A minimum of reals keeps the first of two zeros. */
static inline bool shows_order(const reducer *of)
{
    return has_reals(of->type) && !is_own_struct(of->type, "pith_loc_");
}

typedef enum { SHARE, SHARE_UNROLLED, STREAM, REDUCE, SCAN, SINGLE, JOIN, BROADCAST } collective_kind;

/* A pointer that a loop's index moves by so many bytes a turn. */
typedef struct {
    node *pointer;
    long bytes;
    int track; /* from 1, if the loop around keeps where its last turn's walk began */
} walk_through_view;

/* A reducer of the league to which a shared loop adds its terms in one order. */
typedef struct {
    variable *pointer;
    reducer reducer;
    long elements;
} league_terms;

/* What a team's members, or a member's lanes, do together. The node's list holds those that it has of the
 * bounds, the place of the value, and the rank that broadcasts. */
typedef struct {
    collective_kind kind;
    bool among_lanes;
    variable *index, *last;
    reducer reducer;
    node *begin, *end, *place, *source;
    LIST(league_terms) of_league;
    LIST(walk_through_view) fetched; /* on a CPU */
    bool unrolls;                    /* on a GPU */
} collective;

struct node {
    node_kind kind;
    const token *where;
    const type *type; /* NULL for a statement */
    region *place;    /* where it lies, if it is a place */
    node *a, *b, *c;
    nodes list;
    operation op;
    scalar value;
    const char *text;
    variable *variable;
    const field *field;
    function *function;
    collective *collective;
    int tracks;      /* of a LOOP or a COLLECTIVE: the walks within it that it keeps track of on a CPU */
    bool is_postfix; /* an ASSIGN that gives the old value; a LOOP that tests after its body */
    bool is_impure;  /* it holds a call that is */
    int depth;
    long weight;
};

/* Fills in what follows from the children, and rejects a tree that is too deep or too large. */
node *finished(node *made);
#define NODE(...) finished(NEW(node, .kind = __VA_ARGS__))

/* Calls `visit` on `root` and, while that returns true, on what lies below. It does not enter called
 * functions. */
void visit_nodes(node *root, bool (*visit)(node *, void *context), void *context);

/* The same, through every call, and into a shared function once. */
void visit_program(node *root, bool (*visit)(node *, void *context), void *context);

/* The variable of which a place is the whole or a part; NULL if a pointer leads there. */
variable *variable_of(const node *place);

/* Without the conversions around it. */
node *unconverted(node *value);

/* Whether an ADDRESS is that of an array's first element. */
bool is_decay(const node *address);

bool is_intrinsic(const node *call, const char *names);
bool is_atomic(const node *call);

#endif
