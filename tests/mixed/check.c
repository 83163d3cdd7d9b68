/* On stock: compares each dataset with its model. Stock frees the strings that it overwrites, so it
 * then overwrites half of them, to show any that two elements share. */
#include "model.h"

static void overwrite_half(hid_t dataset, struct model *model)
{
    for (hsize_t i = 0; i < model->dims[0]; i += 2) {
        for (hsize_t j = 0; j < model->dims[1]; j++)
            model->values[i][j] = FILL + 1;
        write_box(dataset, model, (struct box){{i, 0}, {1, model->dims[1]}});
    }
}

int main(void)
{
    static struct model model;
    FILE *models = fopen("models", "rb");
    DEMAND(models != NULL);
    size_t count = 0;
    for (; fread(&model, sizeof model, 1, models) == 1; count++) {
        (void)snprintf(context, sizeof context, "stock, %s in %s", model.name, model.file);
        hid_t file = MUST(H5Fopen(model.file, H5F_ACC_RDWR, H5P_DEFAULT));
        hid_t dataset = MUST(H5Dopen2(file, model.name, H5P_DEFAULT));
        compare_all(dataset, &model);
        if (model.text) {
            overwrite_half(dataset, &model);
            compare_all(dataset, &model);
        }
        MUST(H5Dclose(dataset));
        MUST(H5Fclose(file));
    }
    DEMAND(count > 0);
    return fclose(models) != 0;
}
