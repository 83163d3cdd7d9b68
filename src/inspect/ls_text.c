/* The listing as an indented tree. */
#include "base/checked.h"
#include "inspect/ls.h"
#include "inspect/text.h"

/* Deeper levels are numbered, or the output would grow with the square of the depth. */
enum { INDENTS_MAX = 32, MEMBERS_SHOWN = 8, VALUE_BYTES_SHOWN = 200 };

static void put_indent(struct buffer *out, size_t depth)
{
    for (size_t i = 0; i < min_u64(depth, INDENTS_MAX); i++)
        text_put(out, "  ");
    if (depth > INDENTS_MAX)
        buffer_print(out, "[%zu] ", depth);
}

static void put_path(struct buffer *out, struct buffer *scratch, const struct survey_site *site)
{
    site_path(scratch, site);
    escape_for_terminal(out, buffer_bytes(scratch));
}

static void put_type(struct buffer *out, struct buffer *scratch, const struct type *type)
{
    scratch->size = 0;
    type_put_name(scratch, type, MEMBERS_SHOWN);
    text_put(out, "  ");
    escape_for_terminal(out, buffer_bytes(scratch));
}

static void put_shape(struct buffer *out, const struct extent *extent)
{
    if (extent->kind != H5S_SIMPLE) {
        text_put(out, extent->kind == H5S_NULL ? " null" : " scalar");
        return;
    }
    text_put(out, " ");
    text_put_list(out, extent->dims, extent->rank, "inf");
    if (memcmp(extent->dims, extent->max_dims, extent->rank * sizeof *extent->dims) != 0) {
        text_put(out, " max ");
        text_put_list(out, extent->max_dims, extent->rank, "inf");
    }
}

static void put_filters(struct buffer *out, struct buffer *scratch, const struct pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->count; i++) {
        const struct filter_step *step = &pipeline->steps[i];
        scratch->size = 0;
        filter_put_name(scratch, step);
        text_put(out, i > 0 ? "+" : "  ");
        escape_for_terminal(out, buffer_bytes(scratch));
        if (step->id == H5Z_FILTER_DEFLATE && step->value_count == 1)
            buffer_print(out, "(%u)", step->values[0]);
    }
}

static void put_storage(struct buffer *out, struct buffer *scratch, const struct item *item)
{
    const struct dataset *dataset = item->dataset;
    const struct layout *layout = &dataset->layout;
    struct stored_data usage = item->usage;
    text_put(out, "  ");
    text_put(out, layout->kind == H5D_CHUNKED ? "chunks " : layout_name(dataset));
    if (layout->kind == H5D_CHUNKED)
        text_put_list(out, layout->chunk_dims, layout->rank, "inf");
    put_filters(out, scratch, &dataset->pipeline);
    if (layout->kind == H5D_VIRTUAL || dataset->external.count > 0 || item->fault)
        return;
    text_put(out, "  ");
    if (usage.stored_bytes == 0) {
        text_put(out, "nothing stored");
    } else if (dataset->pipeline.count == 0) {
        text_put_size(out, usage.stored_bytes);
    } else {
        text_put_size(out, usage.data_bytes);
        text_put(out, " in ");
        text_put_size(out, usage.stored_bytes);
        buffer_print(out, " (%.2fx)", (double)usage.data_bytes / (double)usage.stored_bytes);
    }
}

static void put_attribute(struct buffer *out, struct buffer *scratch,
                          const struct listed_attribute *attribute)
{
    text_put(out, "@");
    escape_for_terminal(out, text_bytes(attribute->name));
    put_type(out, scratch, attribute->type);
    put_shape(out, &attribute->extent);
    for (size_t i = 0; attribute->values && i < extent_count(&attribute->extent); i++) {
        struct listed_value value = attribute->values[i];
        text_put(out, i > 0 ? ", " : " = ");
        text_put(out, value.is_number ? "" : "\"");
        escape_for_terminal(
            out, (struct bytes){value.text.data, min_u64(value.text.size, VALUE_BYTES_SHOWN)});
        text_put(out, value.is_number ? "" : value.text.size > VALUE_BYTES_SHOWN ? "\"..." : "\"");
    }
    text_put(out, "\n");
}

static void put_link(struct buffer *out, struct buffer *scratch, const struct item *item)
{
    if (item->first) {
        text_put(out, "  same as ");
        put_path(out, scratch, item->first);
        text_put(out, item->first->is_open ? " (a cycle)" : "");
    } else if (item->target_path) {
        text_put(out, " -> ");
        escape_for_terminal(out, text_bytes(item->target_path));
        if (item->target_file) {
            text_put(out, " in ");
            escape_for_terminal(out, text_bytes(item->target_file));
        }
    } else if (item->link->type != LINK_HARD) {
        buffer_print(out, "  user-defined link of class %u", item->link->type);
    }
}

static void print(struct buffer *out, struct buffer *scratch, const struct item *item)
{
    put_indent(out, item->depth);
    if (item->depth == 0)
        put_path(out, scratch, item->site);
    else
        escape_for_terminal(out, text_bytes(item->site->name));
    text_put(out, item->is_group && item->site->parent ? "/" : "");
    put_link(out, scratch, item);
    if (item->type) {
        text_put(out, item->dataset ? "" : "  datatype");
        put_type(out, scratch, item->type);
    }
    if (item->dataset) {
        put_shape(out, &item->dataset->extent);
        put_storage(out, scratch, item);
    }
    if (item->fault) {
        text_put(out, "  cannot be read: ");
        escape_for_terminal(out, text_bytes(item->fault));
    }
    text_put(out, "\n");
    VECTOR_EACH (attribute, &item->attributes) {
        put_indent(out, item->depth + 1);
        put_attribute(out, scratch, attribute);
    }
}

const struct listing_style ls_text = {.print = print, .between = "", .end = ""};
