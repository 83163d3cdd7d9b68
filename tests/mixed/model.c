#include "model.h"

#include <string.h>

char context[TEXT_SIZE];

static int numbers[SIDE_MAX * SIDE_MAX];
static char *texts[SIDE_MAX * SIDE_MAX];

void demand(bool condition, const char *text, int line)
{
    if (condition)
        return;
    (void)fprintf(stderr, "%s: line %d: %s\n", context, line, text);
    exit(EXIT_FAILURE);
}

hid_t must(long long result, const char *text, int line)
{
    demand(result >= 0, text, line);
    return result;
}

hid_t text_type(void)
{
    static hid_t type;
    if (!type) {
        type = MUST(H5Tcopy(H5T_C_S1));
        MUST(H5Tset_size(type, H5T_VARIABLE));
    }
    return type;
}

void spell(char out[TEXT_SIZE], int value)
{
    out[0] = '\0';
    if (value != 0)
        (void)snprintf(out, TEXT_SIZE, "%*d", value % 200, value);
}

static void move_box(hid_t dataset, const struct model *model, struct box box, bool writing)
{
    hid_t file = MUST(H5Dget_space(dataset)), memory = MUST(H5Screate_simple(2, box.count, NULL));
    hid_t type = model->text ? text_type() : H5T_NATIVE_INT;
    void *values = model->text ? (void *)texts : numbers;
    MUST(H5Sselect_hyperslab(file, H5S_SELECT_SET, box.start, NULL, box.count, NULL));
    MUST(writing ? H5Dwrite(dataset, type, memory, file, H5P_DEFAULT, values)
                 : H5Dread(dataset, type, memory, file, H5P_DEFAULT, values));
    MUST(H5Sclose(file));
    MUST(H5Sclose(memory));
}

static int value_at(const struct model *model, struct box box, size_t i)
{
    return model->values[box.start[0] + i / box.count[1]][box.start[1] + i % box.count[1]];
}

void write_box(hid_t dataset, const struct model *model, struct box box)
{
    static char spelt[SIDE_MAX * SIDE_MAX][TEXT_SIZE];
    for (size_t i = 0; i < box.count[0] * box.count[1]; i++) {
        numbers[i] = value_at(model, box, i);
        if (model->text)
            spell(texts[i] = spelt[i], numbers[i]);
    }
    move_box(dataset, model, box, true);
}

void compare_box(hid_t dataset, const struct model *model, struct box box)
{
    move_box(dataset, model, box, false);
    for (size_t i = 0; i < box.count[0] * box.count[1]; i++) {
        char expected[TEXT_SIZE];
        if (!model->text) {
            DEMAND(numbers[i] == value_at(model, box, i));
            continue;
        }
        spell(expected, value_at(model, box, i));
        DEMAND(strcmp(texts[i] ? texts[i] : "", expected) == 0);
        MUST(H5free_memory(texts[i]));
    }
}

void compare_all(hid_t dataset, const struct model *model)
{
    hsize_t dims[2];
    hid_t space = MUST(H5Dget_space(dataset));
    MUST(H5Sget_simple_extent_dims(space, dims, NULL));
    MUST(H5Sclose(space));
    DEMAND(dims[0] == model->dims[0] && dims[1] == model->dims[1]);
    compare_box(dataset, model, (struct box){.count = {dims[0], dims[1]}});
}
