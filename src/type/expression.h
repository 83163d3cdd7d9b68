/* The text of a data transform, compiled for a machine with a stack of blocks of elements. */
#pragma once

#include "base/memory.h"

struct instruction {
    enum {
        PUSH_ELEMENTS,
        APPLY_TO_BOTH,   /* Pops the right operand; the left one becomes the result. */
        CONSTANT_AFTER,  /* top = top OPERATION constant */
        CONSTANT_BEFORE, /* top = constant OPERATION top */
    } kind;
    char operation;
    double constant;
};

struct operand {
    enum { OPERAND_ELEMENTS, OPERAND_INTEGER, OPERAND_REAL } kind;
    long integer;
    double real; /* Also set for an integer. */
};

/* All zeros is empty. Free `code` whatever expression_compile returns. */
struct expression {
    VECTOR(struct instruction) code;
    size_t stack_depth;
    struct operand result; /* If it is a constant, there is no code. */
};

MUST_CHECK status expression_compile(struct expression *out, const char *text);
