/* Works out the steps that convert one datatype to another. */
#include <string.h>

#include "type/numbers.h"

/* A value in the destination element and its counterpart in the source. */
struct pair {
    struct type *to, *from;
    size_t to_offset, from_offset;
};

static status plan_pair(struct conversion *plan, struct pair pair);

static void free_step(struct step *step)
{
    conversion_free(step->inner);
    free(step->names);
    registered_free(step->registered);
}

void conversion_free(struct conversion *conversion)
{
    if (!conversion)
        return;
    VECTOR_EACH (step, &conversion->steps)
        free_step(step);
    VECTOR_FREE(&conversion->steps);
    type_release(conversion->to);
    type_release(conversion->from);
    free(conversion);
}

bool conversion_keeps_destination(const struct conversion *conversion)
{
    return conversion && conversion->keeps_destination;
}

bool conversion_needs_caller(const struct conversion *conversion)
{
    return conversion && conversion->needs_caller;
}

static status no_conversion(struct pair pair)
{
    char from[TYPE_DESCRIPTION_MAX];
    char to[TYPE_DESCRIPTION_MAX];
    type_describe(from, sizeof from, pair.from);
    type_describe(to, sizeof to, pair.to);
    return FAIL(E_CONVERT, "no conversion from %s to %s", from, to);
}

static struct step step_for(struct pair pair, step_function *convert)
{
    return (struct step){.convert = convert,
                         .to = pair.to,
                         .from = pair.from,
                         .to_offset = pair.to_offset,
                         .from_offset = pair.from_offset,
                         .to_size = pair.to->size,
                         .from_size = pair.from->size,
                         .repeat = 1};
}

static bool is_plain_copy(const struct step *step)
{
    return step->convert == step_copy && step->to_size == step->from_size;
}

/* Makes `last` do the work of `next` too, if that is more of the same and follows it directly. */
static bool extend_step(struct step *last, const struct step *next)
{
    if (last->convert != next->convert ||
        last->to_offset + last->repeat * last->to_size != next->to_offset ||
        last->from_offset + last->repeat * last->from_size != next->from_offset)
        return false;
    if (is_plain_copy(last) && is_plain_copy(next)) {
        last->to_size = last->from_size = last->to_size + next->to_size;
        return true;
    }
    bool alike = next->convert == step_swap
                     ? last->to_size == next->to_size
                     : next->convert == step_number && type_equal(last->to, next->to) &&
                           type_equal(last->from, next->from);
    if (alike)
        last->repeat += next->repeat;
    return alike;
}

/* Takes over what the step owns, even on failure. */
static status add_step(struct conversion *plan, struct step step)
{
    plan->needs_caller |=
        step.registered || step.convert == step_reference || conversion_needs_caller(step.inner);
    if (plan->steps.count > 0 && extend_step(&plan->steps.items[plan->steps.count - 1], &step))
        return OK;
    status result = VECTOR_PUSH(&plan->steps, step);
    if (result != OK)
        free_step(&step);
    return result;
}

/* As in stock, a change of sign along with the byte order keeps the bits rather than saturating. */
static bool only_swaps(const struct type *to, const struct type *from)
{
    struct atom swapped = from->atom;
    swapped.order = from->atom.order == H5T_ORDER_LE ? H5T_ORDER_BE : H5T_ORDER_LE;
    swapped.sign = to->atom.sign;
    return to->class == from->class && to->size == from->size && (to->size & (to->size - 1)) == 0 &&
           from->atom.offset == 0 && from->atom.order <= H5T_ORDER_BE &&
           memcmp(&swapped, &to->atom, sizeof swapped) == 0;
}

static status plan_arithmetic(struct conversion *plan, struct pair pair)
{
    const struct type *to = real_part(pair.to), *from = real_part(pair.from);
    const struct atom *atom = &to->atom;
    REQUIRE((atom->low_pad != H5T_PAD_BACKGROUND || atom->offset == 0) &&
                (atom->high_pad != H5T_PAD_BACKGROUND ||
                 atom->offset + atom->precision == 8 * to->size),
            E_UNSUPPORTED, "converting to a number with background padding is not supported");
    TRY(check_general(to));
    TRY(check_general(from));
    struct step step = step_for(pair, step_number);
    step.loop = number_loop_for(to, from);
    return add_step(plan, step);
}

