/* Visits the links below a path, depth first and by name, and each object once. */
#include "inspect/ls.h"
#include "inspect/text.h"
#include "type/definition.h"

/* The least that a file spends on a link or an attribute. */
enum { ENTRY_BYTES = 8 };

/* A group whose members are being listed. */
struct frame {
    struct survey_site *group;
    link_list links;
    size_t next;
    struct pool pool;
};

struct walk {
    struct survey *survey;
    const struct listing_style *style;
    bool with_attributes, has_stopped;
    VECTOR(struct frame) frames;
    struct buffer out, scratch;
    uint64_t items;
    enum exit_status faults;
};

/* What an item points to. */
struct visit {
    struct item item;
    struct header header;
    struct dataset *dataset;
    struct type *type;
    struct pool pool;
};

static void visit_free(struct visit *visit)
{
    VECTOR_EACH (attribute, &visit->item.attributes)
        type_release(attribute->type);
    VECTOR_FREE(&visit->item.attributes);
    dataset_free(visit->dataset);
    type_release(visit->type);
    header_free(&visit->header);
    pool_free(&visit->pool);
}

static void leave_group(struct walk *walk)
{
    struct frame *frame = &walk->frames.items[--walk->frames.count];
    frame->group->is_open = false;
    VECTOR_FREE(&frame->links);
    pool_free(&frame->pool);
}

static void walk_free(struct walk *walk)
{
    while (walk->frames.count > 0)
        leave_group(walk);
    VECTOR_FREE(&walk->frames);
    buffer_free(&walk->out);
    buffer_free(&walk->scratch);
}

static status enter_group(struct walk *walk, struct survey_site *site, const struct header *header)
{
    TRY(VECTOR_PUSH(&walk->frames, (struct frame){.group = site}));
    struct frame *frame = &walk->frames.items[walk->frames.count - 1];
    site->is_open = true;
    status result = survey_links(&frame->links, &walk->survey->file->medium, header, &frame->pool);
    links_sort(&frame->links);
    TRY(survey_spend(walk->survey, ENTRY_BYTES * frame->links.count));
    return result;
}

static status measure(struct stored_data *out, struct survey *survey, struct dataset *dataset)
{
    const struct layout *layout = &dataset->layout;
    if (layout->kind == H5D_COMPACT ||
        (layout->kind == H5D_CONTIGUOUS && layout->address != ADDR_UNDEF))
        out->stored_bytes = out->data_bytes = dataset_unit_size(dataset);
    if (layout->kind != H5D_CHUNKED)
        return OK;
    CLEANUP(chunk_list_free) struct chunk_list chunks = {0};
    struct chunk_index index = dataset_index(dataset);
    status listed = chunk_index_list(&chunks, &index);
    TRY(survey_spend(survey, chunks.places.count));
    TRY(listed);
    out->chunks = chunks.places.count;
    for (size_t i = 0; i < out->chunks; i++) {
        uint64_t inside[MAX_RANK];
        out->stored_bytes += chunks.places.items[i].size;
        out->data_bytes += layout->element_size *
                           chunk_inside(inside, dataset, chunks.coords.items + i * layout->rank);
    }
    return OK;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct attribute_record *)a)->name,
                  ((const struct attribute_record *)b)->name);
}

/* One that is damaged does not hide the others. */
static status list_attributes(struct visit *visit, struct survey *survey)
{
    AUTO_FREE attribute_list records = {0};
    struct failure first;
    first.code = OK;
    (void)error_keep(
        &first, attributes_list(&records, &survey->file->medium, &visit->header, &visit->pool));
    TRY(survey_spend(survey, ENTRY_BYTES * records.count));
    VECTOR_SORT(&records, by_name);
    TRY(VECTOR_RESERVE(&visit->item.attributes, records.count));
    VECTOR_EACH (record, &records) {
        struct listed_attribute *next = &visit->item.attributes.items[visit->item.attributes.count];
        status result = attribute_list_entry(next, survey, record, &visit->pool);
        if (result != OK)
            error_prefix("attribute %s", record->name);
        visit->item.attributes.count += error_keep(&first, result);
    }
    return error_restore(&first);
}

