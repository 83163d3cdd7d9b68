#include "type/edit.h"

#include <string.h>

#include "base/checked.h"

static status not_defined_for(const struct type *type)
{
    char text[TYPE_DESCRIPTION_MAX];
    type_describe(text, sizeof text, type);
    return FAIL(E_ARGUMENT, "operation not defined for this datatype (%s)", text);
}

status type_require_class(const struct type *type, H5T_class_t class)
{
    return type->class == class ? OK : not_defined_for(type);
}

const struct type *type_property_holder(const struct type *type, H5T_class_t class)
{
    const struct type *part = class == H5T_STRING ? type_inner_string(type) : type_innermost(type);
    if (part && (class == H5T_NO_CLASS ? type_is_atomic(part) : part->class == class))
        return part;
    not_defined_for(type);
    return NULL;
}

bool float_fields_fit(struct float_fields fields, size_t end)
{
    return fields.sign_at < end && (size_t)fields.exponent_at + fields.exponent_bits <= end &&
           (size_t)fields.mantissa_at + fields.mantissa_bits <= end;
}

static void replace(struct type **type, struct type *changed)
{
    type_release(*type);
    *type = changed;
}

/* Builds the chain of bases from `type` down to `part` anew, with `changed` in place of `part`. */
static status rebuild(struct type **out, const struct type *type, const struct type *part,
                      struct type *changed)
{
    if (type == part) {
        *out = type_retain(changed);
        return OK;
    }
    REQUIRE(type->members.count == 0, E_ARGUMENT,
            "an enumeration cannot be changed once it has members");
    AUTO_TYPE struct type *base = NULL;
    TRY(rebuild(&base, type->base, part, changed));
    return type_rebase(out, type, base);
}

static status replace_part(struct type **type, const struct type *part, struct type *changed)
{
    struct type *whole;
    TRY(rebuild(&whole, *type, part, changed));
    replace(type, whole);
    return OK;
}

/* A part of a type, and the model of what it is to become. */
struct draft {
    const struct type *part;
    struct type model;
};

static status draft_begin(struct draft *draft, const struct type *type, H5T_class_t class)
{
    draft->part = type_property_holder(type, class);
    if (!draft->part)
        return E_ARGUMENT;
    draft->model = *draft->part;
    return OK;
}

static status draft_apply(struct type **type, const struct draft *draft)
{
    AUTO_TYPE struct type *changed = NULL;
    TRY(type_create(&changed, &draft->model));
    return replace_part(type, draft->part, changed);
}

/* Slides the significant bits down until they lie inside the size. */
static status fit_bits(struct type *model)
{
    struct atom *atom = &model->atom;
    atom->precision = min_u64(atom->precision, 8 * model->size);
    atom->offset = min_u64(atom->offset, 8 * model->size - atom->precision);
    REQUIRE(model->class != H5T_FLOAT ||
                float_fields_fit(atom->fields, atom->offset + atom->precision),
            E_RANGE, "the sign, exponent and mantissa fields must be made smaller first");
    return OK;
}

static status resize_bits(struct type **type, size_t size)
{
    struct draft draft;
    TRY(draft_begin(&draft, *type, H5T_NO_CLASS));
    draft.model.size = size;
    if (draft.model.class == H5T_STRING)
        draft.model.atom.precision = 8 * size;
    TRY(fit_bits(&draft.model));
    return draft_apply(type, &draft);
}

status type_set_size(struct type **type, size_t size)
{
    const struct type *old = *type;
    struct type *changed;
    REQUIRE(size > 0, E_ARGUMENT, "a datatype's size must be positive");
    if (type_is_variable_string(old))
        return OK; /* As in stock, it stays variable. */
    if (size == H5T_VARIABLE) {
        REQUIRE(old->class == H5T_STRING, E_ARGUMENT, "only strings may have a variable length");
        TRY(type_create_string(&changed, size, old->atom.string_pad, old->atom.charset));
    } else if (old->class == H5T_COMPOUND || old->class == H5T_OPAQUE) {
        TRY(type_copy(&changed, old, size));
    } else {
        return type_is_atomic(old) || old->class == H5T_ENUM ? resize_bits(type, size)
                                                             : not_defined_for(old);
    }
    replace(type, changed);
    return OK;
}

