/* Conversion functions that a program registers: alone, inside other types, and in transfers. */
#include <stdbool.h>

#include "datatypes.h"

static int live_states;

/* A temperature is an opaque pair of bytes: tens and units. */
static hid_t temperature_type(const char *tag)
{
    hid_t type = MUST(H5Tcreate(H5T_OPAQUE, 2));
    MUST(H5Tset_tag(type, tag));
    return type;
}

static herr_t keep_state(H5T_cdata_t *state, H5T_bkg_t background)
{
    if (state->command == H5T_CONV_FREE) {
        free(state->priv);
        live_states--;
        return 0;
    }
    state->need_bkg = background;
    state->priv = malloc(1);
    live_states++;
    return state->priv ? 0 : -1;
}

/* Takes every opaque type of two bytes to an int, and fails on a digit above nine. */
static herr_t decode(hid_t from, hid_t to, H5T_cdata_t *state, size_t count, size_t stride,
                     size_t background_stride, void *values, void *background, hid_t dxpl)
{
    (void)background_stride, (void)background, (void)dxpl;
    if (state->command == H5T_CONV_INIT &&
        (H5Tget_size(from) != 2 || H5Tequal(to, H5T_NATIVE_INT) <= 0))
        return -1;
    if (state->command != H5T_CONV_CONV)
        return keep_state(state, H5T_BKG_NO);
    for (size_t i = count; i-- > 0;) {
        const uint8_t *digits = (uint8_t *)values + i * (stride ? stride : 2);
        int value = 10 * digits[0] + digits[1];
        if (digits[1] > 9)
            return -1;
        memcpy((uint8_t *)values + i * (stride ? stride : sizeof value), &value, sizeof value);
    }
    return 0;
}

static herr_t encode(hid_t from, hid_t to, H5T_cdata_t *state, size_t count, size_t stride,
                     size_t background_stride, void *values, void *background, hid_t dxpl)
{
    (void)from, (void)to, (void)background_stride, (void)background, (void)dxpl;
    if (state->command != H5T_CONV_CONV)
        return keep_state(state, H5T_BKG_NO);
    for (size_t i = 0; i < count; i++) {
        int value;
        memcpy(&value, (uint8_t *)values + i * (stride ? stride : sizeof value), sizeof value);
        memcpy((uint8_t *)values + i * (stride ? stride : 2),
               (uint8_t[]){(uint8_t)(value / 10), (uint8_t)(value % 10)}, 2);
    }
    return 0;
}

/* Adds each unsigned int to the int that the destination held. */
static herr_t accumulate(hid_t from, hid_t to, H5T_cdata_t *state, size_t count, size_t stride,
                         size_t background_stride, void *values, void *background, hid_t dxpl)
{
    (void)from, (void)to, (void)dxpl;
    if (state->command != H5T_CONV_CONV)
        return keep_state(state, H5T_BKG_YES);
    for (size_t i = 0; i < count; i++) {
        uint8_t *place = (uint8_t *)values + i * (stride ? stride : sizeof(int));
        int value, old;
        memcpy(&value, place, sizeof value);
        memcpy(&old, (uint8_t *)background + i * (background_stride ? background_stride : 4), 4);
        memcpy(place, &(int){value + old}, sizeof value);
    }
    return 0;
}

static void show(const char *what, herr_t result, const int *values, size_t count)
{
    printf("%s:%s", what, result < 0 ? " failed" : "");
    for (size_t i = 0; result >= 0 && i < count; i++)
        printf(" %d", values[i]);
    putchar('\n');
}

