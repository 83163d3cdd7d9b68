/* H5DS: dimension scales. */
#include <string.h>

#include "dump.h"

enum { SCALES = 4, RANK = 3 };

static const char *const scale_names[SCALES] = {"x", "y", "also_x", "unnamed"};

static hid_t make(hid_t file, const char *name, int rank)
{
    MUST(H5LTmake_dataset(file, name, rank, (hsize_t[]){2, 3, 4}, H5T_NATIVE_INT, NULL));
    return MUST(H5Dopen2(file, name, H5P_DEFAULT));
}

static herr_t print_scale(hid_t dataset, unsigned dimension, hid_t scale, void *verdict)
{
    (void)dataset;
    char path[32], name[32] = "";
    MUST(H5Iget_name(scale, path, sizeof path));
    ssize_t length = H5DSget_scale_name(scale, name, sizeof name);
    printf("dimension %u: %s, named \"%s\" (%zd)\n", dimension, path, name, length);
    return verdict ? *(herr_t *)verdict : 0;
}

static void print_back_references(hid_t scale)
{
    if (!MUST(H5Aexists(scale, REFERENCE_LIST)))
        return;
    struct entry {
        hobj_ref_t dataset;
        int dimension;
    } entries[8];
    hid_t type = MUST(H5Tcreate(H5T_COMPOUND, sizeof *entries));
    MUST(H5Tinsert(type, "dataset", 0, H5T_STD_REF_OBJ));
    MUST(H5Tinsert(type, "dimension", sizeof(hobj_ref_t), H5T_NATIVE_INT));
    hsize_t count;
    MUST(H5LTget_attribute_info(scale, ".", REFERENCE_LIST, &count, &(H5T_class_t){0},
                                &(size_t){0}));
    MUST(H5LTget_attribute(scale, ".", REFERENCE_LIST, type, entries));
    for (hsize_t i = 0; i < count; i++) {
        char path[32];
        MUST(H5Rget_name(scale, H5R_OBJECT, &entries[i].dataset, path, sizeof path));
        printf("serves %s, dimension %d\n", path, entries[i].dimension);
    }
    MUST(H5Tclose(type));
}

static void inspect(hid_t file)
{
    hid_t data = MUST(H5Dopen2(file, "data", H5P_DEFAULT));
    dump_dataset(file, "data", 1);
    for (unsigned dimension = 0; dimension < RANK; dimension++) {
        char label[6] = "";
        OBSERVE(H5DSget_num_scales(data, dimension));
        OBSERVE(H5DSget_label(data, dimension, label, sizeof label));
        puts(label);
        OBSERVE(H5DSiterate_scales(data, dimension, NULL, print_scale, NULL));
    }
    OBSERVE(H5DSget_num_scales(data, RANK));
    OBSERVE(H5DSget_label(data, RANK, NULL, 0));
    for (int i = 0; i < SCALES; i++) {
        hid_t scale = MUST(H5Dopen2(file, scale_names[i], H5P_DEFAULT));
        OBSERVE(H5DSis_scale(scale));
        for (unsigned dimension = 0; dimension < RANK; dimension++)
            OBSERVE(H5DSis_attached(data, scale, dimension));
        print_back_references(scale);
        MUST(H5Dclose(scale));
    }
    MUST(H5Dclose(data));
}

static void attach(hid_t file, hid_t data, const hid_t scales[])
{
    hid_t other = make(file, "other", 1), image = make(file, "image", 2);
    OBSERVE(H5DSset_scale(scales[0], "the x axis"));
    OBSERVE(H5DSset_scale(scales[1], "y"));
    OBSERVE(H5DSset_scale(scales[2], NULL));
    dump_dataset(file, "x", 1);
    OBSERVE(H5DSis_scale(scales[3]));
    OBSERVE(H5DSattach_scale(data, scales[0], 0));
    OBSERVE(H5DSattach_scale(data, scales[2], 0));
    OBSERVE(H5DSattach_scale(data, scales[3], 0));
    OBSERVE(H5DSattach_scale(data, scales[1], 1));
    OBSERVE(H5DSattach_scale(data, scales[0], 1));
    OBSERVE(H5DSattach_scale(other, scales[0], 0));
    OBSERVE(H5DSattach_scale(data, scales[0], RANK));
    OBSERVE(H5DSattach_scale(data, data, 0));
    OBSERVE(H5DSattach_scale(data, other, 0));
    OBSERVE(H5DSattach_scale(scales[1], scales[0], 0));
    OBSERVE(H5DSattach_scale(file, scales[0], 0));
    MUST(H5LTset_attribute_string(file, "image", "CLASS", "IMAGE"));
    OBSERVE(H5DSattach_scale(image, scales[0], 0));
    OBSERVE(H5DSis_scale(image));
    OBSERVE(H5DSset_label(data, 0, "first"));
    OBSERVE(H5DSset_label(data, 2, "to be replaced"));
    OBSERVE(H5DSset_label(data, 2, "a long label"));
    OBSERVE(H5DSset_label(data, RANK, "beyond"));
    int position = 1;
    OBSERVE(H5DSiterate_scales(data, 0, &position, print_scale, &(herr_t){5}));
    OBSERVE(position);
    OBSERVE(H5DSiterate_scales(data, 0, &position, print_scale, NULL));
    OBSERVE(position);
    OBSERVE(H5DSiterate_scales(data, 0, &(int){3}, print_scale, NULL));
    OBSERVE(H5DSiterate_scales(data, 2, &(int){0}, print_scale, NULL));
    MUST(H5Dclose(other) | H5Dclose(image));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t file = MUST(H5Fcreate("scales.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t data = make(file, "data", RANK), scales[SCALES];
    for (int i = 0; i < SCALES; i++)
        scales[i] = make(file, scale_names[i], 1);
    attach(file, data, scales);
    inspect(file);
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    OBSERVE(H5DSdetach_scale(data, scales[0], 0));
    OBSERVE(H5DSdetach_scale(data, scales[0], 0));
    OBSERVE(H5DSdetach_scale(data, scales[1], 1));
    inspect(file);
    OBSERVE(H5DSdetach_scale(data, scales[2], 0));
    OBSERVE(H5DSdetach_scale(data, scales[3], 0));
    OBSERVE(H5DSdetach_scale(data, scales[0], 1));
    OBSERVE(H5Aexists(data, DIMENSION_LIST));
    OBSERVE(H5DSattach_scale(data, scales[1], 2));
    for (int i = 0; i < SCALES; i++)
        MUST(H5Dclose(scales[i]));
    MUST(H5Dclose(data) | H5Fclose(file));
    file = MUST(H5Fopen("scales.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    inspect(file);
    return MUST(H5Fclose(file)) != 0;
}
