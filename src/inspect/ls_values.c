/* An attribute as it is listed, with its values if they are simple. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "inspect/ls.h"
#include "model/heap.h"
#include "type/definition.h"

enum { VALUES_MAX = 16, NUMBER_TEXT_MAX = 32 };

static status keep(struct listed_value *out, const char *text, size_t size, struct pool *pool)
{
    out->text = (struct bytes){(const uint8_t *)pool_text(pool, text, size), size};
    REQUIRE_MEMORY(out->text.data);
    return OK;
}

static status convert(void *out, struct type *to, struct type *from, const uint8_t *value,
                      struct file *file)
{
    AUTO_CONVERSION struct conversion *conversion = NULL;
    struct convert_context context = {0};
    TRY(conversion_plan(&conversion, to, from));
    TRY(heap_attach(&context, file));
    if (conversion)
        return conversion_run(conversion, out, value, 1, &context);
    memcpy(out, value, to->size);
    return OK;
}

/* The fewest digits that give the same number back. */
static int print_float(char text[NUMBER_TEXT_MAX], double number, bool is_single)
{
    for (int digits = is_single ? FLT_DIG : DBL_DIG;; digits++) {
        int length = snprintf(text, NUMBER_TEXT_MAX, "%.*g", digits, number);
        if (digits == DBL_DECIMAL_DIG ||
            (is_single ? strtof(text, NULL) : strtod(text, NULL)) == number)
            return length;
    }
}

static status list_number(struct listed_value *out, struct type *type, const uint8_t *value,
                          struct file *file, struct pool *pool)
{
    union {
        double real;
        int64_t integer;
        uint64_t natural;
    } number;
    bool is_float = type->class == H5T_FLOAT;
    struct type model = is_float ? native_float_model(sizeof number)
                                 : integer_model(sizeof number, type->atom.sign, H5T_ORDER_LE);
    AUTO_TYPE struct type *wide = NULL;
    TRY(type_create(&wide, &model));
    TRY(convert(&number, wide, type, value, file));
    char text[NUMBER_TEXT_MAX];
    int length = is_float ? print_float(text, number.real, type->size <= sizeof(float))
                 : type->atom.sign == H5T_SGN_NONE
                     ? snprintf(text, sizeof text, "%" PRIu64, number.natural)
                     : snprintf(text, sizeof text, "%" PRId64, number.integer);
    REQUIRE_MEMORY(length > 0);
    out->is_number = !is_float || isfinite(number.real);
    return keep(out, text, (size_t)length, pool);
}

static status list_value(struct listed_value *out, struct type *type, const uint8_t *value,
                         struct file *file, struct pool *pool)
{
    *out = (struct listed_value){0};
    if (type->class == H5T_ENUM) {
        const struct member *member = type_member_valued(type, value);
        return member ? keep(out, member->name, strlen(member->name), pool)
                      : list_number(out, type->base, value, file, pool);
    }
    if (type->class != H5T_STRING)
        return list_number(out, type, value, file, pool);
    if (!type->base)
        return keep(out, (const char *)value, strnlen((const char *)value, type->size), pool);
    AUTO_TYPE struct type *in_memory = NULL;
    AUTO_FREE char *text = NULL;
    TRY(type_for_memory(&in_memory, type));
    TRY(convert((void *)&text, in_memory, type, value, file));
    return text ? keep(out, text, strlen(text), pool) : OK;
}

static bool is_simple(const struct type *type)
{
    if (type->class == H5T_ENUM)
        return is_simple(type->base);
    return type->class == H5T_STRING || type->class == H5T_FLOAT ||
           (type->class == H5T_INTEGER && type->size <= sizeof(uint64_t));
}

status attribute_list_entry(struct listed_attribute *out, struct survey *survey,
                            const struct attribute_record *record, struct pool *pool)
{
    *out = (struct listed_attribute){.name = record->name};
    AUTO_ATTRIBUTE struct attribute *attribute = NULL;
    struct file *file = survey->file;
    TRY(survey_attribute(&attribute, survey, *record));
    TRY(attribute_extent(&out->extent, file, record));
    struct type *type = attribute->type;
    if (is_simple(type) && attribute->count > 0 && attribute->count <= VALUES_MAX) {
        out->values = pool_alloc(pool, attribute->count * sizeof *out->values);
        REQUIRE_MEMORY(out->values);
        for (size_t i = 0; i < attribute->count; i++)
            TRY(list_value(&out->values[i], type, record->data.data + i * type->size, file, pool));
    }
    out->type = type_retain(type);
    return OK;
}
