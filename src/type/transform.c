/* Runs a compiled expression on blocks of elements, one instruction at a time. */
#include "type/transform.h"

#include <string.h>

#include "base/checked.h"
#include "type/expression.h"
#include "type/numbers.h"

enum { BLOCK_BYTES = 4096 };

/* The arithmetic of one type, on aligned blocks. */
struct arithmetic {
    void (*with_constant)(void *values, size_t count, const struct instruction *instruction);
    bool (*with_both)(void *left, const void *right, size_t count, char operation);
    void (*fill)(void *values, size_t count, struct operand constant);
};

struct transform {
    struct expression expression;
    const struct arithmetic *arithmetic; /* NULL if the expression is just a name. */
    size_t size;
};

/* C leaves a cast that is out of range undefined. These give what x86-64 does for stock: the least
 * integer of the width that it converts at, which a narrower type then cuts. */
static inline int32_t cast_32(double x)
{
    return x > -0x1p31 && x < 0x1p31 ? (int32_t)x : INT32_MIN;
}

static inline uint32_t cast_unsigned_32(double x)
{
    return x >= 0x1p31 ? (uint32_t)cast_32(x - 0x1p31) ^ 1U << 31 : (uint32_t)cast_32(x);
}

static inline int64_t cast_64(double x)
{
    return x > -0x1p63 && x < 0x1p63 ? (int64_t)x : INT64_MIN;
}

static inline uint64_t cast_unsigned_64(double x)
{
    return x >= 0x1p63 ? (uint64_t)cast_64(x - 0x1p63) ^ (uint64_t)1 << 63 : (uint64_t)cast_64(x);
}

#define EACH(T, result)                \
    for (size_t i = 0; i < count; i++) \
    x[i] = (T)(result)

/* `Wide` is where sums and products wrap without harm. */
#define DEFINE_ARITHMETIC(name, T, Wide, cast, divide)                                            \
    typedef T name##_value;                                                                       \
    static void name##_constant(void *values, size_t count, const struct instruction *step)       \
    {                                                                                             \
        name##_value *x = values;                                                                 \
        double c = step->constant;                                                                \
        if (step->operation == '+')                                                               \
            EACH(T, cast((double)x[i] + c));                                                      \
        else if (step->operation == '*')                                                          \
            EACH(T, cast((double)x[i] * c));                                                      \
        else if (step->operation == '-' && step->kind == CONSTANT_AFTER)                          \
            EACH(T, cast((double)x[i] - c));                                                      \
        else if (step->operation == '-')                                                          \
            EACH(T, cast(c - (double)x[i]));                                                      \
        else if (step->kind == CONSTANT_AFTER)                                                    \
            EACH(T, cast((double)x[i] / c));                                                      \
        else                                                                                      \
            EACH(T, cast(c / (double)x[i]));                                                      \
    }                                                                                             \
    static bool name##_both(void *left, const void *right, size_t count, char operation)          \
    {                                                                                             \
        name##_value *x = left;                                                                   \
        const name##_value *y = right;                                                            \
        bool defined = true;                                                                      \
        if (operation == '+')                                                                     \
            EACH(T, (Wide)x[i] + (Wide)y[i]);                                                     \
        else if (operation == '-')                                                                \
            EACH(T, (Wide)x[i] - (Wide)y[i]);                                                     \
        else if (operation == '*')                                                                \
            EACH(T, (Wide)x[i] * (Wide)y[i]);                                                     \
        else                                                                                      \
            EACH(T, divide(x[i], y[i], &defined));                                                \
        return defined;                                                                           \
    }                                                                                             \
    static void name##_fill(void *values, size_t count, struct operand constant)                  \
    {                                                                                             \
        name##_value *x = values;                                                                 \
        EACH(T, constant.kind == OPERAND_INTEGER ? (T)constant.integer : (T)cast(constant.real)); \
    }

static inline int64_t divide_signed(int64_t a, int64_t b, bool *defined)
{
    *defined &= b != 0;
    return b == 0 || b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
}

static inline uint64_t divide_unsigned(uint64_t a, uint64_t b, bool *defined)
{
    *defined &= b != 0;
    return b == 0 ? 0 : a / b;
}

#define DIVIDE_REALS(a, b, defined) ((a) / (b))

