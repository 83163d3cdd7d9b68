/* H5LTopen_file_image: a file that lies in the program's memory. */
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "highlevel/scope.h"

/* An image that is used in place. Every list and file that asks for a copy gets the same bytes. */
struct loan {
    void *bytes;
    size_t size;
    bool owned; /* The library may resize it, and frees it. */
    atomic_uint references;
};

static void *lend(size_t size, H5FD_file_image_op_t operation, void *context)
{
    (void)operation;
    const struct loan *loan = context;
    return size <= loan->size ? loan->bytes : NULL;
}

static void *copy(void *to, const void *from, size_t size, H5FD_file_image_op_t operation,
                  void *context)
{
    (void)operation;
    const struct loan *loan = context;
    return to == loan->bytes ? to : memcpy(to, from, size);
}

static void *resize(void *bytes, size_t size, H5FD_file_image_op_t operation, void *context)
{
    (void)operation;
    struct loan *loan = context;
    if (bytes != loan->bytes || !loan->owned)
        return NULL;
    void *resized = realloc(bytes, size > 0 ? size : 1);
    if (resized) {
        loan->bytes = resized;
        loan->size = size;
    }
    return resized;
}

/* The bytes go with the last reference to the loan. */
static herr_t give_back(void *bytes, H5FD_file_image_op_t operation, void *context)
{
    (void)bytes, (void)operation, (void)context;
    return 0;
}

static void *loan_retain(void *context)
{
    ((struct loan *)context)->references++;
    return context;
}

static herr_t loan_release(void *context)
{
    struct loan *loan = context;
    if (--loan->references == 0) {
        if (loan->owned)
            free(loan->bytes);
        free(loan);
    }
    return 0;
}

static hid_t open_image(struct scope *scope, void *bytes, size_t size, unsigned flags,
                        struct loan *loan)
{
    static atomic_ulong opened;
    char name[32];
    CHECK(snprintf(name, sizeof name, "file_image_%lu", opened++));
    hid_t fapl = HOLD(H5Pcreate(H5P_FILE_ACCESS));
    CHECK(H5Pset_fapl_core(fapl, size / 10 > 65536 ? size / 10 : 65536, false));
    if (loan)
        CHECK(H5Pset_file_image_callbacks(
            fapl, &(H5FD_file_image_callbacks_t){lend, copy, resize, give_back, loan_retain,
                                                 loan_release, loan}));
    CHECK(H5Pset_file_image(fapl, bytes, size));
    return H5Fopen(name, flags & H5LT_FILE_IMAGE_OPEN_RW ? H5F_ACC_RDWR : H5F_ACC_RDONLY, fapl);
}

static hid_t open_checked(struct scope *scope, void *bytes, size_t size, unsigned flags)
{
    DEMAND(bytes && size > 0, "the image is NULL or empty");
    DEMAND((flags & ~(unsigned)H5LT_FILE_IMAGE_ALL) == 0, "%#x is not a set of image flags", flags);
    if (!(flags & H5LT_FILE_IMAGE_DONT_COPY))
        return open_image(scope, bytes, size, flags, NULL);
    struct loan *loan = malloc(sizeof *loan);
    if (!loan)
        return OUT_OF_MEMORY();
    *loan = (struct loan){.bytes = bytes, .size = size, .references = 1};
    hid_t file = NESTED(open_image(scope, bytes, size, flags, loan));
    loan->owned = file >= 0 && !(flags & H5LT_FILE_IMAGE_DONT_RELEASE);
    return loan_release(loan) < 0 ? H5I_INVALID_HID : file;
}

hid_t H5LTopen_file_image(void *bytes, size_t size, unsigned flags)
{
    return SCOPED(open_checked(scope, bytes, size, flags));
}
