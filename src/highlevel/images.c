/* H5IM: images and palettes, which are datasets of bytes with attributes that say so. An image's
 * PALETTE attribute holds references to its palettes. */
#include <string.h>

#include "highlevel/attributes.h"

#define BY_PIXEL "INTERLACE_PIXEL"
#define BY_PLANE "INTERLACE_PLANE"

/* `labels` has the name and text of each attribute in turn, and then NULL. */
static herr_t make(struct scope *scope, hid_t location, const char *name, int rank,
                   const hsize_t dims[], const unsigned char *bytes, const char *const labels[])
{
    CHECK(H5LTmake_dataset(location, name, rank, dims, H5T_NATIVE_UCHAR, bytes));
    hid_t dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    for (; *labels; labels += 2)
        CHECK(attribute_put_text(scope, dataset, labels[0], labels[1]));
    return 0;
}

herr_t H5IMmake_image_8bit(hid_t location, const char *name, hsize_t width, hsize_t height,
                           const unsigned char *pixels)
{
    static const char *const labels[] = {
        "CLASS", "IMAGE", "IMAGE_VERSION", "1.2", "IMAGE_SUBCLASS", "IMAGE_INDEXED", NULL};
    return SCOPED(make(scope, location, name, 2, (hsize_t[]){height, width}, pixels, labels));
}

static herr_t make_true_colour(struct scope *scope, hid_t location, const char *name, hsize_t width,
                               hsize_t height, const char *interlace, const unsigned char *pixels)
{
    DEMAND(interlace && (strcmp(interlace, BY_PIXEL) == 0 || strcmp(interlace, BY_PLANE) == 0),
           "the interlace mode must be " BY_PIXEL " or " BY_PLANE);
    const hsize_t dims[] = {3, height, width, 3};
    const char *const labels[] = {
        "CLASS",           "IMAGE",          "IMAGE_VERSION", "1.2", "IMAGE_SUBCLASS",
        "IMAGE_TRUECOLOR", "INTERLACE_MODE", interlace,       NULL};
    return make(scope, location, name, 3, dims + (strcmp(interlace, BY_PIXEL) == 0), pixels,
                labels);
}

herr_t H5IMmake_image_24bit(hid_t location, const char *name, hsize_t width, hsize_t height,
                            const char *interlace, const unsigned char *pixels)
{
    return SCOPED(make_true_colour(scope, location, name, width, height, interlace, pixels));
}

/* As in stock, a palette that exists is left as it is, so that many images may make the same. */
herr_t H5IMmake_palette(hid_t location, const char *name, const hsize_t *dims,
                        const unsigned char *colours)
{
    static const char *const labels[] = {"CLASS", "PALETTE", "PAL_VERSION", "1.2", NULL};
    if (CHECK(H5LTfind_dataset(location, name)))
        return 0;
    return SCOPED(make(scope, location, name, 2, dims, colours, labels));
}

herr_t H5IMread_image(hid_t location, const char *name, unsigned char *pixels)
{
    return H5LTread_dataset(location, name, H5T_NATIVE_UCHAR, pixels);
}

static herr_t has_class(struct scope *scope, hid_t location, const char *name, const char *wanted)
{
    hid_t dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    return has_class_among(scope, dataset, (const char *[]){wanted, NULL});
}

herr_t H5IMis_image(hid_t location, const char *name)
{
    return SCOPED(has_class(scope, location, name, "IMAGE"));
}

herr_t H5IMis_palette(hid_t location, const char *name)
{
    return SCOPED(has_class(scope, location, name, "PALETTE"));
}

struct image {
    hid_t dataset;
    struct attribute_values palettes;
};

static herr_t open_image(struct scope *scope, struct image *out, hid_t location, const char *name)
{
    out->dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    return attribute_load(scope, &out->palettes, out->dataset, "PALETTE", H5T_STD_REF_OBJ);
}

/* No header declares this call, but stock's Fortran binding imports it. */
H5_DLL htri_t H5IM_find_palette(hid_t image)
{
    return H5Aexists(image, "PALETTE");
}

static herr_t count_palettes(struct scope *scope, hid_t location, const char *name, hssize_t *count)
{
    struct image image;
    DEMAND(count, "the pointer for the result is NULL");
    CHECK(open_image(scope, &image, location, name));
    *count = (hssize_t)image.palettes.count;
    return 0;
}

herr_t H5IMget_npalettes(hid_t location, const char *name, hssize_t *count)
{
    return SCOPED(count_palettes(scope, location, name, count));
}

