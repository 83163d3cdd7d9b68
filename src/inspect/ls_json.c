/* The listing as JSON: a flat list, so that no depth of groups is too much for a parser. */
#include "inspect/ls.h"
#include "inspect/text.h"

static void begin(struct buffer *out, const char *file)
{
    text_put(out, "{");
    json_name_field(out, "file", text_bytes(file));
    json_begin_field(out, "objects");
    text_put(out, "[\n");
}

static void put_path(struct buffer *out, struct buffer *scratch, const char *key,
                     const struct survey_site *site)
{
    site_path(scratch, site);
    json_name_field(out, key, buffer_bytes(scratch));
}

static void put_type(struct buffer *out, struct buffer *scratch, const struct type *type)
{
    scratch->size = 0;
    type_put_name(scratch, type, SIZE_MAX);
    json_text_field(out, "type", buffer_bytes(scratch));
    json_number_field(out, "element_bytes", type_size(type));
}

static void put_shape(struct buffer *out, const char *key, const struct extent *extent,
                      const uint64_t dims[])
{
    json_begin_field(out, key);
    if (extent->kind == H5S_NULL)
        text_put(out, "null");
    else
        text_put_list(out, dims, extent->rank, "null");
}

static void put_filters(struct buffer *out, struct buffer *scratch, const struct pipeline *pipeline)
{
    json_begin_field(out, "filters");
    text_put(out, "[");
    for (size_t i = 0; i < pipeline->count; i++) {
        const struct filter_step *step = &pipeline->steps[i];
        text_put(out, i > 0 ? ", {" : "{");
        json_number_field(out, "id", (uint64_t)step->id);
        scratch->size = 0;
        filter_put_name(scratch, step);
        json_text_field(out, "name", buffer_bytes(scratch));
        json_begin_field(out, "parameters");
        text_put(out, "[");
        for (size_t v = 0; v < step->value_count; v++) {
            text_put(out, v > 0 ? ", " : "");
            text_put_number(out, step->values[v]);
        }
        text_put(out, "]}");
    }
    text_put(out, "]");
}

static void put_dataset(struct buffer *out, struct buffer *scratch, const struct item *item)
{
    const struct dataset *dataset = item->dataset;
    struct stored_data usage = item->usage;
    put_shape(out, "shape", &dataset->extent, dataset->extent.dims);
    put_shape(out, "max_shape", &dataset->extent, dataset->extent.max_dims);
    json_text_field(out, "layout", text_bytes(layout_name(dataset)));
    if (dataset->layout.kind == H5D_CHUNKED) {
        put_shape(out, "chunks", &dataset->extent, dataset->layout.chunk_dims);
        json_number_field(out, "stored_chunks", usage.chunks);
    }
    put_filters(out, scratch, &dataset->pipeline);
    json_number_field(out, "data_bytes", usage.data_bytes);
    json_number_field(out, "stored_bytes", usage.stored_bytes);
    if (dataset->pipeline.count > 0 && usage.stored_bytes > 0) {
        json_begin_field(out, "ratio");
        buffer_print(out, "%.6g", (double)usage.data_bytes / (double)usage.stored_bytes);
    }
}

static void put_attribute(struct buffer *out, struct buffer *scratch,
                          const struct listed_attribute *attribute)
{
    json_name_field(out, "name", text_bytes(attribute->name));
    put_type(out, scratch, attribute->type);
    put_shape(out, "shape", &attribute->extent, attribute->extent.dims);
    if (!attribute->values)
        return;
    json_begin_field(out, "values");
    for (size_t i = 0; i < extent_count(&attribute->extent); i++) {
        struct listed_value value = attribute->values[i];
        text_put(out, i > 0 ? ", " : "[");
        if (value.is_number)
            buffer_put(out, value.text.data, value.text.size);
        else
            escape_for_json(out, value.text);
    }
    text_put(out, "]");
}

static void put_link(struct buffer *out, struct buffer *scratch, const struct item *item)
{
    if (item->link->type == LINK_HARD)
        json_number_field(out, "address", item->site->address);
    else if (item->link->type > LINK_EXTERNAL)
        json_number_field(out, "class", item->link->type);
    if (item->first) {
        put_path(out, scratch, "target", item->first);
        json_begin_field(out, "cycle");
        text_put(out, item->first->is_open ? "true" : "false");
    }
    if (item->target_path)
        json_name_field(out, "target", text_bytes(item->target_path));
    if (item->target_file)
        json_name_field(out, "target_file", text_bytes(item->target_file));
}

static void print(struct buffer *out, struct buffer *scratch, const struct item *item)
{
    text_put(out, "{");
    put_path(out, scratch, "path", item->site);
    json_number_field(out, "depth", item->depth);
    json_text_field(out, "kind", text_bytes(item->kind));
    put_link(out, scratch, item);
    if (item->type)
        put_type(out, scratch, item->type);
    if (item->dataset)
        put_dataset(out, scratch, item);
    if (item->has_attributes) {
        json_begin_field(out, "attributes");
        text_put(out, "[");
        VECTOR_EACH (attribute, &item->attributes) {
            text_put(out, attribute > item->attributes.items ? ", {" : "{");
            put_attribute(out, scratch, attribute);
            text_put(out, "}");
        }
        text_put(out, "]");
    }
    if (item->fault)
        json_text_field(out, "error", text_bytes(item->fault));
    text_put(out, "}");
}

const struct listing_style ls_json = {
    .begin = begin, .print = print, .between = ",\n", .end = "\n]}\n"};