#define EACH_ARITHMETIC(X)                                        \
    X(i8, int8_t, uint32_t, cast_32, divide_signed)               \
    X(u8, uint8_t, uint32_t, cast_32, divide_unsigned)            \
    X(i16, int16_t, uint32_t, cast_32, divide_signed)             \
    X(u16, uint16_t, uint32_t, cast_32, divide_unsigned)          \
    X(i32, int32_t, uint32_t, cast_32, divide_signed)             \
    X(u32, uint32_t, uint32_t, cast_unsigned_32, divide_unsigned) \
    X(i64, int64_t, uint64_t, cast_64, divide_signed)             \
    X(u64, uint64_t, uint64_t, cast_unsigned_64, divide_unsigned) \
    X(f32, float, float, , DIVIDE_REALS)                          \
    X(f64, double, double, , DIVIDE_REALS)                        \
    X(extended, long double, long double, , DIVIDE_REALS)

EACH_ARITHMETIC(DEFINE_ARITHMETIC)

#define AS_ARITHMETIC(name, ...) [FORMAT_##name] = {name##_constant, name##_both, name##_fill},
static const struct arithmetic arithmetics[FORMAT_OTHER] = {EACH_ARITHMETIC(AS_ARITHMETIC)};

status transform_check(const char *text)
{
    struct expression expression = {0};
    status result = expression_compile(&expression, text);
    VECTOR_FREE(&expression.code);
    return result;
}

static status choose_arithmetic(struct transform *transform, const struct type *type)
{
    enum number_format format = number_format_of(type);
    if (format == FORMAT_OTHER || type->atom.order != H5T_ORDER_LE) {
        char name[TYPE_DESCRIPTION_MAX];
        type_describe(name, sizeof name, type);
        return FAIL(E_ARGUMENT, "a data transform needs native integers or floats, not %s", name);
    }
    transform->arithmetic = &arithmetics[format];
    transform->size = type->size;
    return OK;
}

status transform_plan(struct transform **out, const char *text, const struct type *memory_type)
{
    AUTO_TRANSFORM struct transform *transform = calloc(1, sizeof *transform);
    REQUIRE_MEMORY(transform);
    TRY(expression_compile(&transform->expression, text));
    if (transform->expression.code.count != 1)
        TRY(choose_arithmetic(transform, memory_type));
    *out = TAKE(transform);
    return OK;
}

/* Leaves the result in the first block of the stack. */
static status run_block(const struct transform *transform, uint8_t *stack, const uint8_t *elements,
                        size_t count)
{
    const struct arithmetic *arithmetic = transform->arithmetic;
    size_t height = 0;
    if (transform->expression.result.kind != OPERAND_ELEMENTS)
        arithmetic->fill(stack, count, transform->expression.result);
    VECTOR_EACH (step, &transform->expression.code) {
        height += step->kind == PUSH_ELEMENTS;
        height -= step->kind == APPLY_TO_BOTH;
        uint8_t *top = stack + (height - 1) * BLOCK_BYTES;
        if (step->kind == PUSH_ELEMENTS)
            memcpy(top, elements, count * transform->size);
        else if (step->kind == APPLY_TO_BOTH)
            REQUIRE(arithmetic->with_both(top, top + BLOCK_BYTES, count, step->operation),
                    E_ARGUMENT, "the data transform divides an integer by zero");
        else
            arithmetic->with_constant(top, count, step);
    }
    return OK;
}

status transform_run(const struct transform *transform, void *elements, size_t count)
{
    if (!transform->arithmetic)
        return OK;
    /* Zeroed for the unused bytes of a long double. */
    AUTO_FREE uint8_t *stack = calloc(max_u64(transform->expression.stack_depth, 1), BLOCK_BYTES);
    REQUIRE_MEMORY(stack);
    size_t block = BLOCK_BYTES / transform->size;
    for (size_t first = 0; first < count; first += block) {
        uint8_t *part = (uint8_t *)elements + first * transform->size;
        size_t length = min_u64(block, count - first);
        TRY(run_block(transform, stack, part, length));
        memcpy(part, stack, length * transform->size);
    }
    return OK;
}

void transform_free(struct transform *transform)
{
    if (transform)
        VECTOR_FREE(&transform->expression.code);
    free(transform);
}
