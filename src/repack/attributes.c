/* Attributes, in the order in which they were made. */
#include "repack/job.h"

struct owners {
    struct job *job;
    hid_t to;
    status result;
};

static status write_value(struct job *job, hid_t attribute, hid_t type, unsigned holdings,
                          void *value, size_t count)
{
    if (holdings & HOLDS_REFERENCES)
        TRY(references_carry(job, type, value, count));
    CALL(H5Awrite(attribute, type, value));
    return OK;
}

static status copy_value(struct job *job, hid_t from, hid_t to, hid_t type, hid_t space)
{
    unsigned holdings = 0;
    TRY(type_holdings(&holdings, type));
    size_t count = (size_t)CALL(H5Sget_simple_extent_npoints(space));
    if (count == 0)
        return OK;
    AUTO_FREE void *value = calloc(count, H5Tget_size(type));
    REQUIRE_MEMORY(value);
    CALL(H5Aread(from, type, value));
    status written = write_value(job, to, type, holdings, value, count);
    if (holdings && H5Treclaim(type, space, H5P_DEFAULT, value) < 0 && written == OK)
        return call_failure();
    return written;
}

static status copy_attribute(const struct owners *owners, hid_t owner, const char *name,
                             H5T_cset_t charset)
{
    struct job *job = owners->job;
    AUTO_ID hid_t from = CALL(H5Aopen(owner, name, H5P_DEFAULT));
    AUTO_ID hid_t type = CALL(H5Aget_type(from));
    AUTO_ID hid_t space = CALL(H5Aget_space(from));
    AUTO_ID hid_t stored_type = 0;
    TRY(twin_type(&stored_type, job, type));
    hid_t creation = charset == H5T_CSET_UTF8 ? job->utf8_attribute : H5P_DEFAULT;
    AUTO_ID hid_t to =
        CALL(H5Acreate2(owners->to, name, stored_type, space, creation, H5P_DEFAULT));
    TRY(copy_value(job, from, to, type, space));
    CALL(H5Aclose(id_take(&to)));
    return OK;
}

static herr_t visit_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *context)
{
    struct owners *owners = context;
    owners->result = copy_attribute(owners, owner, name, info->cset);
    if (owners->result != OK)
        error_prefix("attribute '%s'", name);
    return owners->result == OK ? H5_ITER_CONT : H5_ITER_STOP;
}

/* Where the order is not tracked, this index gives the order of storage, which netCDF shows. */
status attributes_copy(struct job *job, hid_t from, hid_t to)
{
    struct owners owners = {job, to, OK};
    CALL(H5Aiterate2(from, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, visit_attribute, &owners));
    return owners.result;
}
