#include "transfer/apart.h"

#include "base/checked.h"
#include "model/heap.h"
#include "type/transform.h"

enum { BLOCK_BYTES = 256 * KIB };

bool converts_apart(const struct transfer *transfer, const struct conversion *conversion)
{
    if (transfer->transform)
        return true;
    return conversion && (type_uses_heap(transfer->dataset->dataset->type) ||
                          type_uses_heap(transfer->memory_type) ||
                          conversion_needs_caller(conversion) || transfer->convert.on_exception ||
                          (transfer->writing && conversion_keeps_destination(conversion)));
}

struct converter {
    const struct conversion *conversion;
    struct convert_context context;
    struct transform *transform;
    struct buffer block;
    size_t memory_size;
};

static void converter_free(struct converter *converter)
{
    transform_free(converter->transform);
    buffer_free(&converter->block);
}

static status convert(struct converter *converter, void *to, const void *from, size_t count)
{
    if (converter->conversion)
        return conversion_run(converter->conversion, to, from, count, &converter->context);
    memcpy(to, from, count * converter->memory_size);
    return OK;
}

/* A transform works on the elements as they are in memory, but not in a writer's buffer. */
static status store(struct converter *converter, uint8_t *packed, const uint8_t *row, size_t count)
{
    if (!converter->transform)
        return convert(converter, packed, row, count);
    TRY(buffer_reset(&converter->block, count * converter->memory_size));
    memcpy(converter->block.data, row, converter->block.size);
    TRY(transform_run(converter->transform, converter->block.data, count));
    return convert(converter, packed, converter->block.data, count);
}

static status load(struct converter *converter, uint8_t *row, const uint8_t *packed, size_t count)
{
    TRY(convert(converter, row, packed, count));
    return converter->transform ? transform_run(converter->transform, row, count) : OK;
}

status convert_apart(uint8_t *packed, const struct transfer *transfer,
                     const struct conversion *conversion, struct selection memory, uint64_t count)
{
    struct file *file = transfer->dataset->file;
    size_t stored_size = type_size(transfer->dataset->dataset->type);
    CLEANUP(converter_free)
    struct converter converter = {.conversion = conversion,
                                  .context = transfer->convert,
                                  .memory_size = type_size(transfer->memory_type)};
    TRY(heap_attach(&converter.context, file));
    if (transfer->transform)
        TRY(transform_plan(&converter.transform, transfer->transform, transfer->memory_type));
    CLEANUP(run_reader_end) struct run_reader reader;
    TRY(run_reader_begin(&reader, memory, count));
    uint64_t block = converter.transform ? divide_up(BLOCK_BYTES, converter.memory_size) : count;
    while (count > 0) {
        struct run run = *run_reader_peek(&reader);
        for (uint64_t done = 0, length; done < run.length; done += length) {
            length = min_u64(block, run.length - done);
            uint8_t *row =
                (uint8_t *)transfer->buffer + (run.offset + done) * converter.memory_size;
            TRY(transfer->writing ? store(&converter, packed, row, length)
                                  : load(&converter, row, packed, length));
            packed += length * stored_size;
        }
        run_reader_skip(&reader, run.length, 1);
        count -= run.length;
    }
    return transfer->writing ? heap_flush(file) : OK;
}

/* After a failure the buffer must hold nothing that the caller would take for a pointer. */
bool converts_in_buffer(const struct transfer *transfer, const struct conversion *conversion)
{
    const struct type *stored = transfer->dataset->dataset->type;
    const struct space *memory = transfer->memory_space;
    H5T_class_t class = type_class(stored);
    return !transfer->writing && !transfer->transform && conversion &&
           !conversion_keeps_destination(conversion) &&
           (class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_ENUM) &&
           type_size(stored) == type_size(transfer->memory_type) &&
           (!memory || space_selection_kind(memory) == H5S_SEL_ALL);
}

status convert_in_buffer(const struct transfer *transfer, const struct conversion *conversion,
                         uint64_t count)
{
    struct convert_context context = transfer->convert;
    TRY(heap_attach(&context, transfer->dataset->file));
    return conversion_run_in_place(conversion, transfer->buffer, NULL, count, &context);
}
