/* H5DS: dimension scales. A dataset's DIMENSION_LIST attribute holds, for each dimension, the
 * references to its scales; a scale's REFERENCE_LIST holds the datasets and dimensions it serves.
 * An attribute with nothing to hold is deleted. */
#include <stddef.h>
#include <string.h>

#include "highlevel/attributes.h"

struct back_reference {
    hobj_ref_t dataset;
    unsigned dimension;
};

static herr_t check_dataset(struct scope *scope, hid_t id)
{
    DEMAND(H5Iget_type(id) == H5I_DATASET, "identifier %lld is not a dataset", (long long)id);
    return 0;
}

/* Returns the rank, after checking `dimension` against it. A scalar counts as having one. */
static int rank_including(struct scope *scope, hid_t dataset, unsigned dimension)
{
    CHECK(check_dataset(scope, dataset));
    int rank = CHECK(H5Sget_simple_extent_ndims(HOLD(H5Dget_space(dataset))));
    DEMAND(dimension == 0 || dimension < (unsigned)rank,
           "the dataset has rank %d, so no dimension %u", rank, dimension);
    return rank > 0 ? rank : 1;
}

static htri_t has_class(struct scope *scope, hid_t dataset, const char *const classes[])
{
    CHECK(check_dataset(scope, dataset));
    return has_class_among(scope, dataset, classes);
}

static htri_t is_scale(struct scope *scope, hid_t dataset)
{
    return has_class(scope, dataset, (const char *[]){DIMENSION_SCALE_CLASS, NULL});
}

/* Loads an attribute that has an element for each dimension, or makes an empty one in memory. */
static herr_t load_by_dimension(struct scope *scope, struct attribute_values *out, hid_t dataset,
                                const char *name, hid_t type, unsigned dimension)
{
    hsize_t rank = (hsize_t)CHECK(rank_including(scope, dataset, dimension));
    CHECK(attribute_load(scope, out, dataset, name, type));
    if (out->id < 0) {
        out->type = type;
        out->space = HOLD(H5Screate_simple(1, &rank, NULL));
        out->count = rank;
        out->values = CHECK_POINTER(scope_elements(scope, type, out->space));
    }
    DEMAND(out->count > dimension, "attribute %s has no entry for dimension %u", name, dimension);
    return 0;
}

static herr_t store_by_dimension(struct scope *scope, const struct attribute_values *attribute,
                                 hid_t dataset, const char *name)
{
    if (attribute->id >= 0)
        return H5Awrite(attribute->id, attribute->type, attribute->values);
    return attribute_put(scope, dataset, name, attribute->type, attribute->space,
                         attribute->values);
}

/* Also gives the scales of one dimension, which lie in *out. */
static herr_t load_scales(struct scope *scope, struct attribute_values *out, hvl_t **scales,
                          hid_t dataset, unsigned dimension)
{
    hid_t type = HOLD(H5Tvlen_create(H5T_STD_REF_OBJ));
    CHECK(load_by_dimension(scope, out, dataset, DIMENSION_LIST, type, dimension));
    *scales = (hvl_t *)out->values + dimension;
    return 0;
}

/* A scale and one dimension of a dataset, with what each says of the other. */
struct attachment {
    hid_t dataset, scale;
    hobj_ref_t scale_reference;
    struct back_reference back;
    struct attribute_values dimension_list, reference_list;
    hvl_t *scales;
    size_t position, back_position; /* In each list; its length if the entry is missing. */
};

static bool same_entry(const struct back_reference *a, const struct back_reference *b)
{
    return a->dataset == b->dataset && a->dimension == b->dimension;
}

static herr_t load_back_references(struct scope *scope, struct attachment *pair)
{
    hid_t type = HOLD(H5Tcreate(H5T_COMPOUND, sizeof(struct back_reference)));
    CHECK(H5Tinsert(type, "dataset", offsetof(struct back_reference, dataset), H5T_STD_REF_OBJ));
    CHECK(
        H5Tinsert(type, "dimension", offsetof(struct back_reference, dimension), H5T_NATIVE_UINT));
    CHECK(attribute_load(scope, &pair->reference_list, pair->scale, REFERENCE_LIST, type));
    pair->reference_list.type = type;
    const struct back_reference *entries = pair->reference_list.values;
    while (pair->back_position < pair->reference_list.count &&
           !same_entry(&entries[pair->back_position], &pair->back))
        pair->back_position++;
    return 0;
}

static herr_t load_attachment(struct scope *scope, struct attachment *out, hid_t dataset,
                              hid_t scale, unsigned dimension)
{
    *out = (struct attachment){.dataset = dataset, .scale = scale, .back.dimension = dimension};
    CHECK(check_dataset(scope, scale));
    CHECK(load_scales(scope, &out->dimension_list, &out->scales, dataset, dimension));
    H5O_info2_t dataset_info, scale_info;
    CHECK(H5Oget_info3(dataset, &dataset_info, H5O_INFO_BASIC));
    CHECK(H5Oget_info3(scale, &scale_info, H5O_INFO_BASIC));
    DEMAND(dataset_info.fileno == scale_info.fileno,
           "the dataset and the scale are in different files");
    CHECK(H5Rcreate(&out->back.dataset, dataset, ".", H5R_OBJECT, H5I_INVALID_HID));
    CHECK(H5Rcreate(&out->scale_reference, scale, ".", H5R_OBJECT, H5I_INVALID_HID));
    DEMAND(out->back.dataset != out->scale_reference, "a dataset cannot be its own scale");

    const hobj_ref_t *references = out->scales->p;
    while (out->position < out->scales->len && references[out->position] != out->scale_reference)
        out->position++;
    return load_back_references(scope, out);
}

