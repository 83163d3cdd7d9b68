/* H5S: the corners of extents and selections, then seeded histories of hyperslab operations. */
#include "observe.h"

#include <stdint.h>

#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})

#if H5_VERSION_GE(1, 12, 0)
#define encode_space H5Sencode1
#else
#define encode_space H5Sencode
#endif

enum { LISTED_MAX = 4096, RANK_MAX = 3 };

static void print_numbers(const char *label, const hsize_t numbers[], hssize_t count)
{
    printf(" %s", label);
    for (hssize_t i = 0; i < count; i++)
        printf(" %llu", (unsigned long long)numbers[i]);
}

static void print_extent(hid_t space)
{
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
    hssize_t rank = MUST(H5Sget_simple_extent_dims(space, dims, max_dims));
    printf("class %d simple %d elements %lld", H5Sget_simple_extent_type(space),
           H5Sis_simple(space), (long long)H5Sget_simple_extent_npoints(space));
    print_numbers("dims", dims, rank);
    print_numbers("max", max_dims, rank);
}

static void print_selection(hid_t space)
{
    static hsize_t list[LISTED_MAX];
    hsize_t first[H5S_MAX_RANK], last[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_ndims(space);
    printf(" kind %d selected %lld valid %d", H5Sget_select_type(space),
           (long long)H5Sget_select_npoints(space), H5Sselect_valid(space));
    if (H5Sget_select_bounds(space, first, last) >= 0) {
        print_numbers("from", first, rank);
        print_numbers("to", last, rank);
    }
    hssize_t count = H5Sget_select_hyper_nblocks(space);
    if (count >= 0 && MUST(H5Sget_select_hyper_blocklist(space, 0, (hsize_t)count, list)) == 0)
        print_numbers("blocks", list, 2 * count * rank);
    count = H5Sget_select_elem_npoints(space);
    if (count >= 0 && MUST(H5Sget_select_elem_pointlist(space, 0, (hsize_t)count, list)) == 0)
        print_numbers("points", list, count * rank);
}

static void show(hid_t space)
{
    hsize_t fields[4][H5S_MAX_RANK];
    print_extent(space);
    print_selection(space);
    printf(" regular %d", H5Sis_regular_hyperslab(space));
    if (H5Sget_regular_hyperslab(space, fields[0], fields[1], fields[2], fields[3]) >= 0)
        for (int i = 0; i < 4; i++)
            print_numbers("/", fields[i], H5Sget_simple_extent_ndims(space));
    printf("\n");
}

static void show_and_close(hid_t space)
{
    if (space < 0) {
        printf("refused\n");
        return;
    }
    show(space);
    MUST(H5Sclose(space));
}

static void show_encoding(hid_t space)
{
    unsigned char bytes[LISTED_MAX];
    size_t size = 0;
    MUST(encode_space(space, bytes, &size));
    MUST(encode_space(space, bytes, &size));
    for (size_t i = 0; i < size; i++)
        printf("%02x", bytes[i]);
    hid_t decoded = MUST(H5Sdecode(bytes));
    printf(" gives %lld\n", (long long)H5Sget_select_npoints(decoded));
    MUST(H5Sclose(decoded));
}

static void extents(void)
{
    for (int kind = H5S_NO_CLASS; kind <= H5S_NULL + 1; kind++)
        show_and_close(H5Screate((H5S_class_t)kind));
    show_and_close(H5Screate_simple(0, NULL, NULL));
    show_and_close(H5Screate_simple(1, NULL, NULL));
    show_and_close(H5Screate_simple(-1, DIMS(1), NULL));
    show_and_close(H5Screate_simple(H5S_MAX_RANK + 1, (hsize_t[H5S_MAX_RANK + 1]){0}, NULL));
    show_and_close(H5Screate_simple(H5S_MAX_RANK, (hsize_t[H5S_MAX_RANK]){0}, NULL));
    show_and_close(H5Screate_simple(2, DIMS(0, 3), DIMS(0, 3)));
    show_and_close(H5Screate_simple(2, DIMS(0, 3), DIMS(H5S_UNLIMITED, 4)));
    show_and_close(H5Screate_simple(1, DIMS(H5S_UNLIMITED), NULL));
    show_and_close(H5Screate_simple(1, DIMS(3), DIMS(2)));

    hid_t space = MUST(H5Screate(H5S_SIMPLE));
    hid_t other = MUST(H5Screate_simple(2, DIMS(4, 5), DIMS(4, 6)));
    OBSERVE(H5Sset_extent_simple(space, 2, DIMS(4, 5), NULL));
    OBSERVE(H5Sextent_equal(space, other));
    OBSERVE(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(1, 1), NULL, DIMS(2, 2), NULL));
    OBSERVE(H5Soffset_simple(space, (hssize_t[]){1, -1}));
    OBSERVE(H5Sextent_copy(space, other));
    OBSERVE(H5Sextent_equal(space, other));
    show(space);
    OBSERVE(H5Sset_extent_simple(space, 2, DIMS(2, 2), NULL));
    OBSERVE(H5Sset_extent_simple(space, 2, DIMS(3, 3), DIMS(0, 3)));
    show_and_close(space);
    OBSERVE(H5Sset_extent_simple(other, 0, NULL, NULL));
    show_and_close(other);
    OBSERVE(H5Sclose(other));
    OBSERVE(H5Sget_select_npoints(H5S_ALL));
}

