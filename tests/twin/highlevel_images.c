/* H5IM, and H5LTopen_file_image. */
#include <stdbool.h>
#include <string.h>

#include "dump.h"

static unsigned char bytes[72];

static void describe(hid_t file, const char *name)
{
    hsize_t width, height, planes, dims[2];
    hssize_t palettes;
    char interlace[32] = "none";
    unsigned char back[sizeof bytes];
    dump_dataset(file, name, 1);
    MUST(H5IMget_image_info(file, name, &width, &height, &planes, interlace, &palettes));
    printf("%d by %d by %d, %s, %d palettes\n", (int)width, (int)height, (int)planes, interlace,
           (int)palettes);
    MUST(H5IMread_image(file, name, back));
    OBSERVE(memcmp(back, bytes, width * height * planes));
    MUST(H5IMget_npalettes(file, name, &palettes));
    for (int i = 0; i < palettes; i++) {
        MUST(H5IMget_palette_info(file, name, i, dims));
        MUST(H5IMget_palette(file, name, i, back));
        printf("palette of %d by %d, from %d\n", (int)dims[0], (int)dims[1], back[0]);
    }
}

static void pictures(hid_t file)
{
    OBSERVE(H5IMmake_image_8bit(file, "indexed", 6, 4, bytes));
    OBSERVE(H5IMmake_image_24bit(file, "pixels", 6, 4, "INTERLACE_PIXEL", bytes));
    OBSERVE(H5IMmake_image_24bit(file, "planes", 6, 4, "INTERLACE_PLANE", bytes));
    OBSERVE(H5IMmake_image_24bit(file, "lines", 6, 4, "INTERLACE_LINE", bytes));
    OBSERVE(H5IMmake_palette(file, "warm", (hsize_t[]){4, 3}, bytes + 1));
    OBSERVE(H5IMmake_palette(file, "warm", (hsize_t[]){2, 3}, bytes));
    OBSERVE(H5IMmake_palette(file, "cold", (hsize_t[]){5, 3}, bytes + 2));
    MUST(H5LTmake_dataset_string(file, "plain", "text"));
    dump_dataset(file, "warm", 1);
    const char *names[] = {"indexed", "warm", "plain", "absent"};
    for (int i = 0; i < 4; i++)
        printf("%s: %d %d\n", names[i], H5IMis_image(file, names[i]),
               H5IMis_palette(file, names[i]));
    OBSERVE(H5IMlink_palette(file, "indexed", "warm"));
    describe(file, "indexed");
    OBSERVE(H5IMunlink_palette(file, "indexed", "warm"));
    OBSERVE(H5IMunlink_palette(file, "indexed", "warm"));
    describe(file, "indexed");
    OBSERVE(H5IMlink_palette(file, "indexed", "cold"));
    OBSERVE(H5IMlink_palette(file, "indexed", "warm"));
    describe(file, "indexed");
    describe(file, "pixels");
    describe(file, "planes");
}

static void open_in_memory(const char *image, size_t size, unsigned flags)
{
    char *copy = malloc(size);
    MUST(copy ? 0 : -1);
    memcpy(copy, image, size);
    hid_t file = MUST(H5LTopen_file_image(copy, size, flags));
    OBSERVE(H5IMis_image(file, "planes"));
    hid_t dataset = MUST(H5Dopen2(file, "indexed", H5P_DEFAULT));
    OBSERVE(H5Dwrite(dataset, H5T_NATIVE_UCHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes + 9));
    MUST(H5Dclose(dataset));
    bool lent = flags & H5LT_FILE_IMAGE_DONT_COPY, kept = flags & H5LT_FILE_IMAGE_DONT_RELEASE;
    if (!(lent && kept))
        OBSERVE(H5LTmake_dataset(file, "large", 1, &(hsize_t){1 << 18}, H5T_NATIVE_CHAR, image));
    MUST(H5Fclose(file));
    if (!lent || kept) {
        printf("flags %u: the caller's bytes changed: %d\n", flags, memcmp(copy, image, size) != 0);
        free(copy);
    }
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(3 * i);
    hid_t file = MUST(H5Fcreate("images.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    pictures(file);
    static char image[1 << 18];
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    size_t size = (size_t)MUST(H5Fget_file_image(file, image, sizeof image));
    for (unsigned flags = 0; flags <= H5LT_FILE_IMAGE_ALL; flags++)
        open_in_memory(image, size, flags);
    OBSERVE(H5LTopen_file_image(image, size, 8));
    OBSERVE(H5LTopen_file_image(NULL, size, 0));
    OBSERVE(H5LTopen_file_image(bytes, sizeof bytes, 0));
    return MUST(H5Fclose(file)) != 0;
}