static status describe_object(struct visit *visit, struct walk *walk, struct survey_site *site)
{
    struct item *item = &visit->item;
    struct file *file = walk->survey->file;
    enum object_kind kind;
    TRY(header_read(&visit->header, &file->medium, site->address));
    VECTOR_EACH (chunk, &visit->header.chunks)
        TRY(survey_spend(walk->survey, chunk->size));
    TRY(header_kind(&kind, &visit->header));
    item->kind = object_kind_name(kind);
    item->is_group = kind == OBJECT_GROUP;
    if (item->is_group)
        return enter_group(walk, site, &visit->header);
    if (kind == OBJECT_DATATYPE) {
        TRY(header_type(&visit->type, NULL, file, header_find(&visit->header, MESSAGE_DATATYPE)));
        item->type = visit->type;
        return OK;
    }
    TRY(survey_dataset(&visit->dataset, walk->survey, &visit->header));
    item->dataset = visit->dataset;
    item->type = visit->dataset->type;
    return measure(&item->usage, walk->survey, visit->dataset);
}

static status describe(struct visit *visit, struct walk *walk)
{
    struct item *item = &visit->item;
    const struct link *link = item->link;
    if (link->type != LINK_HARD) {
        item->kind = link->type == LINK_SOFT       ? "soft link"
                     : link->type == LINK_EXTERNAL ? "external link"
                                                   : "user-defined link";
        item->target_path = link->type == LINK_SOFT ? (const char *)link->value.data : NULL;
        return link->type == LINK_EXTERNAL
                   ? external_link_parse(&item->target_file, &item->target_path, link->value)
                   : OK;
    }
    item->first = survey_find(walk->survey, link->address);
    item->kind = item->first ? "hard link" : "unreadable";
    if (item->first)
        return OK;
    struct survey_site *site;
    TRY(survey_add(&site, walk->survey, item->site->parent, link->name, link->address));
    TRY(describe_object(visit, walk, site));
    item->has_attributes = walk->with_attributes;
    return item->has_attributes ? list_attributes(visit, walk->survey) : OK;
}

static status list_link(struct walk *walk, const struct survey_site *parent, struct link link)
{
    struct survey_site named = {.parent = parent, .name = link.name, .address = link.address};
    CLEANUP(visit_free)
    struct visit visit = {.item = {.site = &named, .depth = walk->frames.count, .link = &link}};
    status result = describe(&visit, walk);
    /* What the item needs has been copied out of the cache. */
    walk->has_stopped = survey_move_on(walk->survey, result != OK) != OK;
    result = walk->has_stopped ? E_CORRUPT : result;
    if (result != OK) {
        visit.item.fault = error_latest()->text;
        if (walk->faults != EXIT_DAMAGED)
            walk->faults = survey_is_damage(result) ? EXIT_DAMAGED : EXIT_UNABLE;
    }
    text_put(&walk->out, walk->items++ > 0 ? walk->style->between : "");
    walk->style->print(&walk->out, &walk->scratch, &visit.item);
    TRY(buffer_status(&walk->scratch));
    return text_emit(&walk->out);
}

status ls_walk(enum exit_status *faults, struct survey *survey, const char *path,
               const struct listing_style *style, bool with_attributes)
{
    CLEANUP(walk_free)
    struct walk walk = {.survey = survey, .style = style, .with_attributes = with_attributes};
    struct link start;
    const struct survey_site *parent;
    TRY_IN(ls_resolve(&start, &parent, survey, path), "%s", path);
    if (style->begin)
        style->begin(&walk.out, survey->file->path);
    TRY(list_link(&walk, parent, start));
    while (walk.frames.count > 0 && !walk.has_stopped) {
        struct frame *frame = &walk.frames.items[walk.frames.count - 1];
        if (frame->next == frame->links.count)
            leave_group(&walk);
        else
            TRY(list_link(&walk, frame->group, frame->links.items[frame->next++]));
    }
    *faults = walk.faults;
    text_put(&walk.out, style->end);
    return text_emit(&walk.out);
}
