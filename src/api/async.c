/* The _async calls. Each has finished when it returns, as under stock's native connector, so it
 * reports its own failure and adds nothing to the event set. */
#include "api/api.h"
#include "api/arguments.h"

#define UNUSED      __attribute__((unused))
#define SPREAD(...) __VA_ARGS__

#define AT_ONCE(T, name, parameters, result)                                        \
    T(name)                                                                         \
    (UNUSED const char *file_, UNUSED const char *function_, UNUSED unsigned line_, \
     SPREAD parameters, UNUSED hid_t events)                                        \
    {                                                                               \
        return result;                                                              \
    }

/* These calls answer through a pointer. */
static herr_t answer(bool *out, htri_t truth)
{
    if (truth < 0)
        return -1;
    if (!out) {
        API_SCOPE;
        return api_herr(FAIL(E_ARGUMENT, NO_PLACE_FOR_RESULT));
    }
    *out = truth;
    return 0;
}

AT_ONCE(herr_t, H5Aclose_async, (hid_t attribute), H5Aclose(attribute))
AT_ONCE(hid_t, H5Acreate_async,
        (hid_t from, const char *name, hid_t type, hid_t space, hid_t acpl, hid_t aapl),
        H5Acreate2(from, name, type, space, acpl, aapl))
AT_ONCE(hid_t, H5Acreate_by_name_async,
        (hid_t from, const char *path, const char *name, hid_t type, hid_t space, hid_t acpl,
         hid_t aapl, hid_t lapl),
        H5Acreate_by_name(from, path, name, type, space, acpl, aapl, lapl))
AT_ONCE(herr_t, H5Aexists_async, (hid_t object, const char *name, bool *exists),
        answer(exists, H5Aexists(object, name)))
AT_ONCE(herr_t, H5Aexists_by_name_async,
        (hid_t from, const char *path, const char *name, bool *exists, hid_t lapl),
        answer(exists, H5Aexists_by_name(from, path, name, lapl)))
AT_ONCE(hid_t, H5Aopen_async, (hid_t object, const char *name, hid_t aapl),
        H5Aopen(object, name, aapl))
AT_ONCE(hid_t, H5Aopen_by_idx_async,
        (hid_t from, const char *path, H5_index_t by, H5_iter_order_t order, hsize_t index,
         hid_t aapl, hid_t lapl),
        H5Aopen_by_idx(from, path, by, order, index, aapl, lapl))
AT_ONCE(hid_t, H5Aopen_by_name_async,
        (hid_t from, const char *path, const char *name, hid_t aapl, hid_t lapl),
        H5Aopen_by_name(from, path, name, aapl, lapl))
AT_ONCE(herr_t, H5Aread_async, (hid_t attribute, hid_t type, void *data),
        H5Aread(attribute, type, data))
AT_ONCE(herr_t, H5Arename_async, (hid_t from, const char *old_name, const char *new_name),
        H5Arename(from, old_name, new_name))
AT_ONCE(herr_t, H5Arename_by_name_async,
        (hid_t from, const char *path, const char *old_name, const char *new_name, hid_t lapl),
        H5Arename_by_name(from, path, old_name, new_name, lapl))
AT_ONCE(herr_t, H5Awrite_async, (hid_t attribute, hid_t type, const void *data),
        H5Awrite(attribute, type, data))

AT_ONCE(herr_t, H5Dclose_async, (hid_t dataset), H5Dclose(dataset))
AT_ONCE(hid_t, H5Dcreate_async,
        (hid_t from, const char *name, hid_t type, hid_t space, hid_t lcpl, hid_t dcpl, hid_t dapl),
        H5Dcreate2(from, name, type, space, lcpl, dcpl, dapl))
AT_ONCE(hid_t, H5Dget_space_async, (hid_t dataset), H5Dget_space(dataset))
AT_ONCE(hid_t, H5Dopen_async, (hid_t from, const char *name, hid_t dapl),
        H5Dopen2(from, name, dapl))
AT_ONCE(herr_t, H5Dread_async,
        (hid_t dataset, hid_t type, hid_t memory, hid_t space, hid_t dxpl, void *data),
        H5Dread(dataset, type, memory, space, dxpl, data))
AT_ONCE(herr_t, H5Dread_multi_async,
        (size_t count, hid_t dataset[], hid_t type[], hid_t memory[], hid_t space[], hid_t dxpl,
         void *data[]),
        H5Dread_multi(count, dataset, type, memory, space, dxpl, data))
AT_ONCE(herr_t, H5Dset_extent_async, (hid_t dataset, const hsize_t size[]),
        H5Dset_extent(dataset, size))
AT_ONCE(herr_t, H5Dwrite_async,
        (hid_t dataset, hid_t type, hid_t memory, hid_t space, hid_t dxpl, const void *data),
        H5Dwrite(dataset, type, memory, space, dxpl, data))
AT_ONCE(herr_t, H5Dwrite_multi_async,
        (size_t count, hid_t dataset[], hid_t type[], hid_t memory[], hid_t space[], hid_t dxpl,
         const void *data[]),
        H5Dwrite_multi(count, dataset, type, memory, space, dxpl, data))

