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

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(3 * i);
    hid_t file = MUST(H5Fcreate("images.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    pictures(file);
    return MUST(H5Fclose(file)) != 0;
}