/* Rewrites REFERENCE_LIST with this attachment at the end or, unless `attached`, without it. Stock
 * may have listed it twice. */
static herr_t store_back_references(struct scope *scope, const struct attachment *pair,
                                    bool attached)
{
    const struct back_reference *old = pair->reference_list.values;
    AUTO_FREE struct back_reference *entries =
        calloc(pair->reference_list.count + 1, sizeof *entries);
    if (!entries)
        return OUT_OF_MEMORY();
    size_t count = pair->reference_list.count;
    for (size_t i = 0; i < count + attached; i++) {
        const struct back_reference *entry = i < count ? &old[i] : &pair->back;
        entries[i].dataset = entry->dataset; /* By member, to leave the padding zero. */
        entries[i].dimension = entry->dimension;
    }
    count += attached;
    for (size_t i = count; !attached && i-- > 0;)
        if (same_entry(&entries[i], &pair->back))
            memmove(&entries[i], &entries[--count], sizeof *entries);
    if (count > 0)
        return attribute_put_vector(scope, pair->scale, REFERENCE_LIST, pair->reference_list.type,
                                    count, entries);
    return pair->reference_list.id >= 0 ? H5Adelete(pair->scale, REFERENCE_LIST) : 0;
}

static herr_t check_has_no_scales(struct scope *scope, hid_t scale)
{
    htri_t has_scales = CHECK(H5Aexists(scale, DIMENSION_LIST));
    DEMAND(!has_scales, "a dataset that has scales cannot be a scale");
    return 0;
}

static herr_t attach(struct scope *scope, hid_t dataset, hid_t scale, unsigned dimension)
{
    static const char *const reserved[] = {DIMENSION_SCALE_CLASS, "IMAGE", "PALETTE", "TABLE",
                                           NULL};
    htri_t is_reserved = CHECK(has_class(scope, dataset, reserved));
    DEMAND(!is_reserved, "a scale, image, palette or table cannot have scales");
    struct attachment pair;
    CHECK(load_attachment(scope, &pair, dataset, scale, dimension));
    CHECK(check_has_no_scales(scope, scale));

    if (pair.position == pair.scales->len) {
        hobj_ref_t *references =
            reallocarray(pair.scales->p, pair.position + 1, sizeof *references);
        if (!references)
            return OUT_OF_MEMORY();
        references[pair.position] = pair.scale_reference;
        *pair.scales = (hvl_t){.len = pair.position + 1, .p = references};
        CHECK(store_by_dimension(scope, &pair.dimension_list, dataset, DIMENSION_LIST));
    }
    if (pair.back_position == pair.reference_list.count)
        CHECK(store_back_references(scope, &pair, true));
    return CHECK(is_scale(scope, scale))
               ? 0
               : attribute_put_text(scope, scale, "CLASS", DIMENSION_SCALE_CLASS);
}

herr_t H5DSattach_scale(hid_t dataset, hid_t scale, unsigned dimension)
{
    return SCOPED(attach(scope, dataset, scale, dimension));
}

static herr_t detach(struct scope *scope, hid_t dataset, hid_t scale, unsigned dimension)
{
    struct attachment pair;
    CHECK(load_attachment(scope, &pair, dataset, scale, dimension));
    DEMAND(pair.position < pair.scales->len, "the scale is not attached to dimension %u",
           dimension);
    /* Programs pick scales by index, so the last one fills the gap, as in stock. */
    hobj_ref_t *references = pair.scales->p;
    references[pair.position] = references[--pair.scales->len];
    if (pair.scales->len == 0)
        free(TAKE(pair.scales->p));

    const hvl_t *lists = pair.dimension_list.values;
    size_t remaining = 0;
    for (size_t i = 0; i < pair.dimension_list.count; i++)
        remaining += lists[i].len;
    CHECK(remaining > 0 ? H5Awrite(pair.dimension_list.id, pair.dimension_list.type, lists)
                        : H5Adelete(dataset, DIMENSION_LIST));
    return store_back_references(scope, &pair, false);
}

herr_t H5DSdetach_scale(hid_t dataset, hid_t scale, unsigned dimension)
{
    return SCOPED(detach(scope, dataset, scale, dimension));
}

static htri_t is_attached(struct scope *scope, hid_t dataset, hid_t scale, unsigned dimension)
{
    struct attachment pair;
    CHECK(load_attachment(scope, &pair, dataset, scale, dimension));
    return pair.position < pair.scales->len && pair.back_position < pair.reference_list.count;
}