static status plan_number(struct conversion *plan, struct pair pair)
{
    if (only_swaps(pair.to, pair.from))
        return add_step(plan, step_for(pair, pair.to->size > 1 ? step_swap : step_copy));
    return plan_arithmetic(plan, pair);
}

static status plan_compound(struct conversion *plan, struct pair pair)
{
    AUTO_FREE const struct member **members = NULL;
    TRY(type_members_by_offset(&members, pair.to));
    for (size_t i = 0; i < pair.to->members.count; i++) {
        const struct member *to = members[i];
        const struct member *from = type_member_named(pair.from, to->name);
        plan->keeps_destination |= !from;
        if (!from)
            continue;
        struct pair inner = {to->type, from->type, pair.to_offset + to->offset,
                             pair.from_offset + from->offset};
        TRY_IN(plan_pair(plan, inner), "member \"%s\"", to->name);
    }
    return OK;
}

static status plan_enum(struct conversion *plan, struct pair pair)
{
    size_t count = pair.from->members.count;
    struct enum_map *map = calloc(1, sizeof *map + count * sizeof *map->values);
    REQUIRE_MEMORY(map);
    map->low_byte_at = type_order(pair.from) == H5T_ORDER_LE ? 0 : pair.from->size - 1;
    /* Backwards, so that the first of two members with one value wins. */
    for (size_t i = count; i-- > 0;) {
        const struct member *from = pair.from->members.items[i];
        const struct member *to = type_member_named(pair.to, from->name);
        map->by_low_byte[from->value[map->low_byte_at]] = from;
        map->values[i] = to ? to->value : NULL;
    }
    struct step step = step_for(pair, step_enum);
    step.names = map;
    return add_step(plan, step);
}

/* For arrays and for complex numbers: both sides are the same number of their base types. */
static status plan_repeated(struct conversion *plan, struct pair pair)
{
    AUTO_CONVERSION struct conversion *inner = NULL;
    TRY(conversion_plan(&inner, pair.to->base, pair.from->base));
    if (!inner)
        return add_step(plan, step_for(pair, step_copy));
    plan->keeps_destination |= inner->keeps_destination;

    struct step step;
    if (sole_step(inner)) {
        step = inner->steps.items[--inner->steps.count];
    } else {
        step = step_for((struct pair){.to = inner->to, .from = inner->from}, step_inner);
        step.inner = TAKE(inner);
    }
    step.to_offset = pair.to_offset;
    step.from_offset = pair.from_offset;
    step.repeat *= pair.to->size / pair.to->base->size;
    return add_step(plan, step);
}

static status plan_variable(struct conversion *plan, struct pair pair)
{
    bool to_text = pair.to->class == H5T_STRING;
    bool from_text = pair.from->class == H5T_STRING;
    if ((to_text && pair.to->base->size != 1) || (from_text && pair.from->base->size != 1))
        return no_conversion(pair);
    struct step step = step_for(pair, step_variable);
    if (!to_text || !from_text)
        TRY(conversion_plan(&step.inner, pair.to->base, pair.from->base));
    return add_step(plan, step);
}

static bool is_complex_part(const struct member *member, const char *name, size_t offset,
                            const struct type *part)
{
    return member->offset == offset && type_equal(member->type, part) &&
           strncmp(member->name, name, strlen(member->name)) == 0;
}

/* Whether `other` is a complex number as programs stored them before the class existed. */
static bool mirrors_complex(const struct type *other, const struct type *number)
{
    const struct type *part = number->base;
    if (number->class != H5T_COMPLEX || other->size != number->size)
        return false;
    if (other->class == H5T_ARRAY)
        return type_equal(other->base, part);
    if (other->class != H5T_COMPOUND || other->members.count != 2)
        return false;
    struct member *const *members = other->members.items;
    size_t first = members[0]->offset > members[1]->offset;
    return is_complex_part(members[first], "real", 0, part) &&
           is_complex_part(members[1 - first], "imaginary", part->size, part);
}