AT_ONCE(herr_t, H5Fclose_async, (hid_t file), H5Fclose(file))
AT_ONCE(hid_t, H5Fcreate_async, (const char *name, unsigned flags, hid_t fcpl, hid_t fapl),
        H5Fcreate(name, flags, fcpl, fapl))
AT_ONCE(herr_t, H5Fflush_async, (hid_t object, H5F_scope_t scope), H5Fflush(object, scope))
AT_ONCE(hid_t, H5Fopen_async, (const char *name, unsigned flags, hid_t fapl),
        H5Fopen(name, flags, fapl))
AT_ONCE(hid_t, H5Freopen_async, (hid_t file), H5Freopen(file))

AT_ONCE(herr_t, H5Gclose_async, (hid_t group), H5Gclose(group))
AT_ONCE(hid_t, H5Gcreate_async, (hid_t from, const char *name, hid_t lcpl, hid_t gcpl, hid_t gapl),
        H5Gcreate2(from, name, lcpl, gcpl, gapl))
AT_ONCE(herr_t, H5Gget_info_async, (hid_t from, H5G_info_t *info), H5Gget_info(from, info))
AT_ONCE(herr_t, H5Gget_info_by_idx_async,
        (hid_t from, const char *path, H5_index_t by, H5_iter_order_t order, hsize_t index,
         H5G_info_t *info, hid_t lapl),
        H5Gget_info_by_idx(from, path, by, order, index, info, lapl))
AT_ONCE(herr_t, H5Gget_info_by_name_async,
        (hid_t from, const char *name, H5G_info_t *info, hid_t lapl),
        H5Gget_info_by_name(from, name, info, lapl))
AT_ONCE(hid_t, H5Gopen_async, (hid_t from, const char *name, hid_t gapl),
        H5Gopen2(from, name, gapl))

AT_ONCE(herr_t, H5Lcreate_hard_async,
        (hid_t from, const char *name, hid_t to, const char *new_name, hid_t lcpl, hid_t lapl),
        H5Lcreate_hard(from, name, to, new_name, lcpl, lapl))
AT_ONCE(herr_t, H5Lcreate_soft_async,
        (const char *target, hid_t from, const char *name, hid_t lcpl, hid_t lapl),
        H5Lcreate_soft(target, from, name, lcpl, lapl))
AT_ONCE(herr_t, H5Ldelete_async, (hid_t from, const char *name, hid_t lapl),
        H5Ldelete(from, name, lapl))
AT_ONCE(herr_t, H5Ldelete_by_idx_async,
        (hid_t from, const char *path, H5_index_t by, H5_iter_order_t order, hsize_t index,
         hid_t lapl),
        H5Ldelete_by_idx(from, path, by, order, index, lapl))
AT_ONCE(herr_t, H5Lexists_async, (hid_t from, const char *name, bool *exists, hid_t lapl),
        answer(exists, H5Lexists(from, name, lapl)))
AT_ONCE(herr_t, H5Literate_async,
        (hid_t group, H5_index_t by, H5_iter_order_t order, hsize_t *position, H5L_iterate2_t visit,
         void *context),
        H5Literate2(group, by, order, position, visit, context))

AT_ONCE(herr_t, H5Oclose_async, (hid_t object), H5Oclose(object))
AT_ONCE(herr_t, H5Ocopy_async,
        (hid_t from, const char *name, hid_t to, const char *new_name, hid_t copy_list, hid_t lcpl),
        H5Ocopy(from, name, to, new_name, copy_list, lcpl))
AT_ONCE(herr_t, H5Oflush_async, (hid_t object), H5Oflush(object))
AT_ONCE(herr_t, H5Oget_info_by_name_async,
        (hid_t from, const char *name, H5O_info2_t *info, unsigned fields, hid_t lapl),
        H5Oget_info_by_name3(from, name, info, fields, lapl))
AT_ONCE(hid_t, H5Oopen_async, (hid_t from, const char *name, hid_t lapl), H5Oopen(from, name, lapl))
AT_ONCE(hid_t, H5Oopen_by_idx_async,
        (hid_t from, const char *path, H5_index_t by, H5_iter_order_t order, hsize_t index,
         hid_t lapl),
        H5Oopen_by_idx(from, path, by, order, index, lapl))
AT_ONCE(herr_t, H5Orefresh_async, (hid_t object), H5Orefresh(object))

AT_ONCE(hid_t, H5Ropen_attr_async, (H5R_ref_t * reference, hid_t rapl, hid_t aapl),
        H5Ropen_attr(reference, rapl, aapl))
AT_ONCE(hid_t, H5Ropen_object_async, (H5R_ref_t * reference, hid_t rapl, hid_t oapl),
        H5Ropen_object(reference, rapl, oapl))
AT_ONCE(hid_t, H5Ropen_region_async, (H5R_ref_t * reference, hid_t rapl, hid_t oapl),
        H5Ropen_region(reference, rapl, oapl))

AT_ONCE(herr_t, H5Tclose_async, (hid_t type), H5Tclose(type))
AT_ONCE(herr_t, H5Tcommit_async,
        (hid_t from, const char *name, hid_t type, hid_t lcpl, hid_t tcpl, hid_t tapl),
        H5Tcommit2(from, name, type, lcpl, tcpl, tapl))
AT_ONCE(hid_t, H5Topen_async, (hid_t from, const char *name, hid_t tapl),
        H5Topen2(from, name, tapl))
