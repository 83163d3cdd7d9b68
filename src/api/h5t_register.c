/* Conversion functions that programs register.
 *
 * A hard function serves one pair of types. A soft one is offered each pair of its two classes, the
 * newest first, and takes those that it can convert. The answer for each pair is remembered. */
#include <string.h>

#include "api/api.h"
#include "api/h5t.h"
#include "api/h5t_services.h"
#include "api/ids.h"
#include "type/definition.h"

enum { NAME_SIZE = 32 }; /* As in stock, longer names are cut. */

struct function {
    H5T_pers_t persistence;
    char name[NAME_SIZE];
    H5T_conv_t call; /* NULL stands for the library's own conversion. */
    H5T_class_t to_class, from_class;
};

struct converter {
    struct digest pair;
    struct type *to, *from;
    struct function function;
    H5T_cdata_t state;
    size_t references;
};

static VECTOR(struct function) soft_functions;
static struct table converters;
static unsigned
    targets[H5T_NCLASSES]; /* By source class, a bit for each that has had a function. */

/* A variable-length string counts as a sequence here. */
static H5T_class_t matching_class(const struct type *type)
{
    return type_is_variable(type) ? H5T_VLEN : type->class;
}

static struct digest pair_digest(const struct type *to, const struct type *from)
{
    return digest_extend(to->digest, &from->digest, sizeof from->digest);
}

/* Sets *answer to what the function returns. */
static status command(herr_t *answer, struct converter *converter, H5T_cmd_t what,
                      const struct converter_call *call)
{
    AUTO_LENT struct lent_types lent = {0};
    TRY(types_lend(&lent, call->to, call->from));
    converter->state.command = what;
    *answer = converter->function.call(
        lent.from, lent.to, &converter->state, call->count, 0, 0, call->values, call->background,
        call->list == H5P_DEFAULT ? H5P_DATASET_XFER_DEFAULT : call->list);
    return OK;
}

void converter_release(struct converter *converter)
{
    if (--converter->references > 0)
        return;
    converter->state.command = H5T_CONV_FREE;
    if (converter->function.call) /* It is gone whatever it answers. */
        (void)converter->function.call(H5I_INVALID_HID, H5I_INVALID_HID, &converter->state, 0, 0, 0,
                                       NULL, NULL, H5P_DATASET_XFER_DEFAULT);
    type_release(converter->to);
    type_release(converter->from);
    free(converter);
}

static void converter_release_pointee(struct converter **converter)
{
    if (*converter)
        converter_release(*converter);
}

#define AUTO_CONVERTER CLEANUP(converter_release_pointee)

static status converter_create(struct converter **out, struct type *to, struct type *from)
{
    *out = malloc(sizeof **out);
    REQUIRE_MEMORY(*out);
    **out = (struct converter){.pair = pair_digest(to, from),
                               .to = type_retain(to),
                               .from = type_retain(from),
                               .function.persistence = H5T_PERS_SOFT,
                               .references = 1};
    return OK;
}

/* The converter has no function yet, and has none afterwards if this one declines. */
static status offer(struct converter *converter, struct function function)
{
    struct function none = converter->function;
    struct converter_call call = {.to = converter->to, .from = converter->from};
    herr_t answer = -1;
    converter->function = function;
    status asked = command(&answer, converter, H5T_CONV_INIT, &call);
    if (answer < 0) {
        converter->function = none;
        converter->state = (H5T_cdata_t){0};
    }
    return asked;
}

static struct converter *remembered(struct digest pair)
{
    return table_find(&converters, pair.low, digest_matches, &pair);
}

static void forget(struct converter *converter)
{
    if (remembered(converter->pair) != converter)
        return;
    table_remove(&converters, converter->pair.low, converter);
    converter_release(converter);
}

static status remember(struct converter *converter)
{
    for (struct converter *old; (old = remembered(converter->pair));)
        forget(old);
    TRY(table_add(&converters, converter->pair.low, converter));
    converter->references++;
    return OK;
}

static bool is_offered(const struct function *soft, const struct type *to, const struct type *from)
{
    return soft->to_class == matching_class(to) && soft->from_class == matching_class(from) &&
           !conversion_is_native(to, from);
}

/* A function may register others while it is asked, so the list is indexed afresh each time. */
static status choose(struct converter **out, struct type *to, struct type *from)
{
    AUTO_CONVERTER struct converter *converter = NULL;
    TRY(converter_create(&converter, to, from));
    for (size_t i = soft_functions.count; i-- > 0 && !converter->function.call;)
        if (i < soft_functions.count && is_offered(&soft_functions.items[i], to, from))
            TRY(offer(converter, soft_functions.items[i]));
    TRY(remember(converter));
    *out = TAKE(converter);
    return OK;
}

status converter_find(struct converter **out, struct type *to, struct type *from)
{
    *out = NULL;
    if (!(targets[matching_class(from)] >> matching_class(to) & 1U))
        return OK;
    AUTO_TYPE struct type *memory_to = NULL, *memory_from = NULL;
    TRY(type_for_memory(&memory_to, to));
    TRY(type_for_memory(&memory_from, from));
    if (type_equal(memory_to, memory_from))
        return OK;
    AUTO_CONVERTER struct converter *converter = remembered(pair_digest(memory_to, memory_from));
    if (converter)
        converter->references++;
    else
        TRY(choose(&converter, memory_to, memory_from));
    if (converter->function.call)
        *out = TAKE(converter);
    return OK;
}

H5T_bkg_t converter_background(const struct converter *converter)
{
    return converter->state.need_bkg;
}