static status reorder_members(struct type **type, const struct type *compound, H5T_order_t order)
{
    TRY(type_check_storable(compound));
    AUTO_TYPE struct type *changed = NULL;
    TRY(type_create(&changed, compound));
    for (size_t i = 0; i < compound->members.count; i++) {
        const struct member *member = compound->members.items[i];
        AUTO_TYPE struct type *part = type_retain(member->type);
        TRY_IN(type_set_order(&part, order), "member \"%s\"", member->name);
        TRY(type_add_member(changed, member->name, member->offset, part));
    }
    return replace_part(type, compound, changed);
}

status type_set_order(struct type **type, H5T_order_t order)
{
    const struct type *part = type_innermost(*type);
    bool orderless =
        part->class == H5T_STRING || part->class == H5T_OPAQUE || part->class == H5T_REFERENCE;
    REQUIRE((order >= H5T_ORDER_LE && order <= H5T_ORDER_VAX) ||
                (order == H5T_ORDER_NONE && orderless),
            E_ARGUMENT, "byte order %d does not suit this datatype", order);
    if (part->class == H5T_COMPOUND)
        return reorder_members(type, part, order);
    if (!type_is_atomic(part))
        return OK;
    struct draft draft = {part, *part};
    draft.model.atom.order = order;
    return draft_apply(type, &draft);
}

status type_set_precision(struct type **type, size_t precision)
{
    struct draft draft;
    TRY(draft_begin(&draft, *type, H5T_NO_CLASS));
    REQUIRE(precision > 0, E_ARGUMENT, "the precision must be positive");
    REQUIRE(draft.model.class != H5T_STRING, E_ARGUMENT,
            "a string's precision follows from its size");
    if (precision > 8 * draft.model.size) {
        draft.model.size = divide_up(precision, 8);
        draft.model.atom.offset = 0;
    }
    draft.model.atom.precision = precision;
    TRY(fit_bits(&draft.model));
    return draft_apply(type, &draft);
}

status type_set_offset(struct type **type, size_t offset)
{
    struct draft draft;
    TRY(draft_begin(&draft, *type, H5T_NO_CLASS));
    REQUIRE(draft.model.class != H5T_STRING || offset == 0, E_ARGUMENT,
            "a string's bit offset must be zero");
    REQUIRE(offset <= INT32_MAX, E_LIMIT, "a bit offset must be below 2^31");
    draft.model.atom.offset = offset;
    draft.model.size = max_u64(draft.model.size, divide_up(offset + draft.model.atom.precision, 8));
    return draft_apply(type, &draft);
}

static status check_choice(int value, int count, const char *what)
{
    REQUIRE(value >= 0 && value < count, E_ARGUMENT, "%d is not a valid %s", value, what);
    return OK;
}

status type_set_pad(struct type **type, H5T_pad_t low, H5T_pad_t high)
{
    struct draft draft;
    TRY(check_choice(low, H5T_NPAD, "bit padding"));
    TRY(check_choice(high, H5T_NPAD, "bit padding"));
    TRY(draft_begin(&draft, *type, H5T_NO_CLASS));
    draft.model.atom.low_pad = low;
    draft.model.atom.high_pad = high;
    return draft_apply(type, &draft);
}

status type_set_sign(struct type **type, H5T_sign_t sign)
{
    struct draft draft;
    TRY(check_choice(sign, H5T_NSGN, "sign type"));
    TRY(draft_begin(&draft, *type, H5T_INTEGER));
    draft.model.atom.sign = sign;
    return draft_apply(type, &draft);
}

static bool bits_overlap(size_t a, size_t a_count, size_t b, size_t b_count)
{
    return a < b + b_count && b < a + a_count;
}