/* `sizes` gets the planes, the height and the width. */
static herr_t measure(struct scope *scope, hid_t location, const char *name, hsize_t sizes[3],
                      char *interlace)
{
    hid_t dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    hsize_t dims[H5S_MAX_RANK] = {0};
    int rank = CHECK(H5Sget_simple_extent_dims(HOLD(H5Dget_space(dataset)), dims, NULL));
    AUTO_FREE char *mode = NULL;
    CHECK(attribute_load_text(scope, &mode, dataset, "INTERLACE_MODE"));
    bool by_plane = mode && strcmp(mode, BY_PLANE) == 0;
    DEMAND(!mode || by_plane || strcmp(mode, BY_PIXEL) == 0,
           "image \"%s\" has an unknown interlace mode", name);
    DEMAND(rank >= 2, "\"%s\" has too few dimensions to be an image", name);
    bool planes_first = by_plane && rank > 2;
    sizes[0] = !mode || rank == 2 ? 1 : dims[planes_first ? 0 : 2];
    sizes[1] = dims[planes_first];
    sizes[2] = dims[planes_first + 1];
    return mode && copy_text(interlace, sizeof BY_PIXEL, mode) < 0 ? -1 : 0;
}

herr_t H5IMget_image_info(hid_t location, const char *name, hsize_t *width, hsize_t *height,
                          hsize_t *planes, char *interlace, hssize_t *palette_count)
{
    hsize_t sizes[3] = {0}, *const wanted[] = {planes, height, width};
    CHECK(SCOPED(measure(scope, location, name, sizes, interlace)));
    for (int i = 0; i < 3; i++)
        if (wanted[i])
            *wanted[i] = sizes[i];
    return palette_count ? SCOPED(count_palettes(scope, location, name, palette_count)) : 0;
}

static herr_t store_palettes(struct scope *scope, hid_t image, const hobj_ref_t references[],
                             size_t count)
{
    if (count == 0)
        return H5Adelete(image, "PALETTE");
    return count == 1
               ? attribute_put_scalar(scope, image, "PALETTE", H5T_STD_REF_OBJ, references)
               : attribute_put_vector(scope, image, "PALETTE", H5T_STD_REF_OBJ, count, references);
}

static herr_t relink(struct scope *scope, hid_t location, const char *image_name,
                     const char *palette_name, bool linked)
{
    struct image image;
    hobj_ref_t palette;
    CHECK(open_image(scope, &image, location, image_name));
    CHECK(H5Rcreate(&palette, location, palette_name, H5R_OBJECT, H5I_INVALID_HID));
    const hobj_ref_t *old = image.palettes.values;
    AUTO_FREE hobj_ref_t *references = calloc(image.palettes.count + 1, sizeof *references);
    if (!references)
        return OUT_OF_MEMORY();
    size_t count = 0;
    for (size_t i = 0; i < image.palettes.count; i++)
        if (linked || old[i] != palette)
            references[count++] = old[i];
    if (linked)
        references[count++] = palette;
    DEMAND(count != image.palettes.count, "image \"%s\" has no palette \"%s\"", image_name,
           palette_name);
    return store_palettes(scope, image.dataset, references, count);
}

herr_t H5IMlink_palette(hid_t location, const char *image, const char *palette)
{
    return SCOPED(relink(scope, location, image, palette, true));
}

herr_t H5IMunlink_palette(hid_t location, const char *image, const char *palette)
{
    return SCOPED(relink(scope, location, image, palette, false));
}

/* Either pointer may be NULL. */
static herr_t get_palette(struct scope *scope, hid_t location, const char *name, int index,
                          hsize_t *dims, unsigned char *colours)
{
    struct image image;
    CHECK(open_image(scope, &image, location, name));
    DEMAND(index >= 0 && (size_t)index < image.palettes.count,
           "image \"%s\" has %zu palettes, so none at index %d", name, image.palettes.count, index);
    hid_t palette = HOLD(H5Rdereference2(image.dataset, H5P_DEFAULT, H5R_OBJECT,
                                         (hobj_ref_t *)image.palettes.values + index));
    hid_t space = HOLD(H5Dget_space(palette));
    int rank = CHECK(H5Sget_simple_extent_ndims(space));
    DEMAND(rank <= 2, "a palette of image \"%s\" has %d dimensions", name, rank);
    CHECK(H5Sget_simple_extent_dims(space, dims, NULL));
    return colours ? H5Dread(palette, H5T_NATIVE_UCHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, colours) : 0;
}

herr_t H5IMget_palette_info(hid_t location, const char *name, int index, hsize_t *dims)
{
    return SCOPED(get_palette(scope, location, name, index, dims, NULL));
}

herr_t H5IMget_palette(hid_t location, const char *name, int index, unsigned char *colours)
{
    return SCOPED(get_palette(scope, location, name, index, NULL, colours));
}