static void convert_digits(const char *what, hid_t from, hid_t to, size_t count)
{
    int values[8], background[8] = {0};
    memcpy(values, (uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 10);
    herr_t result = H5Tconvert(from, to, count, values, background, H5P_DEFAULT);
    show(what, result, values, count * H5Tget_size(to) / sizeof(int));
}

static void convert_nested(hid_t celsius)
{
    convert_digits("array", array_of(celsius, 2, 1), array_of(H5T_NATIVE_INT, 2, 1), 2);
    convert_digits("compound", COMPOUND(3, {"a", 0, H5T_NATIVE_UCHAR}, {"t", 1, celsius}),
                   COMPOUND(8, {"t", 0, H5T_NATIVE_INT}, {"a", 4, H5T_NATIVE_INT}), 3);
    hvl_t sequence = {2, (uint8_t[]){4, 2, 1, 7}}, background = {0};
    herr_t result = H5Tconvert(H5Tvlen_create(celsius), H5Tvlen_create(H5T_NATIVE_INT), 1,
                               &sequence, &background, H5P_DEFAULT);
    show("sequence", result, sequence.p, sequence.len);
    H5free_memory(result < 0 ? NULL : sequence.p);
}

static void transfer(hid_t stored, hid_t read_as)
{
    hid_t file = MUST(H5Fcreate("functions.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){3}, NULL));
    hid_t dataset =
        MUST(H5Dcreate2(file, "d", stored, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    hid_t attribute = MUST(H5Acreate2(file, "a", stored, space, H5P_DEFAULT, H5P_DEFAULT));
    int values[] = {12, 34, 56};
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Awrite(attribute, H5T_NATIVE_INT, values));
    show("dataset", H5Dread(dataset, read_as, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), values, 3);
    memset(values, 0, sizeof values);
    show("attribute", H5Aread(attribute, read_as, values), values, 3);
    MUST(H5Aclose(attribute));
    MUST(H5Dclose(dataset));
    MUST(H5Fclose(file));
}

static void use_found(hid_t celsius)
{
    H5T_cdata_t *state;
    OBSERVE(H5Tfind(celsius, H5T_NATIVE_INT, &state) == decode);
    OBSERVE(state->priv != NULL);
    OBSERVE(H5Tfind(celsius, H5T_NATIVE_SHORT, &state) != NULL);
    OBSERVE(H5Tfind(H5T_NATIVE_INT, H5T_NATIVE_INT, NULL) != NULL);
    OBSERVE(H5Tfind(H5T_NATIVE_INT, H5T_NATIVE_INT, &state) != NULL);
    OBSERVE(H5Tfind(H5T_NATIVE_INT, H5T_NATIVE_FLOAT, &state) != NULL);
    OBSERVE(state->need_bkg);
    OBSERVE(H5Tcompiler_conv(celsius, H5T_NATIVE_INT));
    OBSERVE(H5Tcompiler_conv(H5T_NATIVE_INT, celsius));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t celsius = temperature_type("C"), kelvin = temperature_type("K");
    convert_digits("unregistered", celsius, H5T_NATIVE_INT, 2);
    OBSERVE(H5Tregister(H5T_PERS_SOFT, "", celsius, H5T_NATIVE_INT, decode));
    OBSERVE(H5Tregister(H5T_PERS_DONTCARE, "decode", celsius, H5T_NATIVE_INT, decode));
    OBSERVE(H5Tregister(H5T_PERS_SOFT, "decode", celsius, H5T_NATIVE_INT, NULL));
    OBSERVE(H5Tregister(H5T_PERS_HARD, "decode", celsius, H5T_NATIVE_SHORT, decode));

    MUST(H5Tregister(H5T_PERS_SOFT, "decode", celsius, H5T_NATIVE_LONG, decode));
    MUST(H5Tregister(H5T_PERS_HARD, "encode", H5T_NATIVE_INT, celsius, encode));
    OBSERVE(live_states);
    convert_digits("soft", celsius, H5T_NATIVE_INT, 4);
    convert_digits("soft, for another tag", kelvin, H5T_NATIVE_INT, 4);
    convert_digits("a bad digit", celsius, H5T_NATIVE_INT, 5);
    convert_digits("hard, for another tag", H5T_NATIVE_INT, kelvin, 2);
    convert_nested(celsius);
    transfer(celsius, H5T_NATIVE_INT);
    use_found(celsius);
    OBSERVE(live_states);

    MUST(H5Tunregister(H5T_PERS_HARD, "decode", -1, -1, NULL));
    convert_digits("still there", celsius, H5T_NATIVE_INT, 2);
    MUST(H5Tunregister(H5T_PERS_DONTCARE, NULL, -1, -1, decode));
    convert_digits("gone", kelvin, H5T_NATIVE_INT, 2);
    OBSERVE(live_states);

    MUST(H5Tregister(H5T_PERS_SOFT, "sum", H5T_NATIVE_UINT, H5T_NATIVE_INT, accumulate));
    transfer(H5T_NATIVE_UINT, H5T_NATIVE_INT);
    MUST(H5Tunregister(H5T_PERS_SOFT, "sum", -1, -1, NULL));
    MUST(H5Tregister(H5T_PERS_HARD, "sum", H5T_NATIVE_UINT, H5T_NATIVE_INT, accumulate));
    transfer(H5T_NATIVE_UINT, H5T_NATIVE_INT);
    MUST(H5close());
    OBSERVE(live_states);
    return 0;
}
