/* ADIOS2, with its BP5 engine and no statistics. A series takes one of its steps for each row. */
#include <adios2/common/ADIOSConfig.h>
#include <adios2_c.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "peer.h"

#define MUST_ADIOS(call) EXPECT((call) == adios2_error_none, "%s failed", #call)

#define MUST_GIVE(call)                      \
    ({                                       \
        __typeof__(call) handle_ = (call);   \
        EXPECT(handle_, "%s failed", #call); \
        handle_;                             \
    })

struct stream {
    adios2_adios *adios;
    adios2_io *io;
    adios2_engine *engine;
};

/* ADIOS2's type for lengths. */
struct lengths {
    size_t of[PLAIN_AXES];
};

static struct lengths lengths(const hsize_t of[PLAIN_AXES])
{
    return (struct lengths){{of[0], of[1], of[2]}};
}

static struct stream stream_open(const char *path, adios2_mode mode)
{
    struct stream stream = {.adios = MUST_GIVE(adios2_init_mpi(MPI_COMM_WORLD))};
    stream.io = MUST_GIVE(adios2_declare_io(stream.adios, "bench"));
    MUST_ADIOS(adios2_set_engine(stream.io, "BP5"));
    MUST_ADIOS(adios2_set_parameter(stream.io, "StatsLevel", "0"));
    stream.engine = MUST_GIVE(adios2_open(stream.io, path, mode));
    return stream;
}

static void stream_close(struct stream stream)
{
    MUST_ADIOS(adios2_close(stream.engine));
    MUST_ADIOS(adios2_finalize(stream.adios));
}

static void begin_step(struct stream stream, adios2_step_mode mode)
{
    adios2_step_status status;
    MUST_ADIOS(adios2_begin_step(stream.engine, mode, -1, &status));
    EXPECT(status == adios2_step_status_ok, "a step is missing");
}

static void select_part(adios2_variable *variable, const struct plain *plain)
{
    size_t axes = (size_t)plain->axes;
    MUST_ADIOS(
        adios2_set_selection(variable, axes, lengths(plain->start).of, lengths(plain->count).of));
    if (memcmp(plain->held, plain->count, sizeof plain->held) != 0)
        MUST_ADIOS(adios2_set_memory_selection(variable, axes, lengths(plain->skipped).of,
                                               lengths(plain->held).of));
}

/* With the settings of the Blosc LZ4 workload. */
static void compress(struct stream stream, adios2_variable *variable)
{
    size_t index;
    adios2_operator *blosc = MUST_GIVE(adios2_define_operator(stream.adios, "codec", "blosc"));
    MUST_ADIOS(adios2_add_operation(&index, variable, blosc, "compressor", "lz4"));
    MUST_ADIOS(adios2_set_operation_parameter(variable, index, "clevel", "5"));
    MUST_ADIOS(adios2_set_operation_parameter(variable, index, "doshuffle", "BLOSC_SHUFFLE"));
}

static adios2_variable *define(struct stream stream, const struct plain *plain, size_t number)
{
    char name[PEER_NAME_SIZE];
    peer_variable_name(name, number);
    adios2_variable *variable = MUST_GIVE(adios2_define_variable(
        stream.io, name, plain->floats ? adios2_type_float : adios2_type_double,
        (size_t)plain->axes, lengths(plain->shape).of, lengths(plain->start).of,
        lengths(plain->count).of, adios2_constant_dims_false));
    select_part(variable, plain);
    if (plain->compressed)
        compress(stream, variable);
    for (size_t i = 0; plain->attributes && job_rank == 0 && i < ATTRIBUTES; i++)
        MUST_GIVE(adios2_define_variable_attribute(stream.io, attribute_names[i],
                                                   adios2_type_double,
                                                   peer_attribute(plain, number, i), name, "/"));
    return variable;
}

static void put_all(const struct plain *plain, const char *path)
{
    struct stream stream = stream_open(path, adios2_mode_write);
    adios2_variable *variable = NULL;
    for (size_t step = 0; step == 0 || step < plain->steps; step++) {
        begin_step(stream, adios2_step_mode_append);
        for (size_t i = 0; i < plain->variables; i++) {
            if (step == 0)
                variable = define(stream, plain, i);
            MUST_ADIOS(adios2_put(stream.engine, variable, peer_values(plain, step + i),
                                  adios2_mode_deferred));
        }
        MUST_ADIOS(adios2_end_step(stream.engine));
    }
    stream_close(stream);
}

static void get(struct stream stream, const struct plain *plain, size_t number, void *values)
{
    char name[PEER_NAME_SIZE];
    peer_variable_name(name, number);
    adios2_variable *variable = MUST_GIVE(adios2_inquire_variable(stream.io, name));
    select_part(variable, plain);
    MUST_ADIOS(adios2_get(stream.engine, variable, values, adios2_mode_deferred));
    for (size_t i = 0; plain->attributes && i < ATTRIBUTES; i++) {
        size_t count;
        adios2_attribute *attribute =
            MUST_GIVE(adios2_inquire_variable_attribute(stream.io, attribute_names[i], name, "/"));
        MUST_ADIOS(adios2_attribute_data(peer_attribute(plain, number, i), &count, attribute));
    }
}

static void get_all(const struct plain *plain, const char *path)
{
    struct stream stream = stream_open(path, adios2_mode_read);
    for (size_t step = 0; step == 0 || step < plain->steps; step++) {
        begin_step(stream, adios2_step_mode_read);
        for (size_t i = 0; i < plain->variables; i++)
            get(stream, plain, i, peer_values(plain, step + i));
        MUST_ADIOS(adios2_end_step(stream.engine));
    }
    stream_close(stream);
}

static void copy_field(const struct plain *plain, float *packed, bool packing)
{
    const hsize_t *count = plain->count, *held = plain->held, *skipped = plain->skipped;
    for (hsize_t row = 0; row < count[0] * count[1]; row++, packed += count[2]) {
        hsize_t z = skipped[0] + row / count[1], y = skipped[1] + row % count[1];
        float *cells = (float *)plain->values + (z * held[1] + y) * held[2] + skipped[2];
        memcpy(packing ? packed : cells, packing ? cells : packed, count[2] * sizeof *packed);
    }
}

/* With compression and a selection in memory, ADIOS2 2.11 crashes on writing and reads wrong
 * values, so the field goes through a packed copy. The caller frees its values. */
static struct plain packed_form(const struct plain *plain)
{
    EXPECT(plain->floats && plain->axes == PLAIN_AXES, "only a field can be packed");
    struct plain packed = *plain;
    packed.values =
        job_allocate(plain->count[0] * plain->count[1] * plain->count[2], sizeof(float));
    memcpy(packed.held, plain->count, sizeof packed.held);
    return packed;
}

void peer_write(const struct plain *plain, const char *path)
{
    if (!plain->compressed) {
        put_all(plain, path);
        return;
    }
    struct plain packed = packed_form(plain);
    copy_field(plain, packed.values, true);
    put_all(&packed, path);
    free(packed.values);
}

void peer_read(const struct plain *plain, const char *path)
{
    if (!plain->compressed) {
        get_all(plain, path);
        return;
    }
    struct plain packed = packed_form(plain);
    get_all(&packed, path);
    copy_field(plain, packed.values, false);
    free(packed.values);
}
