#include "repack/choices.h"

#include <string.h>

#include "repack/calls.h"
#include "repack/console.h"

bool choice_adds_filters(const struct choice *choice)
{
    for (unsigned i = 0; i < choice->filter_count; i++)
        if (choice->filters[i]->filter.id != H5Z_FILTER_NONE)
            return true;
    return false;
}

static status add_wish(struct choice *choice, const struct wish *wish)
{
    /* One list may name a dataset twice, by two of its links. */
    unsigned count = choice->filter_count;
    if (choice->layout == wish || (count > 0 && choice->filters[count - 1] == wish))
        return OK;
    if (wish->is_layout) {
        REQUIRE(!choice->layout, E_ARGUMENT, "it contradicts -l %s", choice->layout->text);
        choice->layout = wish;
    } else {
        REQUIRE(count < H5Z_MAX_NFILTERS, E_LIMIT, "a dataset has at most %d filters",
                H5Z_MAX_NFILTERS);
        choice->filters[choice->filter_count++] = wish;
    }
    REQUIRE(!choice->layout || choice->layout->layout.kind == H5D_CHUNKED ||
                !choice_adds_filters(choice),
            E_ARGUMENT, "filters need chunks, but there is -l %s", choice->layout->text);
    return OK;
}

static status add_for_name(struct choices *choices, const struct wish *wish, hid_t file,
                           const char *name)
{
    H5O_info2_t root, info;
    CALL(H5Oget_info3(file, &root, H5O_INFO_BASIC));
    if (H5Oget_info_by_name3(file, name, &info, H5O_INFO_BASIC, H5P_DEFAULT) < 0)
        TRY_IN(call_failure(), "cannot find '%s'", name);
    REQUIRE(info.fileno == root.fileno, E_ARGUMENT, "'%s' is in another file", name);
    REQUIRE(info.type == H5O_TYPE_DATASET, E_ARGUMENT, "'%s' is not a dataset", name);
    haddr_t address;
    TRY(token_address(&address, file, info.token));
    struct choice *choice = table_find(&choices->named, hash_u64(address), NULL, NULL);
    if (!choice) {
        choice = pool_copy(&choices->pool, &(struct choice){0}, sizeof *choice);
        REQUIRE_MEMORY(choice);
        TRY(table_add(&choices->named, hash_u64(address), choice));
    }
    return add_wish(choice, wish);
}

static status check_available(const struct filter_wish *filter)
{
    if (filter_is_built_in(filter->id) || CALL(H5Zfilter_avail(filter->id)))
        return OK;
    REQUIRE(filter->flags & H5Z_FLAG_OPTIONAL, E_FILTER,
            "filter %d is not built in, and no plugin in HDF5_PLUGIN_PATH has it", filter->id);
    console_warn("no plugin has the optional filter %d, so every chunk skips it", filter->id);
    return OK;
}

static status gather(struct choices *choices, const struct wish *wish, hid_t file)
{
    if (!wish->is_layout)
        TRY(check_available(&wish->filter));
    if (!wish->objects)
        return add_wish(&choices->general, wish);
    if (H5Oexists_by_name(file, wish->objects, H5P_DEFAULT) > 0) /* Its name may hold commas. */
        return add_for_name(choices, wish, file, wish->objects);
    char *rest = pool_text(&choices->pool, wish->objects, strlen(wish->objects));
    REQUIRE_MEMORY(rest);
    while (rest)
        TRY(add_for_name(choices, wish, file, strsep(&rest, ",")));
    return OK;
}

status choices_gather(struct choices *out, const struct options *options, hid_t file)
{
    VECTOR_EACH (wish, &options->wishes)
        TRY_IN(gather(out, wish, file), "-%c %s", wish->is_layout ? 'l' : 'f', wish->text);
    return OK;
}

const struct choice *choices_named(const struct choices *choices, haddr_t address)
{
    static const struct choice nothing;
    const struct choice *found = table_find(&choices->named, hash_u64(address), NULL, NULL);
    return found ? found : &nothing;
}

void choices_free(struct choices *choices)
{
    table_free(&choices->named);
    pool_free(&choices->pool);
}