status type_set_fields(struct type **type, struct float_fields fields)
{
    struct draft draft;
    TRY(draft_begin(&draft, *type, H5T_FLOAT));
    struct atom *atom = &draft.model.atom;
    REQUIRE(float_fields_fit(fields, atom->offset + atom->precision), E_ARGUMENT,
            "the sign, exponent and mantissa fields must lie within the precision");
    REQUIRE(!bits_overlap(fields.sign_at, 1, fields.exponent_at, fields.exponent_bits) &&
                !bits_overlap(fields.sign_at, 1, fields.mantissa_at, fields.mantissa_bits) &&
                !bits_overlap(fields.exponent_at, fields.exponent_bits, fields.mantissa_at,
                              fields.mantissa_bits),
            E_ARGUMENT, "the sign, exponent and mantissa fields overlap");
    atom->fields = fields;
    return draft_apply(type, &draft);
}

status type_set_bias(struct type **type, size_t bias)
{
    struct draft draft;
    TRY(draft_begin(&draft, *type, H5T_FLOAT));
    draft.model.atom.bias = bias;
    return draft_apply(type, &draft);
}

status type_set_norm(struct type **type, H5T_norm_t norm)
{
    struct draft draft;
    TRY(check_choice(norm, H5T_NORM_NONE + 1, "normalization"));
    TRY(draft_begin(&draft, *type, H5T_FLOAT));
    draft.model.atom.norm = norm;
    return draft_apply(type, &draft);
}

status type_set_inner_pad(struct type **type, H5T_pad_t pad)
{
    struct draft draft;
    TRY(check_choice(pad, H5T_NPAD, "bit padding"));
    TRY(draft_begin(&draft, *type, H5T_FLOAT));
    draft.model.atom.inner_pad = pad;
    return draft_apply(type, &draft);
}

status type_set_charset(struct type **type, H5T_cset_t charset)
{
    struct draft draft;
    TRY(check_choice(charset, H5T_NCSET, "character set"));
    TRY(draft_begin(&draft, *type, H5T_STRING));
    draft.model.atom.charset = charset;
    return draft_apply(type, &draft);
}

status type_set_string_pad(struct type **type, H5T_str_t pad)
{
    struct draft draft;
    TRY(check_choice(pad, H5T_NSTR, "string padding"));
    TRY(draft_begin(&draft, *type, H5T_STRING));
    draft.model.atom.string_pad = pad;
    return draft_apply(type, &draft);
}

status type_set_tag(struct type **type, const char *tag)
{
    struct draft draft;
    TRY(draft_begin(&draft, *type, H5T_OPAQUE));
    REQUIRE(tag, E_ARGUMENT, "the tag is NULL");
    REQUIRE(strlen(tag) < H5T_OPAQUE_TAG_MAX, E_ARGUMENT, "a tag has at most %d characters",
            H5T_OPAQUE_TAG_MAX - 1);
    draft.model.tag = tag;
    return draft_apply(type, &draft);
}

/* Checks the name, then makes *type a reference that nobody shares. */
static status prepare_insert(struct type **type, H5T_class_t class, const char *name)
{
    TRY(type_require_class(*type, class));
    REQUIRE(name && name[0], E_ARGUMENT, "a member needs a name");
    REQUIRE(!type_member_named(*type, name), E_EXISTS, "member name \"%s\" is not unique", name);
    if ((*type)->references == 1)
        return OK;
    struct type *copy;
    TRY(type_copy(&copy, *type, (*type)->size));
    replace(type, copy);
    return OK;
}

status type_insert_member(struct type **type, const char *name, size_t offset, struct type *member)
{
    AUTO_TYPE struct type *held = type_retain(member); /* It may be *type itself. */
    TRY(prepare_insert(type, H5T_COMPOUND, name));
    return type_add_member(*type, name, offset, held);
}

status type_insert_value(struct type **type, const char *name, const void *value)
{
    REQUIRE(value, E_ARGUMENT, "the member's value is NULL");
    TRY(prepare_insert(type, H5T_ENUM, name));
    const struct member *other = type_member_valued(*type, value);
    REQUIRE(!other, E_EXISTS, "member \"%s\" already has that value", other->name);
    return type_add_value(*type, name, value);
}
