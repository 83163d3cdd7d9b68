/* Chooses the codes for a failure. Clients such as h5py pick their exception by the codes of the
 * outermost entry, which in stock depend more on the call than on the cause. */
#include "api/error_codes.h"

#include <string.h>

#include "base/checked.h"

#define ONLY(failure) (1U << (failure))
#define ANY_CAUSE     (~(ONLY(E_UNSUPPORTED) | ONLY(E_MEMORY)))
#define PAST_IDS      (ANY_CAUSE & ~ONLY(E_IDENTIFIER))
#define PAST_CHECKS   (ANY_CAUSE & ~(ONLY(E_ARGUMENT) | ONLY(E_IDENTIFIER)))

struct rule {
    const char *call; /* The start of its name. */
    unsigned causes;
    const hid_t *major, *minor; /* A major that is NULL stands for the call's module. */
};

/* The first match wins. */
static const struct rule rules[] = {
    {"H5Aopen_by_name", ANY_CAUSE, NULL, &H5E_CANTOPENOBJ_g},
    {"H5Aopen_name", ANY_CAUSE, NULL, &H5E_CANTOPENOBJ_g},
    {"H5Aopen", ANY_CAUSE, NULL, &H5E_CANTCREATE_g},
    {"H5Acreate", ANY_CAUSE, NULL, &H5E_CANTCREATE_g},
    {"H5Aread", ANY_CAUSE, NULL, &H5E_READERROR_g},
    {"H5Awrite", ANY_CAUSE, NULL, &H5E_WRITEERROR_g},
    {"H5Arename", ANY_CAUSE, NULL, &H5E_CANTRENAME_g},
    {"H5Aexists", ANY_CAUSE, NULL, &H5E_CANTGET_g},
    {"H5Adelete", PAST_CHECKS, NULL, &H5E_CANTDELETE_g},
    {"H5Aiterate", PAST_CHECKS, NULL, &H5E_BADITER_g},
    {"H5Aget", PAST_CHECKS, NULL, &H5E_CANTGET_g},

    {"H5Dcreate", ANY_CAUSE, NULL, &H5E_CANTCREATE_g},
    {"H5Dopen", ANY_CAUSE, NULL, &H5E_CANTOPENOBJ_g},
    {"H5Dread_chunk", PAST_IDS, NULL, &H5E_READERROR_g},
    {"H5Dwrite_chunk", PAST_IDS, NULL, &H5E_WRITEERROR_g},
    {"H5Dread_chunk", ANY_CAUSE, &H5E_ARGS_g, &H5E_BADVALUE_g},
    {"H5Dwrite_chunk", ANY_CAUSE, &H5E_ARGS_g, &H5E_BADVALUE_g},
    {"H5Dread", ANY_CAUSE, NULL, &H5E_READERROR_g},
    {"H5Dwrite", ANY_CAUSE, NULL, &H5E_WRITEERROR_g},
    {"H5Dset_extent", ANY_CAUSE, NULL, &H5E_CANTSET_g},
    {"H5Dget_chunk_info", ONLY(E_RANGE), NULL, &H5E_BADRANGE_g},
    {"H5Dget_chunk", PAST_IDS, NULL, &H5E_CANTGET_g},
    {"H5Dget_num_chunks", PAST_IDS, NULL, &H5E_CANTGET_g},
    {"H5Dchunk_iter", PAST_IDS, NULL, &H5E_BADITER_g},
    {"H5Dget_space_status", ONLY(E_IDENTIFIER), &H5E_ARGS_g, &H5E_BADTYPE_g},
    {"H5Dget_space", ANY_CAUSE, NULL, &H5E_CANTGET_g},
    {"H5Dget", PAST_CHECKS, NULL, &H5E_CANTGET_g},

    {"H5Fcreate", ANY_CAUSE, NULL, &H5E_CANTCREATE_g},
    {"H5Fopen", ANY_CAUSE, NULL, &H5E_CANTOPENFILE_g},
    {"H5Freopen", ANY_CAUSE, NULL, &H5E_CANTOPENFILE_g},
    {"H5Fis_", PAST_CHECKS, NULL, &H5E_NOTHDF5_g},
    {"H5Fflush", ANY_CAUSE, NULL, &H5E_CANTFLUSH_g},
    {"H5Fmount", PAST_CHECKS, NULL, &H5E_MOUNT_g},
    {"H5Funmount", PAST_CHECKS, NULL, &H5E_MOUNT_g},
    {"H5Fclose", PAST_CHECKS, NULL, &H5E_CANTCLOSEFILE_g},

    {"H5Gcreate", ANY_CAUSE, NULL, &H5E_CANTCREATE_g},
    {"H5Gopen", ANY_CAUSE, NULL, &H5E_CANTCREATE_g},
    {"H5Giterate", PAST_CHECKS, NULL, &H5E_BADITER_g},
    {"H5Gget_objtype", PAST_CHECKS, NULL, &H5E_BADTYPE_g},
    {"H5Gget_info", ANY_CAUSE, NULL, &H5E_CANTGET_g},
    {"H5Gget", PAST_CHECKS, NULL, &H5E_CANTGET_g},

    {"H5Iinc_ref", ANY_CAUSE, NULL, &H5E_CANTINC_g},
    {"H5Idec_ref", ANY_CAUSE, NULL, &H5E_CANTDEC_g},
    {"H5Iget_ref", ANY_CAUSE, NULL, &H5E_CANTGET_g},
    {"H5Iget_file_id", ONLY(E_IDENTIFIER), &H5E_ARGS_g, &H5E_BADTYPE_g},
    {"H5Iget_", ONLY(E_IDENTIFIER), NULL, &H5E_BADTYPE_g},

    {"H5Lcreate_external", PAST_CHECKS, NULL, &H5E_CANTINIT_g},
    {"H5Lcreate_hard", ANY_CAUSE, NULL, &H5E_CANTCREATE_g},
    {"H5Lcreate", PAST_CHECKS, NULL, &H5E_CANTCREATE_g},
    {"H5Ldelete", ANY_CAUSE, NULL, &H5E_CANTDELETE_g},
    {"H5Lexists", ANY_CAUSE, NULL, &H5E_CANTGET_g},
    {"H5Lmove", PAST_CHECKS, NULL, &H5E_CANTMOVE_g},
    {"H5Lcopy", PAST_CHECKS, NULL, &H5E_CANTMOVE_g},
    {"H5Literate", PAST_CHECKS, NULL, &H5E_BADITER_g},
    {"H5Lvisit", PAST_CHECKS, NULL, &H5E_BADITER_g},
    {"H5Lget", PAST_CHECKS, NULL, &H5E_CANTGET_g},

    {"H5Oopen", ONLY(E_LIMIT), &H5E_LINK_g, &H5E_TRAVERSE_g},
    {"H5Oopen", ANY_CAUSE, NULL, &H5E_CANTOPENOBJ_g},
    {"H5Olink", PAST_IDS, NULL, &H5E_CANTCREATE_g},
    {"H5Ocopy", ANY_CAUSE, NULL, &H5E_CANTCOPY_g},
    {"H5Oclose", ANY_CAUSE, NULL, &H5E_CANTRELEASE_g},
    {"H5Oflush", ANY_CAUSE, NULL, &H5E_CANTFLUSH_g},
    {"H5Oexists", PAST_CHECKS, NULL, &H5E_CANTGET_g},
    {"H5Oset_comment", PAST_CHECKS, NULL, &H5E_CANTSET_g},
    {"H5Ovisit", PAST_CHECKS, NULL, &H5E_BADITER_g},
    {"H5Oget", PAST_CHECKS, NULL, &H5E_CANTGET_g},

    {"H5Rcreate", PAST_CHECKS, NULL, &H5E_CANTGET_g},
    {"H5Rdereference", PAST_CHECKS, NULL, &H5E_CANTOPENOBJ_g},
    {"H5Ropen", PAST_CHECKS, NULL, &H5E_CANTOPENOBJ_g},

    {"H5Sdecode", PAST_IDS, NULL, &H5E_CANTDECODE_g},

    {"H5Tcommit", ANY_CAUSE, NULL, &H5E_CANTOPENOBJ_g},
    {"H5Topen", ANY_CAUSE, NULL, &H5E_CANTOPENOBJ_g},
    {"H5Tget_cset", PAST_IDS, NULL, &H5E_CANTINIT_g},
    {"H5Tget_strpad", PAST_IDS, NULL, &H5E_CANTINIT_g},
    {"H5Tget_sign", PAST_IDS, NULL, &H5E_CANTINIT_g},
    {"H5Tget_tag", PAST_IDS, NULL, &H5E_CANTINIT_g},
    {"H5Tset_size", ONLY(E_RANGE), NULL, &H5E_CANTINIT_g},
    {"H5Tset_precision", ONLY(E_READ_ONLY), &H5E_ARGS_g, &H5E_CANTSET_g},
    {"H5Tset", ONLY(E_READ_ONLY), &H5E_ARGS_g, &H5E_CANTINIT_g},
    {"H5Tenum_", ONLY(E_NOT_FOUND) | ONLY(E_EXISTS), NULL, &H5E_CANTINIT_g},
    {"H5T", ONLY(E_READ_ONLY), &H5E_ARGS_g, &H5E_BADVALUE_g},

    {"H5Zunregister", PAST_CHECKS, NULL, &H5E_CANTINIT_g},
    {"H5Zget_filter_info", PAST_CHECKS, NULL, &H5E_CANTGET_g},

    {"", ONLY(E_ARGUMENT), &H5E_ARGS_g, &H5E_BADVALUE_g},
    {"", ONLY(E_IDENTIFIER), &H5E_ARGS_g, &H5E_BADTYPE_g},
    {"", ONLY(E_RANGE) | ONLY(E_LIMIT), NULL, &H5E_BADRANGE_g},
    {"", ONLY(E_NOT_FOUND), NULL, &H5E_NOTFOUND_g},
    {"", ONLY(E_EXISTS), NULL, &H5E_EXISTS_g},
    {"", ONLY(E_READ_ONLY), NULL, &H5E_WRITEERROR_g},
    {"", ONLY(E_NO_FILE), &H5E_FILE_g, &H5E_CANTOPENFILE_g},
    {"", ONLY(E_NOT_HDF5), &H5E_FILE_g, &H5E_NOTHDF5_g},
    {"", ONLY(E_TRUNCATED), &H5E_FILE_g, &H5E_TRUNCATED_g},
    {"", ONLY(E_CORRUPT), NULL, &H5E_CANTDECODE_g},
    {"", ONLY(E_IO), &H5E_INTERNAL_g, &H5E_SYSERRSTR_g},
    {"", ONLY(E_MEMORY), &H5E_RESOURCE_g, &H5E_NOSPACE_g},
    {"", ONLY(E_UNSUPPORTED), NULL, &H5E_UNSUPPORTED_g},
    {"", ONLY(E_CONVERT), &H5E_DATATYPE_g, &H5E_CANTCONVERT_g},
    {"", ONLY(E_FILTER), &H5E_PLINE_g, &H5E_NOFILTER_g},
    {"", ONLY(E_CALLBACK), NULL, &H5E_CALLBACK_g},
    {"", ONLY(E_MPI), &H5E_INTERNAL_g, &H5E_MPI_g},
    {"", ~0U, NULL, &H5E_INCONSISTENTSTATE_g},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static hid_t module_of(const char *call)
{
    static const struct {
        const char *start;
        const hid_t *major;
    } modules[] = {
        {"H5ES", &H5E_EVENTSET_g}, {"H5FD", &H5E_VFL_g},     {"H5PL", &H5E_PLUGIN_g},
        {"H5TS", &H5E_LIB_g},      {"H5VL", &H5E_VOL_g},     {"H5A", &H5E_ATTR_g},
        {"H5D", &H5E_DATASET_g},   {"H5E", &H5E_ERROR_g},    {"H5F", &H5E_FILE_g},
        {"H5G", &H5E_SYM_g},       {"H5I", &H5E_ID_g},       {"H5L", &H5E_LINK_g},
        {"H5O", &H5E_OHDR_g},      {"H5P", &H5E_PLIST_g},    {"H5R", &H5E_REFERENCE_g},
        {"H5S", &H5E_DATASPACE_g}, {"H5T", &H5E_DATATYPE_g}, {"H5Z", &H5E_PLINE_g},
    };
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (starts_with(call, modules[i].start))
            return *modules[i].major;
    return H5E_LIB_g;
}

struct error_code error_code_for(const char *call, status failure)
{
    const struct rule *rule = rules;
    while (!(rule->causes & ONLY(failure)) || !starts_with(call, rule->call))
        rule++;
    return (struct error_code){rule->major ? *rule->major : module_of(call), *rule->minor};
}
