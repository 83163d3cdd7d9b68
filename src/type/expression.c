#include "type/expression.h"

#include <locale.h>
#include <string.h>

#include "base/checked.h"
#include "type/transform.h"

struct parser {
    const char *text, *at;
    struct expression *out;
    size_t nesting, height;
};

static const char digits[] = "0123456789";

static status parse_sum(struct operand *out, struct parser *parser);

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\n\v\f\r");
    return *parser->at;
}

static status expected(const struct parser *parser, const char *what)
{
    return FAIL(E_ARGUMENT, "the data transform needs %s at character %td", what,
                parser->at - parser->text + 1);
}

static struct operand integer_operand(long value)
{
    return (struct operand){OPERAND_INTEGER, value, (double)value};
}

/* The decimal point is '.' whatever the program's locale. */
static status read_real(double *out, const char *text)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    REQUIRE_MEMORY(plain);
    *out = strtod_l(text, NULL, plain);
    freelocale(plain);
    return OK;
}

static status parse_number(struct operand *out, struct parser *parser)
{
    const char *start = parser->at;
    const char *whole_end = start + strspn(start, digits);
    const char *end = *whole_end == '.' ? whole_end + 1 + strspn(whole_end + 1, digits) : whole_end;
    if (end == start || (*start == '.' && end == start + 1))
        return expected(parser, "a number, a name or a bracket");
    if (*end == 'e' || *end == 'E') {
        parser->at = end + 1 + (end[1] == '+' || end[1] == '-');
        end = parser->at + strspn(parser->at, digits);
        if (end == parser->at)
            return expected(parser, "an exponent");
    }
    parser->at = end;
    if (end == whole_end) {
        *out = integer_operand(strtol(start, NULL, 10));
        return OK;
    }
    *out = (struct operand){.kind = OPERAND_REAL};
    return read_real(&out->real, start);
}

static status fold_integers(struct operand *left, char operation, long right)
{
    unsigned long a = (unsigned long)left->integer;
    unsigned long b = (unsigned long)right;
    if (operation == '/') {
        REQUIRE(right != 0, E_ARGUMENT, "the data transform divides an integer by zero");
        *left = integer_operand(right == -1 ? (long)-a : left->integer / right);
    } else {
        *left = integer_operand((long)(operation == '*'   ? a * b
                                       : operation == '+' ? a + b
                                                          : a - b));
    }
    return OK;
}

static double fold_reals(double a, char operation, double b)
{
    if (operation == '+' || operation == '-')
        return operation == '+' ? a + b : a - b;
    return operation == '*' ? a * b : a / b;
}

/* Leaves the result in *left. */
static status combine(struct parser *parser, struct operand *left, char operation,
                      struct operand right)
{
    if (left->kind == OPERAND_INTEGER && right.kind == OPERAND_INTEGER)
        return fold_integers(left, operation, right.integer);
    if (left->kind != OPERAND_ELEMENTS && right.kind != OPERAND_ELEMENTS) {
        *left = (struct operand){OPERAND_REAL, 0, fold_reals(left->real, operation, right.real)};
        return OK;
    }
    struct instruction instruction = {APPLY_TO_BOTH, operation, 0};
    if (left->kind != OPERAND_ELEMENTS)
        instruction = (struct instruction){CONSTANT_BEFORE, operation, left->real};
    else if (right.kind != OPERAND_ELEMENTS)
        instruction = (struct instruction){CONSTANT_AFTER, operation, right.real};
    else
        parser->height--;
    left->kind = OPERAND_ELEMENTS;
    return VECTOR_PUSH(&parser->out->code, instruction);
}

static status parse_factor(struct operand *out, struct parser *parser);

static status parse_signed(struct operand *out, struct parser *parser, char sign)
{
    struct operand operand;
    TRY(parse_factor(&operand, parser));
    if (operand.kind == OPERAND_REAL) {
        *out = (struct operand){OPERAND_REAL, 0, sign == '-' ? -operand.real : operand.real};
        return OK;
    }
    *out = integer_operand(0);
    return combine(parser, out, sign, operand);
}

static status parse_bracketed(struct operand *out, struct parser *parser)
{
    TRY(parse_sum(out, parser));
    if (peek(parser) != ')')
        return expected(parser, "an operator or a closing bracket");
    parser->at++;
    return OK;
}

static status parse_factor(struct operand *out, struct parser *parser)
{
    char first = peek(parser);
    if (is_letter(first)) {
        parser->at++;
        *out = (struct operand){.kind = OPERAND_ELEMENTS};
        parser->height++;
        parser->out->stack_depth = max_u64(parser->out->stack_depth, parser->height);
        return VECTOR_PUSH(&parser->out->code, (struct instruction){.kind = PUSH_ELEMENTS});
    }
    if (first != '(' && first != '+' && first != '-')
        return parse_number(out, parser);
    REQUIRE(parser->nesting < TRANSFORM_DEPTH_MAX, E_LIMIT,
            "brackets and signs in a data transform nest at most %d deep", TRANSFORM_DEPTH_MAX);
    parser->at++;
    parser->nesting++;
    TRY(first == '(' ? parse_bracketed(out, parser) : parse_signed(out, parser, first));
    parser->nesting--;
    return OK;
}

/* Operands joined, from the left, by either of two operators. */
static status parse_chain(struct operand *out, struct parser *parser, const char operators[2],
                          status (*parse_operand)(struct operand *, struct parser *))
{
    TRY(parse_operand(out, parser));
    while (peek(parser) == operators[0] || *parser->at == operators[1]) {
        char operation = *parser->at++;
        struct operand right;
        TRY(parse_operand(&right, parser));
        TRY(combine(parser, out, operation, right));
    }
    return OK;
}

static status parse_product(struct operand *out, struct parser *parser)
{
    return parse_chain(out, parser, "*/", parse_factor);
}

static status parse_sum(struct operand *out, struct parser *parser)
{
    return parse_chain(out, parser, "+-", parse_product);
}

status expression_compile(struct expression *out, const char *text)
{
    REQUIRE(text, E_ARGUMENT, "the data transform is NULL");
    struct parser parser = {.text = text, .at = text, .out = out};
    TRY(parse_sum(&out->result, &parser));
    return peek(&parser) == '\0' ? OK : expected(&parser, "an operator");
}