static status plan_across_classes(struct conversion *plan, struct pair pair)
{
    if (type_is_number(pair.to) && type_is_number(pair.from))
        return plan_number(plan, pair);
    if (type_is_number(pair.to) && pair.from->class == H5T_ENUM) {
        pair.from = pair.from->base;
        return plan_pair(plan, pair);
    }
    if (type_is_number(real_part(pair.to)) && type_is_number(real_part(pair.from)))
        return plan_arithmetic(plan, pair);
    if (mirrors_complex(pair.to, pair.from) || mirrors_complex(pair.from, pair.to))
        return add_step(plan, step_for(pair, step_copy));
    return no_conversion(pair);
}

static bool same_shape(const struct type *a, const struct type *b)
{
    return a->rank == b->rank && memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) == 0;
}

static status plan_within_class(struct conversion *plan, struct pair pair)
{
    const struct type *to = pair.to;
    const struct type *from = pair.from;
    switch (to->class) {
    case H5T_INTEGER:
    case H5T_FLOAT:
    case H5T_BITFIELD:
        return plan_number(plan, pair);
    case H5T_COMPOUND:
        return plan_compound(plan, pair);
    case H5T_ENUM:
        return plan_enum(plan, pair);
    case H5T_COMPLEX:
        return only_swaps(to->base, from->base) ? plan_repeated(plan, pair)
                                                : plan_arithmetic(plan, pair);
    case H5T_ARRAY:
        return same_shape(to, from) ? plan_repeated(plan, pair) : no_conversion(pair);
    case H5T_STRING:
        if (to->base || from->base || to->atom.charset != from->atom.charset)
            return no_conversion(pair);
        return add_step(plan, step_for(pair, step_string));
    case H5T_REFERENCE:
        /* An old reference does not say which file it is in, so it must come straight from one. */
        if (to->has_new_reference && (from->has_new_reference || from->in_file))
            return add_step(plan, step_for(pair, step_reference));
        /* The two sides differ only in how many zeros follow the address. */
        if (to->atom.reference == from->atom.reference)
            return add_step(plan, step_for(pair, step_copy));
        return no_conversion(pair);
    default:
        return no_conversion(pair);
    }
}

static inline bool copy_converts(const struct type *to, const struct type *from)
{
    return !to->uses_heap && !to->has_new_reference && (to == from || type_equal(to, from));
}

static status plan_pair(struct conversion *plan, struct pair pair)
{
    if (copy_converts(pair.to, pair.from))
        return add_step(plan, step_for(pair, step_copy));
    struct step step = step_for(pair, step_registered);
    TRY(registered_find(&step.registered, pair.to, pair.from));
    if (step.registered) {
        plan->keeps_destination |= step.registered->background == H5T_BKG_YES;
        return add_step(plan, step);
    }
    if (type_is_variable(pair.to) && type_is_variable(pair.from))
        return plan_variable(plan, pair);
    return pair.to->class == pair.from->class ? plan_within_class(plan, pair)
                                              : plan_across_classes(plan, pair);
}

static __attribute__((noinline)) status plan_steps(struct conversion **out, struct type *to,
                                                   struct type *from)
{
    AUTO_CONVERSION struct conversion *plan = calloc(1, sizeof *plan);
    REQUIRE_MEMORY(plan);
    plan->to = type_retain(to);
    plan->from = type_retain(from);
    TRY(plan_pair(plan, (struct pair){.to = to, .from = from}));
    const struct step *step = sole_step(plan);
    if (!step || !is_plain_copy(step))
        *out = TAKE(plan);
    return OK;
}

status conversion_plan(struct conversion **out, struct type *to, struct type *from)
{
    *out = NULL;
    return copy_converts(to, from) ? OK : plan_steps(out, to, from);
}