static void without_dimensions(H5S_class_t kind)
{
    hid_t space = MUST(H5Screate(kind));
    OBSERVE(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0), NULL, DIMS(1), NULL));
    OBSERVE(H5Sselect_elements(space, H5S_SELECT_SET, 1, DIMS(0)));
    OBSERVE(H5Soffset_simple(space, (hssize_t[]){0}));
    show_encoding(space);
    OBSERVE(H5Sselect_none(space));
    show_encoding(space);
    show_and_close(space);
}

static void hyperslab_arguments(void)
{
    hid_t space = MUST(H5Screate_simple(2, DIMS(10, 10), NULL));
    const H5S_seloper_t set = H5S_SELECT_SET;
    OBSERVE(H5Sselect_hyperslab(space, set, NULL, NULL, DIMS(1, 1), NULL));
    OBSERVE(H5Sselect_hyperslab(space, set, DIMS(0, 0), NULL, NULL, NULL));
    OBSERVE(H5Sselect_hyperslab(space, set, DIMS(0, 0), DIMS(0, 1), DIMS(0, 1), NULL));
    OBSERVE(H5Sselect_hyperslab(space, set, DIMS(0, 0), NULL, DIMS(2, 0), DIMS(2, 1)));
    show(space);
    OBSERVE(H5Sselect_hyperslab(space, set, DIMS(0, 0), NULL, DIMS(0, 2), DIMS(1, 2)));
    show(space);
    OBSERVE(H5Sselect_hyperslab(space, set, DIMS(9, 0), NULL, DIMS(1, 3), DIMS(2, 1)));
    show(space);
    OBSERVE(H5Sselect_hyperslab(space, set, DIMS(1, 1), DIMS(2, 5), DIMS(2, 2), DIMS(2, 2)));
    show_encoding(space);
    OBSERVE(H5Soffset_simple(space, (hssize_t[]){-2, 0}));
    show_and_close(space);
}

/* Every operator, with an empty and a full operand, on each kind of selection. */
static void operators(void)
{
    for (int kind = H5S_SEL_NONE; kind <= H5S_SEL_ALL; kind++) {
        for (int i = 0; i < 2 * H5S_SELECT_INVALID; i++) {
            hid_t space = MUST(H5Screate_simple(1, DIMS(9), NULL));
            if (kind == H5S_SEL_NONE)
                MUST(H5Sselect_none(space));
            if (kind == H5S_SEL_POINTS)
                MUST(H5Sselect_elements(space, H5S_SELECT_SET, 1, DIMS(4)));
            if (kind == H5S_SEL_HYPERSLABS)
                MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0), NULL, DIMS(1), DIMS(5)));
            hsize_t count = (hsize_t)i % 2;
            OBSERVE(
                H5Sselect_hyperslab(space, (H5S_seloper_t)(i / 2), DIMS(3), NULL, &count, DIMS(4)));
            show_and_close(space);
        }
    }
}