status converter_run(struct converter *converter, const struct converter_call *call)
{
    herr_t answer;
    TRY(command(&answer, converter, H5T_CONV_CONV, call));
    REQUIRE(answer >= 0, E_CALLBACK, "the conversion function \"%s\" failed",
            converter->function.name);
    return OK;
}

bool converter_is_hard(const struct converter *converter)
{
    return converter->function.persistence == H5T_PERS_HARD;
}

H5T_conv_t converter_function(H5T_cdata_t **state, struct converter *converter)
{
    *state = &converter->state;
    return converter->function.call;
}

/* The table may change whenever a function runs, so a walk that calls them uses this copy. */
typedef VECTOR(struct converter *) converter_list;

static void converter_list_free(converter_list *list)
{
    VECTOR_EACH (converter, list)
        converter_release(*converter);
    VECTOR_FREE(list);
}

static status list_converters(converter_list *out)
{
    struct converter *converter;
    TABLE_EACH (converter, &converters) {
        TRY(VECTOR_PUSH(out, converter));
        converter->references++;
    }
    return OK;
}

/* Offers a pair to a function, which replaces whatever served the pair if it accepts. */
static status take_over(bool *accepted, struct function function, struct type *to,
                        struct type *from)
{
    AUTO_CONVERTER struct converter *converter = NULL;
    TRY(converter_create(&converter, to, from));
    TRY(offer(converter, function));
    *accepted = converter->function.call != NULL;
    return *accepted ? remember(converter) : OK;
}

static status add_soft(struct function function)
{
    CLEANUP(converter_list_free) converter_list known = {0};
    TRY(list_converters(&known));
    TRY(VECTOR_PUSH(&soft_functions, function));
    VECTOR_EACH (item, &known) {
        const struct converter *old = *item;
        bool accepted;
        if (old->function.persistence != H5T_PERS_HARD && is_offered(&function, old->to, old->from))
            TRY(take_over(&accepted, function, old->to, old->from));
    }
    return OK;
}

static status add(struct function function, const char *name, struct type *to, struct type *from)
{
    REQUIRE(function.persistence == H5T_PERS_HARD || function.persistence == H5T_PERS_SOFT,
            E_ARGUMENT, "a conversion function must be hard or soft");
    REQUIRE(name && *name, E_ARGUMENT, "a conversion function needs a name");
    REQUIRE(function.call, E_ARGUMENT, "the conversion function is NULL");
    (void)api_copy_text(function.name, sizeof function.name, name);
    function.to_class = matching_class(to);
    function.from_class = matching_class(from);
    targets[function.from_class] |= 1U << function.to_class;
    if (function.persistence == H5T_PERS_SOFT)
        return add_soft(function);
    if (type_equal(to, from))
        return OK;
    bool accepted;
    TRY(take_over(&accepted, function, to, from));
    REQUIRE(accepted, E_CALLBACK, "the conversion function \"%s\" refused its types", name);
    return OK;
}

herr_t H5Tregister(H5T_pers_t persistence, const char *name, hid_t from_id, hid_t to_id,
                   H5T_conv_t call)
{
    API_SCOPE;
    struct type *from = id_type(from_id);
    struct type *to = from ? id_type(to_id) : NULL;
    struct function function = {.persistence = persistence, .call = call};
    return to ? api_herr(add(function, name, to, from)) : -1;
}

/* What H5Tunregister removes. A member that is absent matches anything. */
struct pattern {
    H5T_pers_t persistence;
    const char *name;
    const struct type *to, *from;
    H5T_conv_t call;
};

static bool function_matches(const struct function *function, const struct pattern *pattern)
{
    return (pattern->persistence == H5T_PERS_DONTCARE ||
            pattern->persistence == function->persistence) &&
           (!pattern->name || !*pattern->name || strcmp(pattern->name, function->name) == 0) &&
           (!pattern->call || pattern->call == function->call) &&
           (!pattern->to || matching_class(pattern->to) == function->to_class) &&
           (!pattern->from || matching_class(pattern->from) == function->from_class);
}

static status remove_matching(const struct pattern *pattern)
{
    CLEANUP(converter_list_free) converter_list known = {0};
    TRY(list_converters(&known));
    size_t kept = 0;
    VECTOR_EACH (function, &soft_functions)
        if (!function_matches(function, pattern))
            soft_functions.items[kept++] = *function;
    soft_functions.count = kept;
    VECTOR_EACH (item, &known) {
        struct converter *converter = *item;
        if (function_matches(&converter->function, pattern) &&
            (!pattern->to || type_equal(pattern->to, converter->to)) &&
            (!pattern->from || type_equal(pattern->from, converter->from)))
            forget(converter);
    }
    return OK;
}

herr_t H5Tunregister(H5T_pers_t persistence, const char *name, hid_t from_id, hid_t to_id,
                     H5T_conv_t call)
{
    API_SCOPE;
    struct pattern pattern = {.persistence = persistence, .name = name, .call = call};
    if (from_id > 0 && !(pattern.from = id_type(from_id)))
        return -1;
    if (to_id > 0 && !(pattern.to = id_type(to_id)))
        return -1;
    return api_herr(remove_matching(&pattern));
}

void converters_stop(void)
{
    struct table old = converters;
    converters = (struct table){0};
    VECTOR_FREE(&soft_functions);
    memset(targets, 0, sizeof targets);
    struct converter *converter;
    TABLE_EACH (converter, &old)
        converter_release(converter);
    table_free(&old);
}