htri_t H5DSis_attached(hid_t dataset, hid_t scale, unsigned dimension)
{
    return SCOPED(is_attached(scope, dataset, scale, dimension));
}

static int count_scales(struct scope *scope, hid_t dataset, unsigned dimension)
{
    struct attribute_values list;
    hvl_t *scales;
    CHECK(load_scales(scope, &list, &scales, dataset, dimension));
    return (int)scales->len;
}

int H5DSget_num_scales(hid_t dataset, unsigned dimension)
{
    return SCOPED(count_scales(scope, dataset, dimension));
}

static herr_t visit_scale(struct scope *scope, hid_t dataset, unsigned dimension,
                          const hobj_ref_t *reference, H5DS_iterate_t visit, void *data)
{
    hid_t scale = HOLD(H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, reference));
    return visit(dataset, dimension, scale, data);
}

static herr_t iterate(struct scope *scope, hid_t dataset, unsigned dimension, int *position,
                      H5DS_iterate_t visit, void *data)
{
    DEMAND(visit, "the callback is NULL");
    struct attribute_values list;
    hvl_t *scales;
    CHECK(load_scales(scope, &list, &scales, dataset, dimension));
    int first = position ? *position : 0;
    DEMAND(!position || (size_t)first < scales->len,
           "dimension %u has %zu scales, so none at index %d", dimension, scales->len, first);
    herr_t result = 0;
    for (size_t i = (size_t)first; result == 0 && i < scales->len; i++) {
        if (position)
            *position = (int)i;
        result = NESTED(
            visit_scale(scope, dataset, dimension, (hobj_ref_t *)scales->p + i, visit, data));
    }
    return result;
}

herr_t H5DSiterate_scales(hid_t dataset, unsigned dimension, int *position, H5DS_iterate_t visit,
                          void *data)
{
    return SCOPED(iterate(scope, dataset, dimension, position, visit, data));
}

static herr_t set_scale(struct scope *scope, hid_t scale, const char *name)
{
    CHECK(check_dataset(scope, scale));
    CHECK(check_has_no_scales(scope, scale));
    CHECK(attribute_put_text(scope, scale, "CLASS", DIMENSION_SCALE_CLASS));
    return name ? attribute_put_text(scope, scale, "NAME", name) : 0;
}

herr_t H5DSset_scale(hid_t scale, const char *name)
{
    return SCOPED(set_scale(scope, scale, name));
}

htri_t H5DSis_scale(hid_t dataset)
{
    return SCOPED(is_scale(scope, dataset));
}

static ssize_t get_scale_name(struct scope *scope, hid_t scale, char *out, size_t capacity)
{
    htri_t found = CHECK(is_scale(scope, scale));
    DEMAND(found, "the dataset is not a scale");
    AUTO_FREE char *name = NULL;
    CHECK(attribute_load_text(scope, &name, scale, "NAME"));
    return copy_text(out, capacity, name ? name : "");
}

ssize_t H5DSget_scale_name(hid_t scale, char *name, size_t capacity)
{
    return SCOPED(get_scale_name(scope, scale, name, capacity));
}

static herr_t load_labels(struct scope *scope, struct attribute_values *out, hid_t dataset,
                          unsigned dimension)
{
    hid_t type = HOLD(H5Tcopy(H5T_C_S1));
    CHECK(H5Tset_size(type, H5T_VARIABLE));
    return load_by_dimension(scope, out, dataset, DIMENSION_LABELS, type, dimension);
}

static herr_t set_label(struct scope *scope, hid_t dataset, unsigned dimension, const char *label)
{
    DEMAND(label, "the label is NULL");
    struct attribute_values attribute;
    CHECK(load_labels(scope, &attribute, dataset, dimension));
    char **labels = attribute.values;
    free(labels[dimension]);
    labels[dimension] = strdup(label);
    if (!labels[dimension])
        return OUT_OF_MEMORY();
    return store_by_dimension(scope, &attribute, dataset, DIMENSION_LABELS);
}

herr_t H5DSset_label(hid_t dataset, unsigned dimension, const char *label)
{
    return SCOPED(set_label(scope, dataset, dimension, label));
}

static ssize_t get_label(struct scope *scope, hid_t dataset, unsigned dimension, char *out,
                         size_t capacity)
{
    struct attribute_values attribute;
    CHECK(load_labels(scope, &attribute, dataset, dimension));
    const char *label = ((char **)attribute.values)[dimension];
    return copy_text(out, capacity, label ? label : "");
}

ssize_t H5DSget_label(hid_t dataset, unsigned dimension, char *label, size_t capacity)
{
    return SCOPED(get_label(scope, dataset, dimension, label, capacity));
}

/* Scales use the newer references only under connectors other than the native one. */
static herr_t with_new_references(struct scope *scope, hid_t object, bool *out)
{
    DEMAND(out, "with_new_ref is NULL");
    CHECK(H5Oexists_by_name(object, ".", H5P_DEFAULT));
    *out = false;
    return 0;
}

herr_t H5DSwith_new_ref(hid_t object, bool *with_new_ref)
{
    return SCOPED(with_new_references(scope, object, with_new_ref));
}
