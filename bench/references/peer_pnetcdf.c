/* PnetCDF, in the CDF-5 format. Transfers are posted and then done in one batch, except that a
 * series is read a row at a time, as it is from HDF5. */
#include <pnetcdf.h>

#include "job.h"
#include "peer.h"

#define MUST_NC(call)                                                          \
    ({                                                                         \
        int status_ = (call);                                                  \
        EXPECT(status_ == NC_NOERR, "%s: %s", #call, ncmpi_strerror(status_)); \
    })

/* This rank's part of one piece. A series has its steps on a further, first axis. */
struct part {
    MPI_Offset start[1 + PLAIN_AXES], count[1 + PLAIN_AXES];
    MPI_Datatype type;
    MPI_Offset items; /* Of that type. */
    bool derived;
};

static struct part part_create(const struct plain *plain)
{
    struct part part = {.count = {1}, .type = plain->floats ? MPI_FLOAT : MPI_DOUBLE, .items = 1};
    int held[PLAIN_AXES], count[PLAIN_AXES], skipped[PLAIN_AXES], first = plain->steps > 0;
    for (int axis = 0; axis < plain->axes; axis++) {
        part.start[first + axis] = (MPI_Offset)plain->start[axis];
        part.items *= part.count[first + axis] = (MPI_Offset)plain->count[axis];
        held[axis] = (int)plain->held[axis];
        count[axis] = (int)plain->count[axis];
        skipped[axis] = (int)plain->skipped[axis];
        part.derived |= held[axis] != count[axis];
    }
    part.derived &= part.items > 0;
    if (part.derived) {
        MUST_MPI(MPI_Type_create_subarray(plain->axes, held, count, skipped, MPI_ORDER_C, part.type,
                                          &part.type));
        MUST_MPI(MPI_Type_commit(&part.type));
        part.items = 1;
    }
    return part;
}

static void finish(int file, struct part *part)
{
    MUST_NC(ncmpi_wait_all(file, NC_REQ_ALL, NULL, NULL));
    MUST_NC(ncmpi_close(file));
    if (part->derived)
        MUST_MPI(MPI_Type_free(&part->type));
}

static void define(int file, const struct plain *plain)
{
    int dimensions[1 + PLAIN_AXES], axes = 0;
    if (plain->steps > 0)
        MUST_NC(ncmpi_def_dim(file, "step", NC_UNLIMITED, &dimensions[axes++]));
    for (int axis = 0; axis < plain->axes; axis++)
        MUST_NC(ncmpi_def_dim(file, (char[]){(char)('x' + axis), 0}, (MPI_Offset)plain->shape[axis],
                              &dimensions[axes++]));
    for (size_t i = 0; i < plain->variables; i++) {
        char name[PEER_NAME_SIZE];
        int variable;
        peer_variable_name(name, i);
        MUST_NC(ncmpi_def_var(file, name, plain->floats ? NC_FLOAT : NC_DOUBLE, axes, dimensions,
                              &variable));
        for (size_t j = 0; plain->attributes && j < ATTRIBUTES; j++)
            MUST_NC(ncmpi_put_att_double(file, variable, attribute_names[j], NC_DOUBLE, 1,
                                         peer_attribute(plain, i, j)));
    }
    MUST_NC(ncmpi_enddef(file));
}

void peer_write(const struct plain *plain, const char *path)
{
    EXPECT(!plain->compressed, "PnetCDF does not compress");
    int file;
    MUST_NC(ncmpi_create(MPI_COMM_WORLD, path, NC_CLOBBER | NC_64BIT_DATA, MPI_INFO_NULL, &file));
    define(file, plain);
    struct part part = part_create(plain);
    for (size_t i = 0; i < (plain->steps > 0 ? plain->steps : plain->variables); i++) {
        if (plain->steps > 0)
            part.start[0] = (MPI_Offset)i;
        /* Variables are numbered in the order of their definition. */
        MUST_NC(ncmpi_iput_vara(file, plain->steps > 0 ? 0 : (int)i, part.start, part.count,
                                peer_values(plain, i), part.items, part.type, NULL));
    }
    finish(file, &part);
}

void peer_read(const struct plain *plain, const char *path)
{
    int file;
    MUST_NC(ncmpi_open(MPI_COMM_WORLD, path, NC_NOWRITE, MPI_INFO_NULL, &file));
    struct part part = part_create(plain);
    for (size_t i = 0; i < plain->variables; i++) {
        char name[PEER_NAME_SIZE];
        int variable;
        peer_variable_name(name, i);
        MUST_NC(ncmpi_inq_varid(file, name, &variable));
        for (size_t j = 0; plain->attributes && j < ATTRIBUTES; j++)
            MUST_NC(ncmpi_get_att_double(file, variable, attribute_names[j],
                                         peer_attribute(plain, i, j)));
        if (plain->steps == 0)
            MUST_NC(ncmpi_iget_vara(file, variable, part.start, part.count, peer_values(plain, i),
                                    part.items, part.type, NULL));
        for (size_t step = 0; step < plain->steps; step++) {
            part.start[0] = (MPI_Offset)step;
            MUST_NC(ncmpi_get_vara_all(file, variable, part.start, part.count,
                                       peer_values(plain, step), part.items, part.type));
        }
    }
    finish(file, &part);
}
