#include "model/definition.h"

#include <stdio.h>

#include "base/checked.h"
#include "model/dataset.h"
#include "type/definition.h"

void dims_print(struct buffer *text, const uint64_t dims[], unsigned rank)
{
    buffer_print(text, "(");
    for (unsigned d = 0; d < rank; d++) {
        buffer_print(text, d > 0 ? ", " : "");
        if (dims[d] == UNLIMITED)
            buffer_print(text, "unlimited");
        else
            buffer_print(text, "%llu", (unsigned long long)dims[d]);
    }
    buffer_print(text, ")");
}

static void print_shape(struct buffer *text, const struct dataset *dataset)
{
    if (dataset->extent.kind == H5S_SIMPLE)
        dims_print(text, dataset->extent.dims, dataset->extent.rank);
    else
        buffer_print(text, dataset->extent.kind == H5S_NULL ? "null" : "scalar");
}

static void print_maximum(struct buffer *text, const struct dataset *dataset)
{
    dims_print(text, dataset->extent.max_dims, dataset->extent.rank);
}

static void print_layout(struct buffer *text, const struct dataset *dataset)
{
    if (dataset->layout.kind == H5D_CHUNKED)
        dims_print(text, dataset->layout.chunk_dims, dataset->layout.rank);
    else
        buffer_print(text, dataset->layout.kind == H5D_COMPACT ? "none (compact)" : "none");
}

static void print_filters(struct buffer *text, const struct dataset *dataset)
{
    buffer_print(text, dataset->pipeline.count == 0 ? "none" : "");
    for (size_t i = 0; i < dataset->pipeline.count; i++) {
        const struct filter_step *step = &dataset->pipeline.steps[i];
        buffer_print(text, "%s%d(", i > 0 ? " + " : "", step->id);
        for (size_t v = 0; v < step->value_count; v++)
            buffer_print(text, "%s%u", v > 0 ? ", " : "", step->values[v]);
        buffer_print(text, ")");
    }
}

static void print_fill(struct buffer *text, const struct dataset *dataset)
{
    struct bytes fill = dataset_fill(dataset);
    buffer_print(text, fill.size == 0 ? "zero" : "bytes");
    for (size_t i = 0; i < fill.size; i++)
        buffer_print(text, " %02x", fill.data[i]);
}

static void set_text(char text[DIFFERENCE_TEXT_MAX], const char *value)
{
    (void)snprintf(text, DIFFERENCE_TEXT_MAX, "%s", value); /* Cutting it short does no harm. */
}

static void compare_types(struct difference *out, const struct type *a, const struct type *b)
{
    if (type_equal(a, b))
        return;
    out->aspect = "type";
    type_describe(out->first, sizeof out->first, a);
    type_describe(out->second, sizeof out->second, b);
    if (strcmp(out->first, out->second) == 0)
        set_text(out->second, "one that differs in its details");
}

static status compare_datasets(struct difference *out, const struct dataset *a,
                               const struct dataset *b)
{
    static const struct {
        const char *name;
        void (*print)(struct buffer *text, const struct dataset *dataset);
    } aspects[] = {
        {"shape", print_shape},     {"maximum shape", print_maximum}, {"chunks", print_layout},
        {"filters", print_filters}, {"fill value", print_fill},
    };
    compare_types(out, a->type, b->type);
    for (size_t i = 0; i < COUNT_OF(aspects) && !out->aspect; i++) {
        CLEANUP(buffer_free) struct buffer first = {0}, second = {0};
        aspects[i].print(&first, a);
        aspects[i].print(&second, b);
        REQUIRE_MEMORY(!first.failed && !second.failed);
        if (!bytes_equal(buffer_bytes(&first), buffer_bytes(&second))) {
            out->aspect = aspects[i].name;
            set_text(out->first, buffer_text(&first));
            set_text(out->second, buffer_text(&second));
        }
    }
    return OK;
}

status definitions_compare(struct difference *out, struct file *file, const struct header *first,
                           const struct header *second, bool may_have_grown)
{
    out->aspect = NULL;
    enum object_kind kind, second_kind;
    TRY(header_kind(&kind, first));
    TRY(header_kind(&second_kind, second));
    if (kind != second_kind) {
        out->aspect = "kind";
        set_text(out->first, object_kind_name(kind));
        set_text(out->second, object_kind_name(second_kind));
    } else if (kind == OBJECT_DATATYPE) {
        AUTO_TYPE struct type *a = NULL, *b = NULL;
        TRY(header_type(&a, NULL, file, header_find(first, MESSAGE_DATATYPE)));
        TRY(header_type(&b, NULL, file, header_find(second, MESSAGE_DATATYPE)));
        compare_types(out, a, b);
    } else if (kind == OBJECT_DATASET) {
        AUTO_DATASET struct dataset *a = NULL, *b = NULL;
        TRY(dataset_decode(&a, file, first));
        TRY(dataset_decode(&b, file, second));
        if (may_have_grown && a->layout.kind == H5D_CHUNKED && a->extent.rank == b->extent.rank)
            memcpy(a->extent.dims, b->extent.dims, sizeof a->extent.dims);
        TRY(compare_datasets(out, a, b));
    }
    return OK;
}