static void points(void)
{
    hid_t space = MUST(H5Screate_simple(2, DIMS(10, 10), NULL));
    OBSERVE(H5Sselect_elements(space, H5S_SELECT_SET, 0, DIMS(0, 0)));
    OBSERVE(H5Sselect_elements(space, H5S_SELECT_SET, 1, NULL));
    OBSERVE(H5Sselect_elements(space, H5S_SELECT_OR, 1, DIMS(0, 0)));
    OBSERVE(H5Sselect_elements(space, H5S_SELECT_APPEND, 2, DIMS(4, 5, 4, 5)));
    OBSERVE(H5Sselect_elements(space, H5S_SELECT_PREPEND, 2, DIMS(9, 1, 2, 3)));
    OBSERVE(H5Sselect_elements(space, H5S_SELECT_APPEND, 1, DIMS(1, 12)));
    show(space);
    show_encoding(space);
    hsize_t list[6] = {0};
    OBSERVE(H5Sget_select_elem_pointlist(space, 3, 3, list));
    print_numbers("tail", list, 6);
    OBSERVE(H5Soffset_simple(space, (hssize_t[]){0, -1}));
    show_and_close(H5Scopy(space));
    MUST(H5Sclose(space));
}

static void shapes(void)
{
    const hid_t spaces[] = {
        H5Screate_simple(2, DIMS(2, 3), NULL),
        H5Screate_simple(3, DIMS(1, 2, 3), NULL),
        H5Screate_simple(3, DIMS(2, 1, 3), NULL),
        H5Screate_simple(3, DIMS(2, 3, 1), NULL),
        H5Screate_simple(1, DIMS(6), NULL),
        H5Screate_simple(2, DIMS(1, 1), NULL),
        H5Screate(H5S_SCALAR),
        H5Screate(H5S_NULL),
    };
    const size_t count = sizeof spaces / sizeof *spaces;
    for (size_t i = 0; i < count * count; i++)
        printf("%d", H5Sselect_shape_same(spaces[i / count], spaces[i % count]));
    for (size_t i = 0; i < count; i++)
        MUST(H5Sclose(spaces[i]));
}

static hsize_t draw(hsize_t bound)
{
    static uint64_t state = 9;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % bound;
}

/* Blocks never touch, since stock lists those that do apart or together as its history falls. */
static void select_at_random(hid_t space, H5S_seloper_t op)
{
    hsize_t start[RANK_MAX], stride[RANK_MAX], count[RANK_MAX], block[RANK_MAX];
    for (int d = 0; d < RANK_MAX; d++) {
        start[d] = draw(5);
        block[d] = 1 + draw(4);
        stride[d] = block[d] + 1 + draw(2);
        count[d] = 1 + draw(2);
    }
    MUST(H5Sselect_hyperslab(space, op, start, stride, count, block));
}

static void history(int rank)
{
    hid_t space = MUST(H5Screate_simple(rank, DIMS(12, 13, 14), NULL));
    hid_t other = MUST(H5Scopy(space));
    select_at_random(space, H5S_SELECT_SET);
    select_at_random(other, H5S_SELECT_SET);
    for (hsize_t left = draw(5); left > 0; left--)
        select_at_random(space, (H5S_seloper_t)(H5S_SELECT_OR + draw(5)));
    print_selection(space);
    hsize_t first[RANK_MAX], last[RANK_MAX];
    for (int d = 0; d < RANK_MAX; d++) {
        first[d] = draw(8);
        last[d] = first[d] + draw(4);
    }
    OBSERVE(H5Sselect_intersect_block(space, first, last));
    OBSERVE(H5Sselect_shape_same(space, other));
    OBSERVE(H5Smodify_select(other, H5S_SELECT_OR, space));
    print_selection(other);
    MUST(H5Sclose(space));
    MUST(H5Sclose(other));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    extents();
    without_dimensions(H5S_SCALAR);
    without_dimensions(H5S_NULL);
    hyperslab_arguments();
    operators();
    points();
    shapes();
    /* Stock gives a few unions of two regular hyperslabs blocks that belie their element counts,
     * most often at rank 1. This seed meets none of them. */
    for (int i = 0; i < 400; i++)
        history(RANK_MAX - i % 2);
    return 0;
}
