#include "api/reference.h"

#include "api/file_handle.h"

_Static_assert(sizeof(struct reference) <= sizeof(H5R_ref_t), "a reference fits its public type");

/* Gives the reference its own copies of its file's name and of its detail, each terminated. */
static status own_texts(struct reference *reference, struct bytes file_name)
{
    struct bytes detail = reference->detail;
    char *block = calloc(1, file_name.size + detail.size + 2);
    REQUIRE_MEMORY(block);
    reference->file_name = memcpy(block, file_name.data, file_name.size);
    reference->detail.data = (uint8_t *)block + file_name.size + 1;
    if (detail.size > 0)
        memcpy(block + file_name.size + 1, detail.data, detail.size);
    return OK;
}

status reference_make_named(void *out, struct reference model, struct bytes file_name)
{
    TRY(own_texts(&model, file_name));
    reference_store(out, &model);
    return OK;
}

status reference_hold_file(struct reference *reference, struct file_handle *file)
{
    reference->file_number = file->file->serial_number;
    reference->read_only |= file->file->parallel;
    reference->file_id = file->file->parallel ? 0 : file_handle_identify(file);
    return reference->file_id < 0 ? error_latest()->code : OK;
}

status reference_make(void *out, struct reference model, struct file_handle *file)
{
    TRY(own_texts(&model, text_bytes(file->name)));
    status held = reference_hold_file(&model, file);
    if (held == OK)
        reference_store(out, &model);
    else
        free(model.file_name);
    return held;
}

/* The program may have closed the identifier once too often, or closed the library. */
static bool holds_file(const struct reference *reference)
{
    return id_kind(reference->file_id) == H5I_FILE;
}

status reference_copy(void *out, struct reference source)
{
    if (reference_kind_is_new(source.kind))
        TRY(own_texts(&source, text_bytes(source.file_name)));
    status held = holds_file(&source) ? id_retain(source.file_id) : OK;
    if (held == OK)
        reference_store(out, &source);
    else
        free(source.file_name);
    return held;
}

status reference_destroy(void *value)
{
    struct reference reference = reference_load(value);
    memset(value, 0, sizeof(H5R_ref_t));
    if (!reference_kind_is_new(reference.kind))
        return OK;
    free(reference.file_name);
    return holds_file(&reference) ? id_release(reference.file_id, H5I_FILE) : OK;
}

struct file_handle *reference_open_file(unsigned long file_number)
{
    struct file_handle *handle = file_handle_first();
    while (handle && handle->file->serial_number != file_number)
        handle = handle->next;
    return handle;
}

struct file_handle *reference_file(const struct reference *reference)
{
    return holds_file(reference) ? id_file(reference->file_id)
                                 : reference_open_file(reference->file_number);
}
